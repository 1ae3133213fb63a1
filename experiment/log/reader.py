"""Reads logs: as written, cut off by a crash, saved again by a spreadsheet, or pasted into one file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from experiment.log.columns import IDENTITY, STATUSES
from experiment.log.files import NewerFormat, require_known_format
from experiment.log.parsing import OPENING, parse_log_or_table
from plumbing.errors import UserError
from plumbing.headers import header_with
from plumbing.tables import Rows, from_text, parse_number, read_bytes

_MARKS_OF_A_LOG = ("format", "paradigm", "participant", "session", "phase")
_LOWER_CASE = {"paradigm", "source", "medium", "phase", "status"}


class Row(dict[str, str]):
    """The cells of one event that are not empty. Any other column reads as ""."""

    def __missing__(self, column: str) -> str:
        return ""


@dataclass
class Log:
    """One session's rows in one file."""

    path: Path
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """Each row's number in the file."""
    cut_off: bool = False
    """Whether the table's last row was incomplete, and was dropped."""
    fault: tuple[int, str] | None = None
    """The first row that makes the log untrustworthy, and the rest of a sentence about it."""

    @property
    def session(self) -> str:
        return self.rows[0]["session"]

    @property
    def participant(self) -> str:
        return self.rows[0]["participant"]

    @property
    def status(self) -> str:
        """The end row's status; empty while the session runs, and after a kill."""
        return next((row["status"] for row in self.rows if row["status"]), "")


def read_logs(path: Path) -> list[Log]:
    """The logs in a file; none if it holds none or cannot be read. Raises NewerFormat."""
    try:
        sheets = parse_log_or_table(without_cut_line(read_bytes(path))).worksheets
        return [log for rows in sheets.values() for log in logs_in(path, rows) or ()]
    except NewerFormat:
        raise
    except UserError:
        return []


def without_cut_line(data: bytes) -> bytes:
    """A file's content, less a log's last line if a crash cut it short, perhaps within a character or a quote."""
    if data.startswith(OPENING) and not data.endswith((b"\n", b"\r")):
        whole, newline, last = data.rpartition(b"\n")
        cells = last.decode(errors="replace").split(",")
        if newline and not ("end" in cells and set(cells) & set(STATUSES)):
            return whole + newline
    return data


def logs_in(path: Path, rows: Rows, recorded: Mapping[str, str] | None = None) -> list[Log] | None:
    """The logs in a table; None if it has no log's header.

    `recorded` is what the session's .json says. It and the file's name restore ids that a spreadsheet retyped.
    """
    if (header := header_with(rows, _MARKS_OF_A_LOG)) is None:
        return None
    names, body, fault = header.names, list(header.body(rows)), None
    if twice := header.repeated(names):
        fault = (header.number, f": two columns are called {twice!r}. Remove one.")
    cut_off = len(body) > 1 and len(body[-1][1]) < len(names) <= len(body[-2][1]) and "end" not in body[-1][1]
    blank = "n/a" if path.name.endswith("_beh.tsv") else ""
    logs: dict[str, Log] = {}
    for number, cells in body[:-1] if cut_off else body:
        row = Row(
            (name, cell.casefold() if name in _LOWER_CASE else from_text(cell))
            for name, cell in zip(names, cells, strict=False)
            if cell and cell != blank
        )
        require_known_format(row["format"], path)
        if any(cells[len(names) :]):
            fault = fault or (number, " has more cells than the header. Restore the original log.")
        elif not row["session"]:
            fault = fault or (number, " names no session. Remove it, or restore the original log.")
        else:
            log = logs.setdefault(row["session"], Log(path, cut_off=cut_off))
            log.rows.append(row)
            log.numbers.append(number)
    participant, _, session = path.stem.rpartition("_")
    for log in logs.values():
        log.fault = fault or _disagreement(log)
        first, known = log.rows[0], {"participant": participant, "session": session, **(recorded or {})}
        first |= {name: known[name] for name in IDENTITY if _is_retyped(first[name], known.get(name, ""))}
    return list(logs.values())


def _disagreement(log: Log) -> tuple[int, str] | None:
    for number, row in zip(log.numbers, log.rows, strict=True):
        for name in ("format", *IDENTITY):
            if row[name] != log.rows[0][name]:
                return number, f": {name} differs from the session's first row. Make them agree."
    return None


def _is_retyped(cell: str, recorded: str) -> bool:
    """Whether a spreadsheet made this cell of what was recorded: 7 of 007, or 1.23E+95 of 1234567e89."""
    try:
        tolerance = 0.01 if "e" in cell.lower() else 0.0
        return math.isclose(parse_number(cell), parse_number(recorded), rel_tol=tolerance)
    except ValueError:
        return False
