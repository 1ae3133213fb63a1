"""The assistant's day: a page, a participant's session, what came of it, and the page again."""

import string
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from experiment.assistant.book_pages import STATION, BookPages
from experiment.assistant.overview import Overview, read_overview
from experiment.assistant.page import ENTER, ESCAPE, Blank, Page
from experiment.display.base import Display, Stopped
from experiment.display.events import Key
from experiment.display.fonts import missing_glyphs
from experiment.display.opening import open_window
from experiment.display.scene import Text
from experiment.display.typesetter import Typesetter
from experiment.roster import ids
from experiment.roster.exclusion import exclude
from experiment.routines.layout import Layout
from experiment.routines.questions import BETWEEN_CHOICES, Question
from experiment.session import checks, messages
from experiment.session.background import in_background
from experiment.session.checks import CheckResult
from experiment.session.human import HumanSession, SessionResult
from experiment.session.messages import Message, in_words
from experiment.session.signals import stopping_on_signals
from experiment.study.folder import Study
from plumbing.errors import UserError

RETURN_KEY = "f9"
"""Brings the assistant's page back after a session. No participant is told of it."""

_REHEARSE, _TEST_KEYS, _EXCLUDE, _AGAIN, _GO_ON = "f2", "f3", "f4", "f5", "f6"
_BOOK = "f7"
_HINT = f"Tab moves between the boxes. After a session, {RETURN_KEY.upper()} brings this page back."
_ENGLISH = string.ascii_letters + string.punctuation
_SLOW_SECONDS, _LONG_SECONDS = 10, 180

T = TypeVar("T")


@contextmanager
def open_assistant(path: Path, windowed: bool, screen: int, station: int | None) -> Iterator["Assistant"]:
    """An assistant in the real window, which opens whatever is wrong with the study, so as to say it."""
    with open_window(Typesetter(), windowed, screen, precise=False) as display, stopping_on_signals(display):
        yield Assistant(path, display, station)


