"""The table of what everyone is owed, for a cashier, and the lists of bonuses for Prolific."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from filelock import FileLock

from experiment.log import files
from experiment.roster.bulk_lists import BulkList, Line, read_lists
from experiment.roster.record import Record
from experiment.roster.roster import Roster, RosterState
from experiment.session import rescue
from experiment.session.messages import Message
from experiment.study.folder import Study
from plumbing import ownership
from plumbing.english import count, listed, some_of, spaced
from plumbing.errors import UserError, suggest
from plumbing.tables import as_text

TABLE, PROLIFIC = FORMATS = ("table", "prolific")

_OF_PROLIFIC = {"GBP": "GBP", "£": "GBP", "USD": "USD", "$": "USD", "US$": "USD"}
"""The currencies in which Prolific pays, by the ways to write them."""
_HEADINGS = ("participant", "date", "base", "bonus", "total", "credit", "currency", "session")


def write_payments(study: Study, out: Path, form: str = TABLE, again: int | None = None) -> list[Message]:
    """Write the table or the next bulk list or, with `again`, an earlier list; return what there is to say of it."""
    if form not in FORMATS:
        raise UserError(f"There is no format {form!r}. {suggest(form, FORMATS)}")
    if again is not None:
        return _write_again(study, out, again)
    rescue.move_into_study(study)
    with FileLock(study.allocation / ".payments.lock"):
        state = Roster(study).read()
        paid = sorted((record for record in state.attempts if record.due), key=lambda record: record.started)
        if not paid:
            raise UserError(
                "Nobody is owed anything. A session is paid at the rates under [payment] that it ran with, and "
                "pilots and rehearsals are not paid."
            )
        said = (
            _write_table(study, state, paid, out) if form == TABLE else _write_list(study, state, paid, out)
        )
    return [*said, *_on_the_others(state.attempts)]


def _write_table(study: Study, state: RosterState, paid: Sequence[Record], out: Path) -> list[Message]:
    """Everyone who is owed something, and beneath them those who are not."""
    rows: list[Sequence[object]] = [(*_HEADINGS, "state", "answers", "listed")]
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for record in sorted(paid, key=_is_owed_nothing):
        assert record.due
        base, bonus, credit, currency = record.due
        is_in_the_lab = record.files and not record.in_a_browser
        is_nameless = record.state == "withdrawn" and (is_in_the_lab or not record.participant)
        who = "(withdrawn)" if is_nameless else as_text(record.participant)
        answers = "" if record.state == "withdrawn" else record.answers
        money = (base, bonus, record.due.total, credit, as_text(currency))
        rows.append(
            (who, record.started[:10], *money, record.session, record.state, answers, record.listed or "")
        )
        totals[currency] += record.due.total
    # With the byte order mark, Excel reads accents rightly.
    ownership.write_files(out.parent, {out.name: _csv(rows).encode("utf-8-sig")})
    named = [
        record for record in paid if record.state == "withdrawn" and record.participant and not record.files
    ]
    by_hand = [record for record in named if not _suits_prolific(record)]
    _change_marks(study, state, by_hand, in_a_table=files.timestamp())
    owed = sum(not _is_owed_nothing(record) for record in paid)
    money_in_all = listed(spaced(str(total), currency) for currency, total in totals.items() if total)
    return [
        Message(f"Written: {out}"),
        Message(
            f"It has {count(owed, 'payment')}" + (f", of {money_in_all} in all." if money_in_all else ".")
        ),
        *map(_erase_afterwards, by_hand),
    ]


def _write_list(study: Study, state: RosterState, paid: Sequence[Record], out: Path) -> list[Message]:
    """The amounts that no earlier list has. The study's copy is saved first, so that a kill cannot repeat them."""
    number = max((earlier.number for earlier in read_lists(state.folders, strict=True)), default=0) + 1
    new = [record for record in _of_prolific(study, paid) if not record.listed and record.participant]
    amounts = {
        record: amount
        for record in new
        if record.due and (amount := record.due.beyond_the_panels(record.outcome))
    }
    if not amounts:
        _write_lines(out, [])
        earlier = f" `--again {number - 1}` writes the last one once more." if number > 1 else ""
        return [Message(f"There is no amount that an earlier list lacks, so {out} is empty.{earlier}")]
    written = {record.due.currency.strip().upper() for record in amounts if record.due}
    currencies = {_OF_PROLIFIC.get(currency, "") for currency in written}
    if len(currencies) > 1 or "" in currencies:
        raise UserError(
            f"The amounts are in {listed(sorted(written))}. Prolific takes a list as all in GBP or all in USD, "
            "so it would pay other sums than these. Use --format table, and convert them."
        )
    lines = [Line(record.session, record.participant, str(amount)) for record, amount in amounts.items()]
    bulk_list = BulkList.new(study.path, number, currencies.pop(), lines)
    bulk_list.save()
    try:
        _write_lines(out, lines)
    except (UserError, OSError):
        bulk_list.path.unlink()
        raise
    _change_marks(study, state, amounts, participant="")
    said = [
        Message(f"Written: {out}"),
        Message(
            f"{_summary(bulk_list)} No later list will have these; `--again {number}` writes it once more."
        ),
    ]
    return [*said, *(_erase_afterwards(record) for record in amounts if record.state == "withdrawn")]


