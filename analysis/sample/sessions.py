"""From paths to a batch: the sessions of one experiment and one source, each once and with its record."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from analysis.reading.batch import Batch, batch_of
from analysis.reading.blocks import as_logged
from analysis.reading.copies import each_once
from analysis.reading.discover import FoundFiles, discover
from analysis.reading.exports import export_folder
from analysis.reading.files import FileReader
from analysis.reading.options import ColumnMap
from analysis.reading.problems import WITHDRAWN, NothingToScore, Problems
from analysis.reading.session_data import UNKNOWN, SessionData, TableReader
from analysis.reading.sidecar import Sidecar, read_sidecar
from analysis.sample.corrected import apply_corrections
from analysis.sample.fields import labels_in
from analysis.sample.records import Records, report_withdrawn, require_known_order, without_logs
from analysis.sample.studies import KnownStudy, read_studies, report_rescued_logs, where_they_ran
from experiment.log import data_use
from experiment.log.protocol import Protocol
from experiment.paradigms.registry import PARADIGMS
from experiment.roster.corrections import Corrections
from experiment.roster.file_entries import FileEntry, refusals_in_record
from experiment.study.folder import digest
from plumbing.english import count, some_of
from plumbing.errors import UserError, suggest
from plumbing.progress import Progress, silent


@dataclass
class Sessions:
    """What was read, before it is known who counts."""

    each_once: list[SessionData]
    copies: list[SessionData]
    """Every copy of each log. A no in any of them holds."""
    answers: list[FileEntry]
    """What else says that somebody's data may not be used."""
    studies: list[KnownStudy]
    loose: set[str]
    """The people's logs whose study is not among the paths."""
    found: FoundFiles
    problems: Problems

    @property
    def paradigm(self) -> str:
        return self.each_once[0].identity["paradigm"]

    @property
    def exports(self) -> list[Path]:
        return sorted({export_folder(session.file) for session in self.each_once if session.is_exported})

    def as_batch(self, use_unanswered: bool = False) -> Batch:
        """The batch, without anyone who withdrew. This empties the lists, so that nothing is in memory twice."""
        found, problems, sessions = self.found, self.problems, self.each_once
        copies = [*self.copies, *(session for session in sessions if not session.is_log)]
        records = Records(self.studies, copies, self.answers, use_unanswered)
        report_withdrawn(copies, records, problems)
        for session in sessions:
            session.record = records.of(session)
        require_known_order(sessions)
        withdrawn = {session.record.session for session in sessions if session.record.state == "withdrawn"}
        if sessions[0].identity["source"] != "simulated":
            of_studies = records.in_folders(list(found.studies))
            withdrawn |= {record.session for _, record in of_studies if record.state == "withdrawn"}
            sessions += list(
                without_logs(
                    records, [folder.resolve() for folder in found.whole_studies], sessions, problems
                )
            )
        sessions[:] = (session for session in sessions if session.record.state != "withdrawn")
        if not sessions:
            raise NothingToScore("No session was found but of people who withdrew.", problems, found.tables)
        _part_by_what_was_read(sessions)
        given = [study for study in self.studies if found.studies.intersection(study.folders)]
        loose = self.loose.intersection(session.record.session for session in sessions)
        exports = self.exports
        del copies, self.copies[:]
        batch = batch_of(sessions, found, problems)
        batch.withdrawn, batch.exports, batch.without_their_study = len(withdrawn), exports, len(loose)
        batch.beyond_reach = len(loose.difference(*(study.evidence.sessions for study in self.studies)))
        present = [study.evidence.settings for study in given if study.evidence.settings]
        # A label may be added to study.toml after the sessions, so that has the last word.
        for settings in (batch.settings_of(batch.sessions.head(1)), *(own.model_dump() for own in present)):
            batch.labels |= labels_in(settings)
        if len(present) == 1:
            batch.planned = sum(present[0].quotas.values())
        return batch


