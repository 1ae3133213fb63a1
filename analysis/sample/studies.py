"""The studies that a batch's sessions belong to, and what each knows of its people."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from analysis.reading.problems import Problems
from experiment.log.files import read_json
from experiment.log.reader import read_logs
from experiment.roster import on_this_machine
from experiment.roster.corrections import Corrections
from experiment.roster.marks import Marks
from experiment.roster.record import Evidence
from experiment.roster.rescue_folders import rescued_logs
from experiment.roster.roster import Roster
from experiment.study.contents import listing
from experiment.study.folder import SETTINGS_FILE, Study
from plumbing.errors import UserError

_NAMED_BY_SESSION = ("people/heartbeats", "sheets", "withdrawn", "exclusions")


@dataclass
class KnownStudy:
    """One study, in all the folders that hold a copy of it."""

    folders: list[Path]
    evidence: Evidence


def read_studies(folders: Iterable[Path]) -> list[KnownStudy]:
    """The studies in these folders. Stations' copies, which share a schedule, make one."""
    studies: dict[object, KnownStudy] = {}
    for folder in folders:
        if (folder / SETTINGS_FILE).is_file():
            evidence = Roster(Study.open(folder)).read().evidence
        else:
            evidence = Evidence(marks=Marks.of([folder]), corrections=Corrections.of([folder]))
        seed = read_json(folder / "allocation" / "schedule.json").get("seed", folder)
        study = studies.setdefault(seed, KnownStudy([], Evidence(settings=evidence.settings)))
        study.folders.append(folder)
        study.evidence.entries += evidence.entries
        study.evidence.claims |= evidence.claims
        study.evidence.packets |= evidence.packets
    for study in studies.values():
        study.evidence.marks, study.evidence.corrections = (
            Marks.of(study.folders),
            Corrections.of(study.folders),
        )
    return list(studies.values())


def where_they_ran(sessions: Collection[str]) -> list[Path]:
    """Those of the studies that this machine knows, and can reach, in which any of these sessions ran."""
    found = []
    for folder in on_this_machine.known_studies() if sessions else ():
        with suppress(OSError):
            entries = (entry for name in _NAMED_BY_SESSION for entry in listing(folder / "allocation" / name))
            if any(entry.name.removesuffix(".json") in sessions for entry in entries):
                found.append(folder)
    return found


def report_rescued_logs(folders: Sequence[Path], problems: Problems) -> None:
    """Report each log on this machine that has answers which its study lacks."""
    for folder in folders:
        with suppress(UserError, OSError):
            if "seed" not in read_json(folder / "allocation" / "schedule.json"):
                continue
            study = Study.open(folder)
            for log in rescued_logs(study):
                there = max(
                    (len(own.rows) for own in read_logs(study.logs("human") / log.path.name)), default=0
                )
                if len(log.rows) > there and log.session not in on_this_machine.withdrawn_here():
                    problems.warning(
                        log.path,
                        "This log has answers that the study lacks. Run `rademacher status` to copy it into the study.",
                    )