@dataclass
class Assistant:
    """The pages around sessions, on one display."""

    path: Path
    display: Display
    station: int | None = None
    _keys: list[CheckResult] = field(default_factory=list)
    _id: Blank = field(default_factory=lambda: Blank("Participant id"))
    _fields: dict[str, Blank] = field(default_factory=dict)
    _last_id: str = ""
    _news: list[Message] = field(default_factory=list)
    """What has happened since a button was last pressed."""
    _unread: bool = False
    """Whether an urgent message about the last session has yet to reach the page."""
    _tell: Callable[..., None] = lambda *messages: None
    _follow: Callable[[str], None] = lambda name: None

    def run(self, tell: Callable[..., None], follow: Callable[[str], None]) -> bool:
        """Go on until the window is closed, and return whether the page said all that there was to say.

        `tell` gets each session's messages too, and `follow` each screen's name.
        """
        self._tell, self._follow = tell, follow
        refusal = ""
        with suppress(Stopped):
            while (pressed := self._ask("assistant", self._main_page(self._read(), refusal))) != ESCAPE:
                try:
                    refusal = ""
                    self._do(pressed)
                except (UserError, OSError) as error:
                    refusal = in_words(error)
        return not self._unread

    def _do(self, pressed: str) -> None:
        """Do what a button stands for, or raise UserError."""
        self._news = []
        if pressed == _AGAIN:
            return
        # The page may have stood for an hour.
        overview = self._read()
        if overview.study and pressed in (_BOOK, STATION):
            pages = BookPages(overview.study, self.display, self._ask, self._waiting_for)
            if pressed == _BOOK:
                pages.run()
            else:
                self._news += pages.set_station()
            if pages.has_set_station:
                self.station = None
            return
        if not (overview.study and overview.paradigm):
            raise UserError("That cannot be done, as the study cannot be opened.")
        if pressed == _EXCLUDE:
            self._exclude(overview.study)
            return
        if pressed == _TEST_KEYS:
            self.display.show_pointer(False)
            self._keys = [checks.of_keys(overview.study.settings, self.display, self._follow)]
            return
        if not overview.fit:
            raise UserError("The session was not started, as a check has FAILED.")
        study, rehearsal = overview.study, pressed == _REHEARSE
        fields = {} if rehearsal else self._filled_fields(study)
        participant = "rehearsal" if rehearsal else ids.clean(self._id.text)
        session = HumanSession(
            study, overview.paradigm, participant, overview.station, None, rehearsal, fields
        )
        self._waiting_for(session.require_possible)
        if overview.changes and not rehearsal:
            warning = [
                Message(overview.changes, True),
                Message("If you did not expect this, ask the study's lead."),
            ]
            question = Page(
                "The study has changed", {ESCAPE: "Go back", _GO_ON: "Run it as it is"}, messages=warning
            )
            if self._ask("changed", question) == ESCAPE:
                return
        if self._is_meant(study, fields):
            self._run_session(session)

    def _is_meant(self, study: Study, fields: dict[str, str]) -> bool:
        """Whether to start, which is asked if the assistant's own entry would screen the person out."""
        for name, value in fields.items():
            if not (question := study.settings.fields[name]).is_eligible(value):
                said = Message(
                    f"{question.question} You gave {value}, and only {question.who_is_eligible} is eligible.",
                    True,
                )
                page = Page("Not eligible", {ESCAPE: "Go back", _GO_ON: "Screen them out"}, messages=[said])
                return self._ask("not eligible", page) != ESCAPE
        return True

    def _filled_fields(self, study: Study) -> dict[str, str]:
        """The fields that only the assistant fills. Raises UserError at one that is empty or not allowed."""
        fields = {}
        for name, question in study.settings.fields.items():
            if question.when == "assistant":
                if not (given := self._fields.get(name, Blank("")).text.strip()) and question.needs_an_answer:
                    raise UserError(f"Fill in this box first: {question.question}")
                fields[name] = question.checked(name, given)
        return fields

    def _run_session(self, session: HumanSession) -> None:
        display = self.display
        ours, precise = display.typesetter, session.study.settings.needs_precise_keyboard
        display.show_pointer(False)
        display.show(())
        result = session.run(display, self._follow)
        said = list(messages.after_session(session.study, result, session.rehearsal))
        self._unread = any(message.urgent for message in said)
        with suppress(OSError):  # A terminal that has gone must not end the day.
            self._tell(*said, *messages.unsaved_files(result))
        if result.is_undone:
            display.use(ours, precise)
            self._news += said
            return
        if not session.rehearsal:
            self._last_id, self._id.text, self._fields = session.participant, "", {}
        with display.window_keys():
            display.show(result.goodbye)
            self._follow("please wait")
            while not (isinstance(event := display.next_event(), Key) and event.name == RETURN_KEY):
                pass
        display.use(ours, precise)
        if result.log is None and not result.withdrawal:
            said = [*said, self._save_again(result, said)]
        self._unread = False
        self._ask("outcome", Page(f"Session of {session.participant}", {ENTER: "Go on"}, messages=said))

    def _save_again(self, result: SessionResult, said: Sequence[Message]) -> Message:
        """Keep a log that exists only in memory, until the study folder takes it."""
        advice = Message(
            "Do not close this window. Reconnect the study's drive or free some space, and try again.", True
        )
        while True:
            self._ask(
                "unsaved",
                Page("The answers are not saved yet", {ENTER: "Try again"}, messages=[advice, *said]),
            )
            if self._waiting_for(result.storage.save_again):
                return Message(f"Now every answer is in {result.storage.destination}")

    def _exclude(self, study: Study) -> None:
        who, why = (
            Blank("Participant id", self._last_id, offered=bool(self._last_id)),
            Blank("What happened?"),
        )
        lead = "For a session that was disturbed. Its log is kept but not scored, and its slot opens again."
        page = Page("Exclude a session", {ENTER: "Exclude", ESCAPE: "Go back"}, lead, [who, why])
        while self._ask("exclude", page) == ENTER:
            try:
                if not (who.text.strip() and why.text.strip()):
                    raise UserError("Give both the id and the reason.")
                self._waiting_for(lambda: exclude(study, who.text.strip(), why.text.strip()))
                self._news.append(Message(f"The session of {who.text} is excluded."))
                return
            except UserError as error:
                page.refusal = str(error)

    def _read(self) -> Overview:
        overview = self._waiting_for(lambda: read_overview(self.path, self.display, self.station))
        study, typesetter = overview.study, Typesetter()
        # A lab's font shows its ids and questions, unless it cannot show this page.
        if study and overview.fit and not missing_glyphs(study.typesetter.path, _ENGLISH):
            typesetter = study.typesetter
        try:
            self.display.use(typesetter, bool(study and study.settings.needs_precise_keyboard))
            fault = self.display.keyboard_fault()
        except UserError as error:
            fault = str(error)
        overview.checks[:0] = checks.of_display(self.display, study.settings if study else None)
        if fault or not study:  # Without a study, nobody has chosen a keyboard.
            overview.checks = [check for check in overview.checks if check.subject != "keyboard"]
        if fault:
            overview.checks.append(CheckResult("keyboard", "FAILED", fault))
        overview.checks += self._keys
        self._news += overview.news
        return overview

    def _main_page(self, overview: Overview, refusal: str) -> Page:
        if not self._id.text or self._id.offered:
            self._id.text, self._id.offered = overview.next_id, bool(overview.next_id)
        questions = overview.study.settings.fields if overview.study else {}
        self._fields = {
            name: _blank_for(question, self._fields.get(name, Blank("")).text)
            for name, question in questions.items()
            if question.when == "assistant"
        }
        faults = [
            Message(f"{check.subject.capitalize()}: {check.detail}", True)
            for level in ("FAILED", "warning")
            for check in overview.checks
            if check.level == level
        ]
        buttons = {
            ENTER: "Start",
            _REHEARSE: "Rehearse",
            _TEST_KEYS: "Test keys",
            _EXCLUDE: "Exclude",
            _AGAIN: "Check again",
            _BOOK: "Book",
            ESCAPE: "Close",
        }
        if overview.needs_a_station:
            buttons = {STATION: "Set the station", _AGAIN: "Check again", _BOOK: "Book", ESCAPE: "Close"}
        title = (overview.study.path if overview.study else self.path).name
        blanks = [self._id, *self._fields.values()]
        return Page(
            title,
            buttons,
            overview.progress,
            blanks,
            overview.checks,
            [*self._news, *faults],
            _HINT,
            refusal,
        )

    def _ask(self, name: str, page: Page) -> str:
        self.display.show_pointer(True)
        with self.display.window_keys():
            return page.ask(self.display, lambda: self._follow(name))

    def _waiting_for(self, work: Callable[[], T], long_work: str = "") -> T:
        """The result of work on the study folder. Meanwhile the window answers, and says if the folder does not.

        `long_work` names work that is expected to take a while.
        """
        display, future, layout = self.display, in_background(work), Layout.within(self.display.size)
        began, slow = display.now(), False
        with display.window_keys():
            display.redraw((Text(layout.column, long_work or "One moment.", layout.type(25)),))
            while not future.done():
                event = display.next_event(display.now() + 0.02)
                if slow and isinstance(event, Key) and event.name == ESCAPE:
                    raise Stopped("Escape was pressed")
                if not slow and (
                    slow := display.now() > began + (_LONG_SECONDS if long_work else _SLOW_SECONDS)
                ):
                    text = (
                        f"{self.path} is slow to answer. Check the network drive, or press Esc to close this."
                    )
                    display.redraw((Text(layout.column, text, layout.type(25)),))
        return future.result()


def _blank_for(question: Question, text: str) -> Blank:
    """The box for an assistant's field. Several choices are typed, with semicolons between them."""
    label = question.question + (f" ({BETWEEN_CHOICES.join(question.choices)})" if question.several else "")
    optional = not question.needs_an_answer
    return Blank(
        label + (" (optional)" if optional else ""),
        text,
        () if question.several else question.choices,
        optional=optional,
    )
