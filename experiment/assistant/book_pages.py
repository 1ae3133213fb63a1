"""The pages of the session book, from which an assistant sees to whatever follows a session."""

import os
import subprocess
import sys
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from experiment.assistant import book
from experiment.assistant.listing import Listing
from experiment.assistant.page import ENTER, ESCAPE, Blank, Page
from experiment.display.base import Display
from experiment.roster import correcting, exclusion
from experiment.roster.identity import same
from experiment.roster.record import Record
from experiment.roster.roster import Roster
from experiment.roster.withdrawal import Withdrawal
from experiment.session.messages import Message, in_words, what_to_pay
from experiment.study import machine
from experiment.study.folder import Study
from experiment.study.results import REPORT
from plumbing.english import some_of, spaced
from plumbing.errors import UserError

_NOTE, _CORRECT, _EXCLUDE, _WITHDRAW, _REPORT, STATION = "f2", "f3", "f4", "f5", "f6", "f8"
_EDGES = (0, 0.15, 0.33, 0.42, 0.56, 0.79, 1)
_BACK = {ESCAPE: "Go back"}
_ID = "participant id"


@dataclass
class BookPages:
    """The book of one study. `ask` shows a page, and `waiting_for` does work on the study folder."""

    study: Study
    display: Display
    ask: Callable[[str, Page], str]
    waiting_for: Callable[..., Any]
    has_set_station: bool = False
    _news: list[Message] = field(default_factory=list)

    def run(self) -> None:
        """Show the book until the assistant goes back."""
        chosen, refusal = "", ""
        while True:
            roster_state = self.waiting_for(Roster(self.study).read)
            entries = book.entries(roster_state)
            place = next((index for index, each in enumerate(entries) if each.attempt.session == chosen), 0)
            listing = Listing(
                book.HEADINGS, _EDGES, [each.cells for each in entries], self.display.typesetter, place
            )
            lead = f"{len(entries)} in all: {', '.join(book.counts(roster_state.everyone))}."
            page = Page(
                "Session book", self._buttons(), lead, messages=self._news, refusal=refusal, listing=listing
            )
            pressed, self._news, refusal = self.ask("book", page), [], ""
            if pressed == ESCAPE:
                return
            entry = entries[listing.chosen] if entries else None
            chosen = entry.attempt.session if entry else ""
            try:
                self._do(pressed, entry)
            except (UserError, OSError) as error:
                refusal = in_words(error)

    def set_station(self) -> list[Message]:
        """Ask for this machine's number, and return what came of it."""
        stations = self.study.settings.stations
        number = Blank(f"This machine's number, from 1 to {stations}")

        def save() -> str:
            if not (number.text.strip().isdecimal() and 1 <= int(number.text) <= stations):
                raise UserError(f"Give a number from 1 to {stations}.")
            machine.station(self.study, int(number.text))
            self.has_set_station = True
            return f"This machine is station {int(number.text)}."

        lead = "Each machine with its own copy of the study needs another number."
        self._form("station", Page("Set the station", {ENTER: "Set", **_BACK}, lead, [number]), save)
        return self._news

    def _buttons(self) -> dict[str, str]:
        buttons = {
            _NOTE: "Note",
            _CORRECT: "Correct",
            _EXCLUDE: "Exclude or undo",
            _WITHDRAW: "Withdraw",
            _REPORT: "Report",
        }
        return buttons | ({STATION: "Station"} if self.study.settings.stations > 1 else {}) | _BACK

    def _do(self, pressed: str, entry: book.Entry | None) -> None:
        if pressed == STATION:
            self.set_station()
        elif pressed == _REPORT:
            self._report()
        elif entry is None:
            raise UserError("There is no session yet.")
        elif entry.attempt.state == "withdrawn" and not (pressed == _WITHDRAW and entry.attempt.files):
            raise UserError("This person has withdrawn, so nothing more may be recorded of them.")
        else:
            {_NOTE: self._note, _CORRECT: self._correct, _EXCLUDE: self._exclude, _WITHDRAW: self._withdraw}[
                pressed
            ](entry)

    def _form(self, name: str, page: Page, save: Callable[[], str]) -> None:
        """Show a page until `save` succeeds or the assistant goes back. What it returns is told in the book."""
        while self.ask(name, page) != ESCAPE:
            try:
                self._news.append(Message(self.waiting_for(save)))
                return
            except (UserError, OSError) as error:
                page.refusal = in_words(error)

    def _note(self, entry: book.Entry) -> None:
        who, text = entry.cells[0], Blank("Note")

        def save() -> str:
            correcting.note(self.study, entry.attempt.session, text.text)
            return f"The note is added to the session of {who}."

        earlier = [Message(f"So far: {entry.cells[-1]}")] if entry.cells[-1] else []
        lead = "The study's lead will read it. Write no names."
        self._form(
            "note", Page(f"A note on {who}", {ENTER: "Add", **_BACK}, lead, [text], messages=earlier), save
        )

    def _correct(self, entry: book.Entry) -> None:
        # Only the fields that are alike in every arm are offered, since the others would tell the arm.
        settings, who = self.study.settings, entry.cells[0]
        arms = [arm.fields for arm in settings.by_arm.values()]
        names = [
            name
            for name, field in arms[0].items()
            if all(own.get(name) == field for own in arms) and not field.answer
        ]
        what, value, why = (
            Blank("What is wrong?", _ID, [_ID, *names]),
            Blank("What should it be?"),
            Blank("Why?"),
        )

        def save() -> str:
            if not value.text.strip():
                raise UserError("Give the right value.")
            new_id, fields = (value.text, {}) if what.text == _ID else (None, {what.text: value.text})
            remark = correcting.correct(self.study, entry.attempt.session, new_id, fields, why.text)
            return spaced(f"For {who}, the {what.text} is now {value.text.strip()}.", remark)

        lead = "The log stays as it is. The correction is kept beside it, and the report lists it."
        page = Page(
            f"Correct {who}", {ENTER: "Correct", **_BACK}, lead, [what, value, why], focus=0 if names else 1
        )
        self._form("correct", page, save)

    def _exclude(self, entry: book.Entry) -> None:
        who, session, why = entry.cells[0], entry.attempt.session, Blank("What happened?")

        def exclude() -> str:
            if not why.text.strip():
                raise UserError("Give the reason.")
            exclusion.exclude(self.study, session, why.text.strip())
            return f"The session of {who} is excluded."

        def undo() -> str:
            exclusion.include_again(self.study, session)
            return f"The session of {who} is no longer excluded."

        if entry.attempt.exclusion:
            self._form(
                "undo",
                Page(f"Count {who} again?", {ENTER: "Undo the exclusion", **_BACK}, entry.cells[-1][:90]),
                undo,
            )
        else:
            lead = "Its log is kept but not scored, and its slot opens again."
            self._form("exclude", Page(f"Exclude {who}", {ENTER: "Exclude", **_BACK}, lead, [why]), exclude)

    def _withdraw(self, entry: book.Entry) -> None:
        attempt: Record = entry.attempt
        who = attempt.participant or attempt.session
        typed = Blank(f"To confirm, type their id: {who}")

        def erase() -> str:
            if not same(typed.text, who):
                raise UserError("That is not their id, so nothing was erased.")
            withdrawal = Withdrawal.of(self.study, attempt.session)
            withdrawal.carry_out()
            if withdrawal.kept:
                return (
                    f"The data are erased, but tell the study's lead that these files still "
                    f"mention them: {some_of(path.name for path in withdrawal.kept)}."
                )
            return "The data are erased, and the slot is open again. Tell the study's lead, who sees to other copies."

        owed = (
            [Message(f"{what_to_pay(attempt.due)} Pay now: afterwards their id is gone.", True)]
            if attempt.due
            else []
        )
        lead = "This erases all of their data, for good. Do it only at their request."
        self._form(
            "withdraw",
            Page(f"Withdraw {who}", {ENTER: "Erase", **_BACK}, lead, [typed], messages=owed),
            erase,
        )

    def _report(self) -> None:
        warning = [
            Message("The report shows each participant's condition, and the results so far.", True),
            Message(
                "Whoever reads it is no longer blind, and should run no further sessions. It is for the study's lead."
            ),
        ]
        if (
            self.ask("unblind", Page("Open the report?", {**_BACK, "f7": "Open it"}, messages=warning))
            != ESCAPE
        ):
            report = self.waiting_for(lambda: _analyzed(self.study), "The report is being written.")
            is_open = webbrowser.open(report.as_uri())
            where = "is open in the browser, behind this window" if is_open else f"is {report}"
            self._news.append(Message(f"The report {where}."))


def _analyzed(study: Study) -> Path:
    """The study's report, from a process of its own, which spares this one the analysis's libraries and memory."""
    done = subprocess.run(
        [sys.executable, "-m", "rademacher", "analyze", str(study.path)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "COLUMNS": "10000"},
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise UserError(f"There is no report. {next(iter(done.stderr.strip().splitlines()), '')}")
    named = [
        line.removeprefix("Report: ") for line in done.stdout.splitlines() if line.startswith("Report: ")
    ]
    return Path(named[-1]) if named else study.results / REPORT
