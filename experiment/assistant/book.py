"""The session book: everyone who was run, when, for how long, and how it ended. It names no condition."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from experiment.roster.record import STATES, Record
from experiment.roster.roster import RosterState

HEADINGS = ("Id", "Began", "Minutes", "Outcome", "To pay", "Notes")


class Entry(NamedTuple):
    """One line of the book."""

    attempt: Record
    cells: tuple[str, ...]
    """Under HEADINGS."""


def entries(roster_state: RosterState) -> list[Entry]:
    """A line for everyone, the latest first."""
    everyone = sorted(roster_state.everyone, key=_began, reverse=True)
    return [Entry(each, _cells(each, roster_state)) for each in everyone]


def counts(everyone: Iterable[Record]) -> list[str]:
    """As in "3 done" and "1 stopped". They add up to everyone."""
    states = Counter(str(attempt.state) for attempt in everyone)
    return [f"{states[state]} {state}" for state in STATES if states[state] or state == "done"]


def _began(attempt: Record) -> float:
    try:
        return datetime.fromisoformat(attempt.started).timestamp()
    except ValueError:
        return 0.0


def _cells(attempt: Record, roster_state: RosterState) -> tuple[str, ...]:
    due = str(attempt.due) if attempt.due else ""
    if attempt.state == "withdrawn":
        return (
            "(withdrawn)",
            attempt.started[:10],
            "",
            "not yet erased" if attempt.files else "withdrawn",
            due,
            "",
        )
    reason = attempt.reason if attempt.state == "left out" else ""
    notes = filter(
        None, [reason, attempt.exclusion, *roster_state.evidence.corrections.notes(attempt.session)]
    )
    return (
        attempt.participant or attempt.session,
        attempt.started[:16].replace("T", " "),
        "" if attempt.seconds is None else f"{attempt.seconds / 60:.0f}",
        attempt.state,
        due,
        " | ".join(notes),
    )
