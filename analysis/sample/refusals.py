"""Holds the sessions to their studies' rosters: who refused or withdrew, who is excluded, whose log is missing."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from analysis.reading.discover import FoundFiles
from analysis.reading.exports import ORIGIN
from analysis.reading.problems import Problems
from analysis.reading.session_data import SessionData
from analysis.reading.sidecar import read_sidecar
from experiment.log.columns import DATA_USE
from experiment.log.files import read_json
from experiment.log.reader import read_logs
from experiment.roster.marks import Marks, export_key, id_key
from experiment.roster.rescue_folders import rescued_logs
from experiment.roster.roster import Roster, missing_log
from experiment.study.folder import Study
from plumbing.errors import UserError

WITHDRAWN = (
    "It holds a session whose participant withdrew. It is used nowhere, and their part should be deleted."
)


def apply_marks(
    sessions: list[SessionData], studies: Collection[Path], marks: Marks, problems: Problems
) -> list[SessionData]:
    """The sessions of those who did not withdraw, each with its exclusion.

    A log is known by its session id, an exported one by its origin, and a table's rows by the participant's id.
    """
    for path in marks.damaged:
        problems.warning(path, "This mark is damaged. It still applies to the session that it is named for.")
    refused = {each.identity["session"] for each in sessions if each.sidecar.texts.get(DATA_USE) == "no"}
    if not (marks.withdrawn or marks.exclusions or refused):
        return sessions
    exported = {export_key(session): session for session in (*marks.withdrawn, *marks.exclusions)}

    @cache
    def of_table(file: Path) -> Marks:
        """The marks that apply to a table: inside a study, that study's alone, as two may use the same ids."""
        around = [study for study in studies if study in file.resolve().parents]
        return (
            Marks.of(study for study in studies if any(map(study.is_relative_to, around)))
            if around
            else marks
        )

    kept = []
    for each in sessions:
        name, own, key = each.identity["session"], marks, ""
        if each.is_exported:
            name = exported.get(each.sidecar.texts.get(ORIGIN, ""), name)
        elif not each.is_log:
            own, key = of_table(each.file), id_key(each.identity["participant"])
        if name in marks.withdrawn or name in refused or (key and key in own.withdrawn.values()):
            problems.left_out(each.file, WITHDRAWN)
        else:
            each.exclusion = marks.exclusions.get(name) or own.exclusions.get(key) or each.exclusion
            kept.append(each)
    return kept


def report_missing_logs(found: FoundFiles, problems: Problems) -> None:
    """Report each session that a workstation recorded as done, and whose log is not in the study."""
    for folder in found.whole_studies:
        # A study that no longer opens is still analyzed, from the logs that it has.
        with suppress(UserError, OSError):
            elsewhere = {table.stem.rpartition("_")[2] for table in found.tables}
            study = Study.open(folder)
            for log in rescued_logs(study) if "seed" in read_json(study.allocation / "schedule.json") else ():
                if len(log.rows) > max(
                    (len(each.rows) for each in read_logs(study.logs("human") / log.path.name)), default=0
                ):
                    problems.warning(
                        log.path,
                        "This log has answers that the study lacks. Run `rademacher status` to copy it into the study.",
                    )
            for attempt in Roster(study).attempts():
                if attempt.state == "missing" and not attempt.files and attempt.session not in elsewhere:
                    problems.left_out(folder, missing_log(attempt))


def report_lone_sidecars(
    sidecars: list[Path], tables: list[Path], known: set[str], withdrawn: Collection[str], problems: Problems
) -> None:
    """Report each session's .json without its .csv, which means that answers went missing on the way."""
    stems = {str(table)[: -len(table.suffix)] for table in tables}
    for path in sidecars:
        if str(path)[: -len(path.suffix)] in stems:
            continue
        try:
            texts = read_sidecar(path).texts
        except UserError:
            texts = {}
        if not {"session", "paradigm"} <= texts.keys():
            problems.note(path, "Not a log or a table.")
        elif texts["session"] in withdrawn:
            problems.left_out(path, WITHDRAWN)
        elif texts["session"] in known:
            problems.note(path, "This .json is apart from its session's .csv, and is not used.")
        else:
            problems.left_out(
                path, "A session's .json without its .csv, which holds the answers. Find the .csv."
            )
