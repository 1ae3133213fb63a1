"""A batch, read: the sessions of one paradigm, each once, and all their events."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis.problems import NothingToScore, Problems
from analysis.reading import choose, membership
from analysis.reading.blocks import as_logged
from analysis.reading.copies import each_once
from analysis.reading.discover import discover
from analysis.reading.files import FileReader
from analysis.reading.options import ColumnMap
from analysis.reading.session_data import SessionData, TableReader
from analysis.reading.sidecar import Sidecar
from analysis.wording import listed, printable
from experiment.paradigms.registry import PARADIGMS
from experiment.roster.marks import Marks
from stimuli.support.errors import UserError, suggest
from stimuli.support.progress import Progress, silent

_ENDINGS = {
    "stopped": " The session was stopped.",
    "no end": " The log has no end row: it was cut short, or copied while it ran.",
}


@dataclass
class Batch:
    """The sessions of one experiment, each once, and all their events."""

    paradigm: str
    sessions: pd.DataFrame
    """One row a session, indexed by its id. Text columns, "" where there is nothing: paradigm, participant,
    session, source, medium, condition, stimulus_set, protocol, file, exclusion_reason, stimuli_note,
    status (finished, stopped, declined, "no end" for a killed session, "" for a typed table),
    `field_NAME` and `interview_NAME`. Booleans: excluded, shared_id."""
    events: pd.DataFrame
    """Every row of those sessions, in order: session, row (its number in the file), and the log's columns
    that are not in `sessions`. An empty cell is "" in a text column and NaN in a numeric one."""
    problems: Problems
    files: list[Path]
    """Every table that was opened, used or not. None may be written over."""
    withdrawn: int
    sidecars: dict[str, Sidecar]
    studies: list[Path] = field(default_factory=list)
    """The study folders that the paths are in, or that lie under them."""
    left_out: set[str] = field(default_factory=set)
    """The sessions that could not be scored. They stay in `sessions` and `events`."""

    @property
    def simulated(self) -> bool:
        return bool((self.sessions["source"] == "simulated").all())

    @property
    def told(self) -> list[str]:
        """The columns of `sessions` with what participants told of themselves."""
        return [name for name in self.sessions if name.startswith(("field_", "interview_"))]

    def require_scored(self) -> None:
        if len(self.left_out) == len(self.sessions):
            raise NothingToScore("No session can be scored.", self.problems, self.files)

    def sidecar(self, session: str) -> dict[str, Any]:
        """The session's whole .json, with its plan and settings; empty if there is none."""
        return self.sidecars[session].whole()

    def leave_out(self, session: str, reason: str) -> None:
        """Report that a session cannot be scored. `reason` follows "Participant X: "."""
        who = self.sessions.loc[session]
        self.left_out.add(session)
        report = (
            self.problems.note if who["excluded"] or who["status"] == "declined" else self.problems.left_out
        )
        reason += _ENDINGS.get(who["status"], "")
        reason = "declined to take part." if who["status"] == "declined" else reason
        report(who["file"], f"Participant {who['participant']}: {reason}")


