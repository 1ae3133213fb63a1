"""Logs as sessions: typed, joined to their .json, and checked against their checksums."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from analysis.reading.exports import is_export_file
from analysis.reading.problems import Problems
from analysis.reading.session_data import NO_END, UNKNOWN, SessionData, Table, events_of, schema
from analysis.reading.sidecar import Sidecar, read_sidecar
from experiment.log import bulk
from experiment.log.columns import FORMAT, IDENTITY, Value
from experiment.log.parsing import OPENING
from experiment.log.reader import Log
from experiment.paradigms.registry import PARADIGMS
from experiment.roster.file_entries import FileEntry, entry_of_log, json_of
from experiment.roster.record import RULES
from plumbing.errors import UserError
from plumbing.tables import parse_number

CUT_OFF = "Its last line is cut off and was ignored."


@dataclass(frozen=True)
class LoadedFile:
    """A file's content, with the .json that lies beside it."""

    path: Path
    data: bytes
    checksum: str
    sidecar: Sidecar
    warnings: list[str]
    finished: FileEntry | None
    """The roster's entry, if it is a finished log as it was written."""

    @property
    def edited(self) -> bool:
        """Whether the file differs from the checksum in its .json."""
        return self.sidecar.texts.get("csv_sha256", self.checksum) != self.checksum

    def bulk_kind(self) -> tuple[bytes, str] | None:
        """The header and the paradigm, which logs must share to be joined; None if it needs a closer look."""
        header, _, rest = self.data[:4000].partition(b"\n")
        if header.startswith(OPENING) and self.finished:
            for paradigm in PARADIGMS:
                if rest.startswith(f"{FORMAT},{paradigm},".encode()):
                    return header, paradigm
        return None

    def session(self, log: bulk.TypedLog, entry: FileEntry | None) -> SessionData:
        status = log.status or NO_END
        if is_export_file(self.path) and self.sidecar.texts:
            # A session from paper or from a table has no end row, and was not cut short.
            status = self.sidecar.texts.get("status", "")
        return SessionData(
            self.path,
            log.identity,
            log.events,
            status,
            is_log=True,
            sidecar=self.sidecar,
            fields=self.sidecar.fields,
            checksum=self.checksum,
            warnings=list(self.warnings),
            entry=entry,
        )


def sessions_of(logs: Sequence[Log], table: Table, file: LoadedFile, problems: Problems) -> list[SessionData]:
    """The sessions of a table that was read cell by cell. Those that cannot be trusted are left out."""
    if not logs:
        raise UserError("The log has a header and no rows.")
    sessions = []
    for log in logs:
        try:
            typed = _typed(log, table)
        except UserError as error:
            problems.left_out(table.file, str(error))
            continue
        own = file
        if is_export_file(file.path):
            entry = _entry_of_export(log, file.sidecar)
        else:
            if file.sidecar.texts.get("session") != log.session and (path := json_of(log)):
                with suppress(UserError):  # It is damaged, of which there is a warning.
                    own = replace(file, sidecar=read_sidecar(path), warnings=[])
            entry = entry_of_log(log, own.checksum, own.sidecar.whole())
        session = own.session(typed, entry)
        if log.cut_off:
            session.warnings.append(CUT_OFF)
        if file.edited and session.verified:
            problems.note(table.file, "It was saved again after the session, and holds what was recorded.")
        sessions.append(session)
    return sessions


def _entry_of_export(log: Log, sidecar: Sidecar) -> FileEntry:
    """An exported session's id is a pseudonym, and its consent was settled when it was exported."""
    saved = {**sidecar.texts, "session": log.session, "interview": sidecar.interview}
    why = log.rows[0]["exclusion"]
    entry = entry_of_log(log, "", saved)._replace(participant="", complete=True, started="")
    return entry._replace(exported_reason=why) if why in RULES else entry._replace(exclusion=why)


def _typed(log: Log, table: Table) -> bulk.TypedLog:
    first, where = log.rows[0], table.where(log.numbers[0])
    _number(first["format"], True, f"{where}: format")
    if first["paradigm"] not in PARADIGMS:
        raise UserError(
            f"{where}: the paradigm {first['paradigm']!r} is none of {', '.join(PARADIGMS)}. "
            "Upgrade human-rademacher if a later version wrote it."
        )
    if log.fault:
        raise UserError(table.where(log.fault[0]) + log.fault[1])
    is_whole = {f.name: f.type == pa.int64() for f in schema(first["paradigm"]) if f.type != pa.string()}
    events = []
    for number, row in zip(log.numbers, log.rows, strict=True):
        event: dict[str, Value] = {**row, "row": number}
        for name in is_whole.keys() & row.keys() - {"row"}:
            event[name] = _number(row[name], is_whole[name], f"{table.where(number)}: {name}")
        events.append(event)
    identity = {name: first[name] or UNKNOWN for name in IDENTITY}
    return bulk.TypedLog(identity, events_of(first["paradigm"], events), log.status)


def _number(cell: str, whole: bool, what: str) -> float:
    try:
        value = parse_number(cell)
    except ValueError as error:
        raise UserError(f"{what} is {cell!r}, which is not a number. Correct it.") from error
    if whole and not (value.is_integer() and abs(value) < 2**53):
        raise UserError(f"{what} is {cell!r}, which is not a whole number. Correct it.")
    return int(value) if whole else value