def _erase_afterwards(record: Record) -> Message:
    command = f"rademacher withdraw STUDY {record.session}"
    return Message(f"One is for someone who withdrew. Once it is paid, erase their id: `{command}`.")


def _write_again(study: Study, out: Path, number: int) -> list[Message]:
    lists = read_lists([study.path], strict=True)
    if not (found := [bulk_list for bulk_list in lists if bulk_list.number == number]):
        raise UserError(
            f"There is no list {number}. This study has {count(len(lists), 'list')} for Prolific."
        )
    bulk_list, *others = found
    if others:
        raise UserError(
            f"Several stations wrote a list {number}. Run this on the station whose list you need, or read its copy: "
            f"{some_of(own.path for own in found)}."
        )
    _write_lines(out, [line for line in bulk_list.lines if line.participant])
    said = [
        Message(f"Written: {out}"),
        Message(f"{_summary(bulk_list)} Prolific pays a list each time that it is sent.", True),
    ]
    if erased := sum(not line.participant for line in bulk_list.lines):
        said.append(
            Message(f"The file lacks {erased} of them, whose ids were erased by a withdrawal since.", True)
        )
    return said


def _of_prolific(study: Study, paid: Sequence[Record]) -> list[Record]:
    """Prolific's sessions: one id from the lab or from another panel would fail the whole list."""
    sent = [record for record in paid if record.panel]
    if named := [record for record in sent if "prolific" in record.panel.casefold()]:
        return named
    online = study.settings.online
    if (
        not sent or "survey_code" in f"{online.id_parameter} {online.finished_url}".casefold()
    ):  # That is SONA's.
        raise UserError("No session came from Prolific, as [online] id_parameter tells. Use --format table.")
    return sent


def _suits_prolific(record: Record) -> bool:
    return bool(record.panel and record.due and record.due.currency.strip().upper() in _OF_PROLIFIC)


def _is_owed_nothing(record: Record) -> bool:
    return not (record.due and (record.due.total or record.due.credit))


def _change_marks(study: Study, state: RosterState, records: Iterable[Record], **changes: Any) -> None:
    """Change the marks of those who withdrew, and whose ids were kept to pay them."""
    for record in records:
        if (mark := state.evidence.marks.withdrawn.get(record.session)) and mark.participant:
            mark._replace(**changes).save(study.path, record.session)


def _on_the_others(attempts: Sequence[Record]) -> Iterator[Message]:
    unfinished = [
        record for record in attempts if record.due and _is_owed_nothing(record) and record.in_a_browser
    ]
    if how_far := [f"{record.participant} ({count(record.answers, 'answer')})" for record in unfinished]:
        yield Message(f"Owed nothing, as they did not finish: {some_of(how_far)}.")
    waiting = [record for record in attempts if record.state in ("running", "missing") and not record.due]
    if names := [record.participant or record.session for record in waiting]:
        yield Message(f"Not listed, as they are still running or lack their log: {some_of(names)}.", True)
    if names := [
        record.participant
        for record in attempts
        if record.began and record.files and not record.due and record not in waiting
    ]:
        yield Message(
            f"Not listed, as they ran without [payment], lack their .json or came twice: {some_of(names)}.",
            True,
        )


def _summary(bulk_list: BulkList) -> str:
    total = sum(Decimal(line.amount) for line in bulk_list.lines)
    return (
        f"List {bulk_list.number}, of {bulk_list.time[:10]}, has {count(len(bulk_list.lines), 'payment')}, of {total} "
        f"{bulk_list.currency} in all."
    )


def _write_lines(out: Path, lines: Iterable[Line]) -> None:
    ownership.write_files(
        out.parent, {out.name: _csv((line.participant, line.amount) for line in lines).encode()}
    )


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