def read_batch(
    paths: Sequence[Path],
    read_table: TableReader,
    column_map: ColumnMap | None = None,
    paradigm: str | None = None,
    progress: Progress = silent,
    not_answers: Collection[Path] = (),
) -> Batch:
    """The sessions under these paths. Raises UserError only if a path does not exist or no session is found.

    `not_answers` are files that are known to hold something else, and are passed over if they lie among the paths.
    """
    if paradigm is not None and paradigm not in PARADIGMS:
        raise UserError(f"There is no paradigm {paradigm!r}. {suggest(paradigm, PARADIGMS)}")
    problems = Problems()
    found = discover(paths, problems)
    for other in filter(os.path.exists, not_answers):
        found.tables = [
            table
            for table in found.tables
            if table.name.casefold() != other.name.casefold() or not table.samefile(other)
        ]
    marks = Marks.of(sorted(found.studies))
    withdrawn = marks.withdrawn
    entries = FileReader(read_table, column_map or ColumnMap(), problems).read(found.tables, progress)
    entries = as_logged(entries)
    known = {entry.identity["session"] for entry in entries}
    choose.report_lone_sidecars(found.sidecars, found.tables, known, withdrawn, problems)
    membership.report_missing_logs(found, problems)
    entries = membership.apply_marks(entries, found.studies, marks, problems)
    entries = each_once(choose.one_kind(entries, paradigm, problems), problems)
    if not entries:
        raise NothingToScore(f"No session was found in {listed(paths, 'or')}.", problems, found.tables)

    entries.sort(key=lambda entry: (_natural(entry.identity["participant"]), entry.identity["session"]))
    for entry in entries:
        for doubt in entry.doubts:
            problems.warning(entry.file, doubt)
    sessions = _sessions(entries)
    sessions["shared_id"] = _shared_ids(sessions, problems)
    sidecars = {entry.identity["session"]: entry.sidecar for entry in entries}
    first = entries[0].identity
    withdrawals = 0 if first["source"] == "simulated" else len(withdrawn)
    return Batch(
        first["paradigm"],
        sessions,
        _events(entries),
        problems,
        found.tables,
        withdrawals,
        sidecars,
        sorted(found.studies),
    )


def _natural(participant: str) -> tuple[str, int, str]:
    """A sort key by which P2 comes before P10."""
    stem = participant.rstrip("0123456789")
    return stem.casefold(), len(participant[len(stem) :].lstrip("0")), participant[len(stem) :].zfill(20)


def _sessions(entries: list[SessionData]) -> pd.DataFrame:
    rows = [
        {
            **entry.identity,
            "file": printable(entry.file),
            "status": entry.status or ("no end" if entry.is_log else ""),
            "excluded": bool(entry.exclusion),
            "exclusion_reason": entry.exclusion,
            "stimuli_note": entry.sidecar.texts.get("stimuli_note", ""),
            **{f"field_{name.casefold()}": text for name, text in entry.fields.items()},
            **{f"interview_{name}": text for name, text in entry.sidecar.interview.items()},
        }
        for entry in entries
    ]
    return pd.DataFrame(rows, index=[entry.identity["session"] for entry in entries]).fillna("")


def _shared_ids(sessions: pd.DataFrame, problems: Problems) -> pd.Series:
    """Whether each session's id is another's too. A pilot's follows from its seed, so only people's count."""
    counted = sessions[
        ~sessions["excluded"] & (sessions["status"] != "declined") & (sessions["source"] != "simulated")
    ]
    ids = counted["participant"].str.casefold()
    files: dict[str, list[str]] = {}
    shared = counted.assign(id=ids)[ids.duplicated(keep=False)]
    for row in shared.itertuples():
        files.setdefault(row.id, []).append(row.file)
    for row in shared.itertuples():
        others = files[row.id]
        problems.warning(
            row.file,
            f"The id {row.participant} has {len(others)} different sessions (see also "
            f"{others[1] if others[0] == row.file else others[0]}). Each counts as a person: if one person "
            "came twice, exclude or remove the later session.",
        )
    return pd.Series(sessions.index.isin(shared.index), index=sessions.index)


def _events(entries: list[SessionData]) -> pd.DataFrame:
    """All the sessions' events in one table. It empties `entries`, so that the batch is not in memory twice."""
    ids = pa.array([entry.identity["session"] for entry in entries], pa.large_string())
    owner = np.repeat(np.arange(len(entries)), [entry.events.num_rows for entry in entries])
    table = pa.concat_tables(entry.events for entry in entries)
    entries.clear()
    columns = {"session": ids.take(owner).to_pandas()}
    for name in table.column_names:
        column = table[name].combine_chunks()
        table = table.drop_columns([name])
        columns[name] = (column.fill_null("") if column.type == pa.string() else column).to_pandas()
        pa.default_memory_pool().release_unused()
    return pd.DataFrame(columns, copy=False)
