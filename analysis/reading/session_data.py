"""What passes between the readers: a table going in, and one copy of one session coming out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from analysis.reading.exports import is_export_file
from analysis.reading.options import ColumnMap, OptionEffects
from analysis.reading.problems import Problems
from analysis.reading.sidecar import Sidecar
from experiment.log.bulk import event_schema
from experiment.log.columns import Value
from experiment.paradigms import registry
from experiment.roster.file_entries import FileEntry
from experiment.roster.record import NO_SLOT, Record
from plumbing.errors import UserError

UNKNOWN = "unknown"
NO_END = "no end"
"""The status of a log that was cut short."""


class UnrelatedTable(UserError):
    """A table that does not seem to hold answers. The message says how to read it if it does."""


@dataclass(frozen=True)
class Table:
    """A text file, or one sheet of a workbook. `rows[i]` is row i + 1; a blank row is empty."""

    file: Path
    rows: list[list[str]]
    worksheet: str = ""
    column_map: ColumnMap = field(default_factory=ColumnMap)
    effects: OptionEffects = field(default_factory=OptionEffects)

    def where(self, row: int) -> str:
        """A row's place, to open a sentence with."""
        return f"Sheet {self.worksheet!r}, row {row}" if self.worksheet else f"Row {row}"


@dataclass
class SessionData:
    """One copy of one session. `identity` has every key of IDENTITY, and `events` comes from `events_of`."""

    file: Path
    identity: dict[str, str]
    events: pa.Table
    status: str = ""
    """As a log's end row has it, or NO_END. It is empty for a table of answers."""
    is_log: bool = False
    sidecar: Sidecar = field(default_factory=Sidecar)
    fields: dict[str, str] = field(default_factory=dict)
    checksum: str = ""
    warnings: list[str] = field(default_factory=list)
    """Warnings, given only if this copy is the one that is used."""
    entry: FileEntry | None = None
    """What the roster would make of it."""
    record: Record = field(default=Record("", NO_SLOT, "done"))
    arm: str = ""
    block: str = ""
    """As the table names it, if this is one block of a session whose other blocks are entries of their own."""
    book: list[dict[str, str]] = field(default_factory=list)
    """Its notes, and the corrections that were applied to it."""

    @property
    def is_exported(self) -> bool:
        """Whether it was read from one of our BIDS exports."""
        return self.is_log and is_export_file(self.file)

    @property
    def verified(self) -> bool:
        """Whether the file holds what the checksum in its .json was taken of."""
        is_whole = bool(self.entry and self.entry.status and not self.entry.is_changed)
        return is_whole and "csv_sha256" in self.sidecar.texts


TableReader = Callable[[Table, Problems], list[SessionData]]
"""Gives the sessions in a table that is no log, and reports each that it leaves out.

Raising UserError leaves out the whole table, with that message; UnrelatedTable if it is not of its kind.
"""


def schema(paradigm: str) -> pa.Schema:
    """The types of an experiment's events."""
    return event_schema(registry.get(paradigm).columns)


def events_of(paradigm: str, rows: Sequence[Mapping[str, Value]]) -> pa.Table:
    """The events' table, from one mapping each with `row`, `phase` and any other columns of the log."""
    return pa.Table.from_pylist(rows, schema=schema(paradigm))
