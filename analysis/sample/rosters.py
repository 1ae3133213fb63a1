"""Holds the files that were read against their studies' rosters, to tell what went missing on the way."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from analysis.reading.discover import FoundFiles
from analysis.reading.problems import WITHDRAWN, Problems
from analysis.reading.sidecar import Sidecar, read_sidecar
from experiment.log.files import read_json
from experiment.log.reader import read_logs
from experiment.roster.rescue_folders import rescued_logs
from experiment.roster.roster import Roster, RosterState, missing_log
from experiment.study.folder import Study
from plumbing.errors import UserError


class StudyRoster(NamedTuple):
    """A study, and who is in it."""

    study: Study
    state: RosterState

    @classmethod
    def read(cls, folder: Path) -> "StudyRoster | None":
        """None for a study that no longer opens. It is still analyzed, from the logs that it has."""
        try:
            study = Study.open(folder)
            return cls(study, Roster(study).read())
        except (UserError, OSError):
            return None

    @property
    def asks_after_debrief(self) -> bool:
        settings = self.study.settings
        return any(settings.of_arm(arm).consent.after_debrief for arm in settings.arms or [""])


def report_missing_logs(
    found: FoundFiles, rosters: Mapping[Path, StudyRoster | None], problems: Problems
) -> None:
    """Report each session that a workstation recorded as done, and whose log is not in the study."""
    elsewhere = {table.stem.rpartition("_")[2] for table in found.tables}
    for folder in found.whole_studies:
        if roster := rosters[folder.resolve()]:
            with suppress(UserError, OSError):
                _report_rescued_logs(roster, problems)
            for attempt in roster.state.attempts:
                if attempt.state == "missing" and not attempt.files and attempt.session not in elsewhere:
                    problems.left_out(folder, missing_log(attempt))


def _report_rescued_logs(roster: StudyRoster, problems: Problems) -> None:
    study, state = roster
    if "seed" not in read_json(study.allocation / "schedule.json"):
        return
    for log in rescued_logs(study, lambda: state.attempts):
        there = max((len(each.rows) for each in read_logs(study.logs("human") / log.path.name)), default=0)
        if len(log.rows) > there and log.session not in state.marks.withdrawn:
            problems.warning(
                log.path,
                "This log has answers that the study lacks. Run `rademacher status` to copy it into the study.",
            )


def lone_sidecars(found: FoundFiles) -> dict[Path, Sidecar]:
    """Each .json that has no table beside it. One that cannot be read is empty."""
    stems = {str(table)[: -len(table.suffix)] for table in found.tables}
    lone = {path: Sidecar() for path in found.sidecars if str(path)[: -len(path.suffix)] not in stems}
    for path in lone:
        with suppress(UserError):
            lone[path] = read_sidecar(path)
    return lone


def report_lone_sidecars(
    lone: Mapping[Path, Sidecar], known: Collection[str], withdrawn: Collection[str], problems: Problems
) -> None:
    """Report each session's .json without its .csv, which means that answers went missing on the way."""
    for path, sidecar in lone.items():
        if not {"session", "paradigm"} <= sidecar.texts.keys():
            problems.note(path, "Not a log or a table.")
        elif sidecar.texts["session"] in withdrawn:
            problems.left_out(path, WITHDRAWN)
        elif sidecar.texts["session"] in known:
            problems.note(path, "This .json is apart from its session's .csv, and is not used.")
        else:
            problems.left_out(
                path, "A session's .json without its .csv, which holds the answers. Find the .csv."
            )
