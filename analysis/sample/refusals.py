"""Who may be used at all. Wherever a no or a withdrawal is recorded, it holds for every copy of the session."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from analysis.reading.exports import ORIGIN
from analysis.reading.problems import WITHDRAWN, Problems
from analysis.reading.session_data import SessionData
from analysis.reading.sidecar import Sidecar
from analysis.sample.rosters import StudyRoster
from experiment.log import data_use
from experiment.log.columns import DATA_USE, NEVER_BEGAN
from experiment.roster import local_refusals
from experiment.roster.marks import Marks, export_key, id_key, keys_in_a_table


def marks_in_force(
    sessions: Iterable[SessionData],
    lone: Iterable[Sidecar],
    studies: Iterable[Path],
    rosters: Iterable[StudyRoster],
) -> Marks:
    """The studies' marks, and as withdrawn everyone whose no is in a study, in a file read, or on this machine."""
    marks, known_here = Marks.of(studies), local_refusals.known_here()
    for roster in rosters:
        marks.withdrawn |= roster.state.marks.withdrawn
        marks.unclear |= roster.state.marks.unclear
    sessions = list(sessions)
    for each in sessions:
        key = id_key(each.identity["participant"])
        answer = each.sidecar.data_use if each.is_log else data_use.of_typed(each.fields.get(DATA_USE, ""))
        if answer == data_use.UNCLEAR:
            marks.unclear[each.identity["session"] if each.is_log else key] = key
        elif answer == data_use.NO and not each.is_log:
            marks.add_refusal(key, each.identity["participant"])
    for names, sidecar in [
        *((each.identity, each.sidecar) for each in sessions),
        *((e.texts, e) for e in lone),
    ]:
        session = names.get("session", "")
        if session and (sidecar.data_use == data_use.NO or session in known_here):
            marks.add_refusal(session, names.get("participant", ""))
    return marks


def apply_marks(
    sessions: list[SessionData], rosters: Mapping[Path, StudyRoster | None], marks: Marks, problems: Problems
) -> list[SessionData]:
    """The sessions of those who did not withdraw, each with its exclusion.

    A log is known by its session id, an exported one by its origin, and a table's rows by the participant's id.
    """
    for path in marks.damaged:
        problems.warning(path, "This mark is damaged. It still applies to the session that it is named for.")
    known_here = local_refusals.known_here()
    if not (marks.withdrawn or marks.unclear or marks.exclusions or known_here):
        return sessions
    exported = {
        export_key(session): session for session in (*marks.withdrawn, *marks.exclusions, *known_here)
    }

    @cache
    def of_table(file: Path) -> Marks:
        """The marks that apply to a table: inside a study, that study's alone, as two may use the same ids."""
        around = [study for study in rosters if study in file.resolve().parents]
        if not around:
            return marks
        studies = [study for study in rosters if any(map(study.is_relative_to, around))]
        return marks_in_force(
            [each for each in sessions if each.file == file],
            (),
            studies,
            filter(None, map(rosters.get, studies)),
        )

    kept = []
    for each in sessions:
        name, own, key, keys = each.identity["session"], marks, "", set[str]()
        if each.is_exported:
            name = exported.get(each.sidecar.texts.get(ORIGIN, ""), name)
        elif not each.is_log:
            own, key = of_table(each.file), id_key(each.identity["participant"])
            keys = keys_in_a_table(each.identity["participant"])
        if each.sidecar.data_use == data_use.NO:
            problems.left_out(
                each.file,
                "Its participant did not agree that their data be used. It is used nowhere: run "
                f"`rademacher withdraw STUDY {name}`.",
            )
        elif name in marks.withdrawn or name in known_here or (key and key in own.withdrawn.values()):
            problems.left_out(each.file, WITHDRAWN)
        elif keys.intersection(own.withdrawn.values()):
            problems.left_out(
                each.file,
                f"Participant {each.identity['participant']} may be someone who withdrew, whose id had leading zeros. "
                "If it is another person, give them another id in this table.",
            )
        elif name in marks.unclear and each.identity["medium"] in ("screen", "browser") and each.is_log:
            problems.left_out(
                each.file,
                f"Participant {each.identity['participant']} said that their data may not be used, and did not "
                "confirm erasing it. `rademacher withdraw` erases it.",
            )
        elif name in marks.unclear or keys.intersection(own.unclear.values()):
            problems.left_out(
                each.file,
                f"Participant {each.identity['participant']} is not used until every form and table says yes or no, in "
                f"English, under {DATA_USE}.",
            )
        else:
            each.exclusion = marks.exclusions.get(name) or own.exclusions.get(key) or each.exclusion
            kept.append(each)
    return kept


def settle_answers(
    sessions: Sequence[SessionData],
    studies_ask: bool,
) -> None:
    """Give each copy of a session the answer after the debrief that counts. Unanswered ones get a warning.

    `studies_ask` decides for a log that has lost its .json, and so cannot tell whether the question was put.
    """
    answers = defaultdict(list)
    for each in sessions:
        is_lost = (
            each.is_log
            and not each.is_exported
            and each.sidecar.origin is None
            and each.status not in NEVER_BEGAN
        )
        lost = data_use.UNANSWERED if is_lost and studies_ask else ""
        answers[each.identity["session"]].append(each.sidecar.data_use or lost)
    for each in sessions:
        answer = (
            data_use.decisive(answers[each.identity["session"]])
            if each.identity["source"] != "simulated"
            else ""
        )
        if answer == data_use.UNANSWERED:
            each.warnings.append(
                f"There is no answer on record to whether the data of {each.identity['participant']} may be used. "
                "They are analyzed, but not exported unasked. If the session ran on another computer, run "
                "`rademacher status` there: it may hold a no."
            )
        if answer != each.sidecar.data_use:
            each.sidecar = replace(each.sidecar, data_use=answer)
