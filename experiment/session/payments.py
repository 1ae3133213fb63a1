"""The list of what everyone is owed, for a cashier or for Prolific's bulk bonuses."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from experiment.log.columns import DECLINED
from experiment.roster.roster import Attempt, Roster
from experiment.session import rescue
from experiment.session.messages import Message
from experiment.study.folder import Study
from plumbing import ownership
from plumbing.english import count, listed, some_of, spaced
from plumbing.errors import UserError, suggest
from plumbing.tables import as_text

TABLE, PROLIFIC = FORMATS = ("table", "prolific")

_WITHDRAWN = "(withdrawn)"


def write_payments(study: Study, out: Path, form: str = TABLE) -> list[Message]:
    """Write the list, and return what there is to say of it."""
    if form not in FORMATS:
        raise UserError(f"There is no format {form!r}. {suggest(form, FORMATS)}")
    rescue.move_into_study(study)
    attempts = Roster(study).attempts()
    owed = sorted(
        (each for each in attempts if each.due and each.state != "running"), key=lambda each: each.started
    )
    if not owed:
        raise UserError(
            "Nobody is owed anything. A session is paid at the rates under [payment] that it ran with, and pilots "
            "and rehearsals are not paid."
        )
    text = io.StringIO()
    csv.writer(text).writerows(_table(owed) if form == TABLE else _bonuses(owed))
    # With the byte order mark, Excel reads accents rightly. Prolific's box takes plain lines.
    ownership.write_files(
        out.parent, {out.name: text.getvalue().encode("utf-8-sig" if form == TABLE else "utf-8")}
    )
    return [Message(f"Written: {out}"), *_remarks(owed, attempts, form)]


def _table(owed: list[Attempt]) -> Iterator[list[object]]:
    yield ["participant", "date", "base", "bonus", "total", "credit", "currency", "session"]
    for each in owed:
        assert each.due
        who = _WITHDRAWN if each.state == "withdrawn" else as_text(each.participant)
        due = each.due
        yield [
            who,
            each.started[:10],
            due.base,
            due.bonus,
            due.total,
            due.credit,
            as_text(due.currency),
            each.session,
        ]


def _bonuses(owed: list[Attempt]) -> Iterator[list[object]]:
    """Lines of id and amount without a header. Prolific pays the base itself."""
    if len({each.due.currency for each in owed if each.due and each.due.bonus}) > 1:
        raise UserError(
            "The bonuses are in several currencies, which Prolific's list cannot tell. Use --format table."
        )
    for each in owed:
        if each.due and each.due.bonus and each.state != "withdrawn":
            yield [as_text(each.participant), each.due.bonus]


def _remarks(owed: list[Attempt], attempts: list[Attempt], form: str) -> Iterator[Message]:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    listed_here = [
        each
        for each in owed
        if each.due and (form == TABLE or (each.due.bonus and each.state != "withdrawn"))
    ]
    for each in listed_here:
        assert each.due
        sums[each.due.currency] += each.due.total if form == TABLE else each.due.bonus
    money = listed(spaced(str(total), currency) for currency, total in sums.items() if total)
    yield Message(
        f"It has {count(len(listed_here), 'payment')}" + (f", of {money} in all." if money else ".")
    )
    if withdrawn := sum(each.state == "withdrawn" for each in owed):
        where = "listed without their id" if form == TABLE else "not in this list"
        yield Message(
            f"Those who withdrew ({withdrawn}) are {where}. Their amount was shown when they did.", True
        )
    unknown = [
        each.participant or each.session
        for each in attempts
        if each.state == "running" or (not each.due and each.state not in (DECLINED, "withdrawn", "printed"))
    ]
    if unknown:
        yield Message(
            f"Not listed, as they are still running, ran without [payment], or lack their log: {some_of(unknown)}.",
            True,
        )
