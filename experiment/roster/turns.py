"""Where each quota's cycle of keys and block orders starts. Once somebody has served in it, that is kept.

The start follows from the whole design. Without this record, adding a condition or raising a number would shift
the cycles of the others in mid-study, and two people in a row would get the same keys.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from experiment.log import files
from experiment.paradigms.settings import Settings
from experiment.roster.record import HOLDS_SLOT, Record
from experiment.roster.roster import Roster
from experiment.roster.schedule import Slot, first_turns, turn
from experiment.study import config, versions
from experiment.study.folder import digest
from plumbing import atomic
from plumbing.errors import UserError


def turn_of(roster: Roster, slot: Slot) -> int:
    """The slot's turn: its quota's recorded start, or else the present design's, and one more for each slot."""
    start = _recorded(roster, slot.station).get(digest(slot.condition))
    if start is None:
        settings = roster.study.settings
        return turn(slot, settings.quotas, _stations(roster, settings))
    return start + slot.number - 1


def record_starts(roster: Roster, station: int, attempts: Iterable[Record]) -> None:
    """Record this station's starts: the present design's, but for the quotas that somebody has served in."""
    recorded = _recorded(roster, station)
    held = {
        each.slot.condition for each in attempts if each.slot.station == station and each.state in HOLDS_SLOT
    }
    begun = set(map(digest, held))
    earlier = recorded
    if begun - recorded.keys():
        earlier = _starts_of_last_participant(roster, station) | recorded
    starts = _starts(roster, roster.study.settings, station)
    starts |= {quota: start for quota, start in earlier.items() if quota in begun}
    if starts != recorded:
        _file(roster, station).parent.mkdir(parents=True, exist_ok=True)
        atomic.replace(_file(roster, station), files.to_json({"starts": starts}), sync=not roster.learner)


def _starts_of_last_participant(roster: Roster, station: int) -> dict[str, int]:
    """For a study that was begun by a release which recorded no starts."""
    if not roster.learner and (history := versions.history(roster.study)):
        with suppress(UserError):
            return _starts(roster, config.validate(history[-1]["settings"], ""), station)
    return {}


def _starts(roster: Roster, settings: Settings, station: int) -> dict[str, int]:
    """By a hash of each quota's name, so that a search for a participant's id never finds this file."""
    quotas, stations = settings.quotas, _stations(roster, settings)
    if station > stations:
        return {}
    return {digest(name): start for name, start in first_turns(quotas, stations, station).items()}


def _stations(roster: Roster, settings: Settings) -> int:
    return 1 if roster.learner else settings.stations


def _recorded(roster: Roster, station: int) -> dict[str, int]:
    starts = files.read_json(_file(roster, station)).get("starts")
    if not isinstance(starts, dict):
        return {}
    return {quota: start for quota, start in starts.items() if isinstance(start, int)}


def _file(roster: Roster, station: int) -> Path:
    # One for each station, so that the stations' copies of a study can be merged.
    return roster.folder / "turns" / f"{station}.json"
