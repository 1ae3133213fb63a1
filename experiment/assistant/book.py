"""The session book: everyone who was run, when, for how long, and how it ended. It names no condition."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from experiment.roster.roster import Attempt, RosterState

HEADINGS = ("Id", "Began", "Minutes", "Outcome", "To pay", "Notes")

_STATES = (
    "done",
    "running",
    "printed",
    "partial",
    "stopped",
    "declined",
    "screened out",
    "excluded",
    "missing",
    "withdrawn",
)


class Entry(NamedTuple):
    """One line of the book."""

    attempt: Attempt
    cells: tuple[str, ...]
    """Under HEADINGS."""


def entries(roster_state: RosterState) -> list[Entry]:
    """A line for everyone, the latest first."""
    everyone = sorted(roster_state.everyone, key=_began, reverse=True)
    return [Entry(each, _cells(each, roster_state)) for each in everyone]


def counts(everyone: Iterable[Attempt]) -> list[str]:
    """As in "3 done" and "1 stopped". They add up to everyone."""
    states = Counter(str(attempt.state) for attempt in everyone)
    return [f"{states[state]} {state}" for state in _STATES if states[state] or state == "done"]


def _began(attempt: Attempt) -> float:
    try:
        return datetime.fromisoformat(attempt.started).timestamp()
    except ValueError:
        return 0.0


def _cells(attempt: Attempt, roster_state: RosterState) -> tuple[str, ...]:
    due = str(attempt.due) if attempt.due and attempt.state != "running" else ""
    if attempt.state == "withdrawn":
        return (
            "(withdrawn)",
            attempt.started[:10],
            "",
            "not yet erased" if attempt.files else "withdrawn",
            due,
            "",
        )
    notes = [
        *filter(None, [roster_state.marks.exclusions.get(attempt.session)]),
        *roster_state.corrections.notes(attempt.session),
    ]
    return (
        attempt.participant or attempt.session,
        attempt.started[:16].replace("T", " "),
        "" if attempt.seconds is None else f"{attempt.seconds / 60:.0f}",
        attempt.state,
        due,
        " | ".join(notes),
    )