def read_sessions(
    paths: Sequence[Path],
    read_table: TableReader,
    column_map: ColumnMap,
    paradigm: str | None = None,
    progress: Progress = silent,
    not_answers: Collection[Path] = (),
) -> Sessions:
    """The sessions under these paths. Raises UserError if a path does not exist or no session is found."""
    if paradigm is not None and paradigm not in PARADIGMS:
        raise UserError(f"There is no paradigm {paradigm!r}. {suggest(paradigm, PARADIGMS)}")
    problems = Problems()
    found = discover(paths, problems, not_answers)
    read = as_logged(FileReader(read_table, column_map, problems).read(found.tables, progress))
    studies = read_studies(sorted(found.studies))
    if loose := _loose_logs(read, found, studies):
        studies = read_studies(sorted({*found.studies, *where_they_ran(loose)}))
    folders = [folder for study in studies for folder in study.folders]
    apply_corrections(read, Corrections.of(folders), problems)
    for path in (path for study in studies for path in study.evidence.marks.damaged):
        problems.warning(path, "This mark is damaged. It still applies to the session that it is named for.")
    report_rescued_logs(found.whole_studies, problems)
    answers = _of_lone_sidecars(found, read, studies, problems)
    answers += [own.entry for own in read if own.entry and not own.identity["source"]]
    copies = _one_kind([own for own in read if own.identity["source"]], paradigm, problems)
    if not (sessions := each_once(copies, problems)):
        raise NothingToScore(f"No session was found in {some_of(paths, 'or')}.", problems, found.tables)
    return Sessions(
        sessions, [copy for copy in copies if copy.is_log], answers, studies, loose, found, problems
    )


def _loose_logs(read: Sequence[SessionData], found: FoundFiles, studies: Sequence[KnownStudy]) -> set[str]:
    """The sessions of people's logs that lie in none of these studies, and that none of them knows."""
    logs = [own for own in read if own.is_log and not own.is_exported and own.identity["source"] == "human"]
    folders = {log.file.parent for log in logs}
    outside = {folder for folder in folders if not any(map(folder.resolve().is_relative_to, found.studies))}
    sessions = {log.identity["session"] for log in logs if log.file.parent in outside}
    return sessions.difference(*(study.evidence.sessions for study in studies))


def _of_lone_sidecars(
    found: FoundFiles, read: Sequence[SessionData], studies: Sequence[KnownStudy], problems: Problems
) -> list[FileEntry]:
    """Report each session's .json without its .csv, and return the entries of those that hold a no."""
    stems = {str(table).removesuffix(table.suffix) for table in found.tables}
    known = {session.identity["session"] for session in read}
    withdrawn = {name for study in studies for name in study.evidence.marks.withdrawn}
    stems |= {str(own.sidecar.origin.with_suffix("")) for own in read if own.sidecar.origin}
    answers = []
    for path in (path for path in found.sidecars if str(path)[: -len(path.suffix)] not in stems):
        sidecar = Sidecar()
        with suppress(UserError):
            sidecar = read_sidecar(path)
        answers += refusals_in_record(path)
        if not {"session", "paradigm"} <= sidecar.texts.keys():
            problems.note(path, "Not a log or a table.")
        elif sidecar.texts["session"] in withdrawn or sidecar.data_use == data_use.NO:
            problems.left_out(path, WITHDRAWN)
        elif sidecar.texts["session"] in known:
            problems.note(path, "This .json is apart from its session's .csv, and is not used.")
        else:
            problems.left_out(
                path, "A session's .json without its .csv, which holds the answers. Find the .csv."
            )
    return answers


def _part_by_what_was_read(sessions: Sequence[SessionData]) -> None:
    """Give another protocol to those who read other words about the task, in a browser, than the first did.

    The hash in the logs does not cover these texts, as lab and browser share it.
    """
    first: dict[str, str] = {}
    for session in sorted(
        (own for own in sessions if own.sidecar.wording), key=lambda own: own.record.started
    ):
        protocol = Protocol.parse(session.identity["protocol"])
        if session.sidecar.wording != first.setdefault(protocol.settings, session.sidecar.wording):
            settings = digest([protocol.settings, session.sidecar.wording])
            session.identity = session.identity | {"protocol": str(protocol._replace(settings=settings))}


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
