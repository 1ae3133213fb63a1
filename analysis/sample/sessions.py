"""From paths to a batch: the sessions of one experiment and one source, each once, without anyone who refused."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from analysis.reading.batch import Batch, batch_of
from analysis.reading.blocks import as_logged
from analysis.reading.copies import each_once
from analysis.reading.discover import discover
from analysis.reading.files import FileReader
from analysis.reading.options import ColumnMap
from analysis.reading.problems import NothingToScore, Problems
from analysis.reading.session_data import UNKNOWN, SessionData, TableReader
from analysis.sample.corrected import apply_corrections
from analysis.sample.fields import labels_in
from analysis.sample.refusals import apply_marks, marks_in_force, settle_answers
from analysis.sample.rosters import StudyRoster, lone_sidecars, report_lone_sidecars, report_missing_logs
from experiment.paradigms.registry import PARADIGMS
from experiment.roster.corrections import Corrections
from plumbing.english import count, some_of
from plumbing.errors import UserError, suggest
from plumbing.progress import Progress, silent


def read_batch(
    paths: Sequence[Path],
    read_table: TableReader,
    column_map: ColumnMap,
    paradigm: str | None = None,
    progress: Progress = silent,
    not_answers: Collection[Path] = (),
) -> Batch:
    """The sessions under these paths. Raises UserError only if a path does not exist or no session is found."""
    if paradigm is not None and paradigm not in PARADIGMS:
        raise UserError(f"There is no paradigm {paradigm!r}. {suggest(paradigm, PARADIGMS)}")
    problems = Problems()
    found = discover(paths, problems, not_answers, has_headings=bool(column_map.headings))
    entries = as_logged(FileReader(read_table, column_map, problems).read(found.tables, progress))
    known = {entry.identity["session"] for entry in entries}
    rosters = {folder: StudyRoster.read(folder) for folder in sorted(found.studies)}
    apply_corrections(entries, Corrections.of(rosters), problems)
    opened, lone = list(filter(None, rosters.values())), lone_sidecars(found)
    marks = marks_in_force(entries, lone.values(), rosters, opened)
    report_lone_sidecars(lone, known, marks.withdrawn, problems)
    report_missing_logs(found, rosters, problems)
    entries = apply_marks(entries, rosters, marks, problems)
    settle_answers(entries, any(roster.asks_after_debrief for roster in opened))
    entries = each_once(_one_kind(entries, paradigm, problems), problems)
    if not entries:
        raise NothingToScore(f"No session was found in {some_of(paths, 'or')}.", problems, found.tables)
    are_pilots = entries[0].identity["source"] == "simulated"
    batch = batch_of(entries, found, problems, withdrawn={} if are_pilots else marks.withdrawn)
    # A label may be added to study.toml after the sessions, so that has the last word.
    every = [
        batch.settings_of(batch.sessions.head(1)),
        *(each.study.settings.model_dump() for each in opened),
    ]
    for settings in every:
        batch.labels |= labels_in(settings)
    if len(opened) == 1:
        batch.planned = sum(opened[0].study.settings.quotas.values())
    return batch


def _one_kind(entries: list[SessionData], paradigm: str | None, problems: Problems) -> list[SessionData]:
    """The sessions to keep: no rehearsals; people rather than pilots; and one paradigm, by default the largest."""
    sources = ("human", UNKNOWN, "simulated", "rehearsal")
    for entry in entries:
        if (source := entry.identity["source"]) not in sources:
            problems.left_out(
                entry.file,
                f"Its source is {source!r}. Make it human, simulated or rehearsal. "
                "If that column means something else, add --ignore source.",
            )
    entries = [entry for entry in entries if entry.identity["source"] in sources]
    entries = _set_aside(entries, "source", "rehearsal", problems.note, "rehearsals are never analyzed.")
    for other in sorted({entry.identity["paradigm"] for entry in entries} - {paradigm}) if paradigm else []:
        entries = _set_aside(
            entries, "paradigm", other, problems.note, f"this analysis is of {paradigm} sessions."
        )
    if any(entry.identity["source"] != "simulated" for entry in entries):
        why = "simulated data is never pooled with people's. To see it, analyze it alone."
        entries = _set_aside(entries, "source", "simulated", problems.note, why)
    for other, _ in Counter(sorted(entry.identity["paradigm"] for entry in entries)).most_common()[1:]:
        why = f"a report covers one experiment. For these, add --paradigm {other} and another --out."
        entries = _set_aside(entries, "paradigm", other, problems.left_out, why)
    return entries


def _set_aside(
    entries: list[SessionData], column: str, value: str, report: Callable[[Path, str], None], why: str
) -> list[SessionData]:
    places = Counter(e.file.parent if e.is_log else e.file for e in entries if e.identity[column] == value)
    for place, sessions in places.items():
        report(place, f"{count(sessions, f'{value} session')} not used: {why}")
    return [entry for entry in entries if entry.identity[column] != value]
