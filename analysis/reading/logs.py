"""Logs as sessions: typed, joined to their .json, and checked against their checksums."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from analysis.reading.exports import is_export_file
from analysis.reading.problems import Problems
from analysis.reading.session_data import NO_END, UNKNOWN, SessionData, Table, events_of, schema
from analysis.reading.sidecar import Sidecar
from experiment.log import bulk
from experiment.log.columns import FORMAT, IDENTITY, Value
from experiment.log.parsing import OPENING
from experiment.log.reader import Log
from experiment.paradigms.registry import PARADIGMS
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

    @property
    def edited(self) -> bool:
        """Whether the file differs from the checksum in its .json."""
        return self.sidecar.texts.get("csv_sha256", self.checksum) != self.checksum

    def bulk_kind(self) -> tuple[bytes, str] | None:
        """The header and the paradigm, which logs must share to be joined; None if it needs a closer look."""
        header, _, rest = self.data[:4000].partition(b"\n")
        if header.startswith(OPENING) and self.data.endswith(b"\n") and not self.edited:
            for paradigm in PARADIGMS:
                if rest.startswith(f"{FORMAT},{paradigm},".encode()):
                    return header, paradigm
        return None

    def session(self, log: bulk.TypedLog) -> SessionData:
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
        )


def sessions_of(logs: Sequence[Log], table: Table, file: LoadedFile, problems: Problems) -> list[SessionData]:
    """The sessions of a table that was read cell by cell. Those that cannot be trusted are left out."""
    if not logs:
        raise UserError("The log has a header and no rows.")
    sessions = []
    for log in logs:
        try:
            session = file.session(_typed(log, table))
        except UserError as error:
            problems.left_out(table.file, str(error))
            continue
        session.exclusion = log.rows[0]["exclusion"]
        if log.cut_off:
            session.warnings.append(CUT_OFF)
        if file.edited:
            session.warnings.append(
                "It was changed or saved again after the session: its checksum differs. Used as it is."
            )
        sessions.append(session)
    return sessions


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
