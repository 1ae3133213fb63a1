"""What the assistant's page says of a study and of this station, read afresh for each participant."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from experiment.assistant import book
from experiment.display.base import Display
from experiment.display.virtual import VirtualDisplay
from experiment.paradigms.base import Paradigm
from experiment.roster import ids
from experiment.roster.allocation import Allocator
from experiment.roster.record import Record
from experiment.roster.rescue_folders import rescued_logs
from experiment.roster.roster import Roster
from experiment.session import checks, rescue
from experiment.session.checks import CheckResult
from experiment.session.messages import Message, in_words
from experiment.session.printed_debrief import write_debrief
from experiment.study import machine, versions
from experiment.study.folder import Study
from plumbing.errors import UserError

_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")


@dataclass
class Overview:
    """One reading of a study. It names no condition, so that the assistant stays blind."""

    study: Study | None = None
    paradigm: Paradigm[Any, Any] | None = None
    station: int = 1
    needs_a_station: bool = False
    progress: str = ""
    next_id: str = ""
    changes: str = ""
    """What has changed in the study since the last participant."""
    checks: list[CheckResult] = field(default_factory=list)
    news: list[Message] = field(default_factory=list)
    """What this reading did."""

    @property
    def fit(self) -> bool:
        return self.paradigm is not None and all(check.level != "FAILED" for check in self.checks)


class _StandIn(VirtualDisplay):
    """The real screen's size and facts with the study's font, for checks that run on another thread."""

    def __init__(self, study: Study, display: Display) -> None:
        super().__init__(study.typesetter, display.size)
        self.geometry, self._facts = display.geometry, display.describe()

    def describe(self) -> dict[str, Any]:
        return self._facts


def read_overview(path: Path, display: Display, station: int | None) -> Overview:
    """Open the study, move rescued logs into it, and make the study's checks. What fails becomes a failed check."""
    overview = Overview()
    try:
        study = overview.study = Study.open(path)
        try:
            overview.station = machine.station(study, station)
        except UserError:
            overview.needs_a_station = study.settings.stations > 1
            if not overview.needs_a_station:
                raise
            raise UserError(
                "This machine needs its own number. Ask the study's lead which, and choose Set the station."
            ) from None
        paradigm = overview.paradigm = study.paradigm()
        overview.checks += checks.of_folder(study, paradigm)
        overview.news += [
            Message(f"A rescued log is back in the study: {log}") for log in rescue.move_into_study(study)
        ]
        overview.checks += [
            CheckResult("rescued log", "warning", f"It is still outside the study: {log.path}")
            for log in rescued_logs(study)[:1]
        ]
        if overview.fit:
            write_debrief(study)
            overview.checks += checks.of_screens(study, paradigm, _StandIn(study, display), overview.station)
        roster_state = Roster(study).read()
        attempts = roster_state.attempts
        allocator = Allocator(Roster(study), overview.station)
        if not (open_slots := len(allocator.open_slots(attempts))):
            overview.checks.append(CheckResult("slots", "warning", str(allocator.full())))
        overview.progress = _progress(study, roster_state.everyone, open_slots)
        overview.next_id = next_id(study, attempts, overview.station)
        overview.changes = versions.notice(study, paradigm)
    except (UserError, OSError) as error:
        overview.checks.append(CheckResult("study", "FAILED", in_words(error)))
    return overview


def next_id(study: Study, attempts: list[Record], station: int) -> str:
    """The free id that follows this station's most usual kind, such as P018 after P017."""
    apart = study.settings.stations > 1
    mine = (each.participant for each in attempts if not apart or each.slot.station == station)
    numbered = [found for participant in mine if (found := _NUMBERED.fullmatch(participant))]
    # Machines with their own copies cannot see each other's ids.
    stem, last = f"S{station}-" if apart else "P", "000"
    if numbered:
        stem = Counter(found[1] for found in numbered).most_common(1)[0][0]
        last = max((found[2] for found in numbered if found[1] == stem), key=int)
    return next(ids.unused(study, (f"{stem}{number:0{len(last)}}" for number in count(int(last) + 1))))


def _progress(study: Study, everyone: list[Record], open_slots: int) -> str:
    where = " on this station" if study.settings.stations > 1 else ""
    return ", ".join([*book.counts(everyone), f"{open_slots} still to run{where}"]) + "."
