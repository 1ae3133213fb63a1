"""Tables as people save them (text or workbooks, compressed or not), read into rows of text."""

import csv
import io
import math
import os
import re
import unicodedata
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from plumbing.compressed import ZIP, unpacked
from plumbing.decoding import decode
from plumbing.errors import UserError
from plumbing.other_formats import refusal_by_content, refusal_by_name
from plumbing.workbooks import XLS, worksheets_of

MAX_BYTES = 100_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 30_000_000
MAX_UNPACKED_BYTES = 500_000_000

_PLAIN_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (*_PLAIN_SUFFIXES, ".gz", ".bz2", ".xz")
"""The last suffix, in lower case, of the files in a folder that are opened as tables."""

Rows = list[list[str]]

_SEPARATORS = "\t;,|"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_LAST_LINE = "end-of-table"


class TableFile(NamedTuple):
    """A file's sheets by name, the hidden ones last. A text file is one sheet, named ""."""

    worksheets: dict[str, Rows]
    note: str = ""
    """For text that was not UTF-8: a sentence with its encoding and a few words, so that a wrong guess is seen."""
    hidden: frozenset[str] = frozenset()
    separator: str = ""
    """Between the cells of a text file."""

    @property
    def rows(self) -> Rows:
        """The first sheet that holds anything."""
        return next((rows for rows in self.worksheets.values() if any(rows)), [])


def read_table(path: Path, encoding: str | None = None) -> TableFile:
    """A user's table with its note, which the caller shows. Raises UserError, naming the file.

    Cells are stripped text. `rows[i]` is row i + 1 of the spreadsheet, so a blank row stays, as `[]`. Rows may
    differ in length.
    """
    try:
        return parse_table(read_bytes(path), encoding)
    except UserError as error:
        raise UserError(f"{path}: {why_unreadable(path, error)}") from error


def why_unreadable(path: Path, error: UserError) -> str:
    """The reason to give for a file that could not be parsed: its format, if its name tells that, else the error."""
    return (os.path.isfile(path) and refusal_by_name(path)) or str(error)


def read_rows(path: Path) -> Rows:
    """The rows of a text file, or of a workbook's first sheet that holds anything."""
    return read_table(path).rows


def read_worksheets(path: Path) -> dict[str, Rows]:
    """The rows of every sheet, by name."""
    return read_table(path).worksheets


def read_bytes(path: Path) -> bytes:
    """The file's content, unless it is too large. The error does not name the file."""
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise UserError(
                f"It has {size / 1e6:.0f} MB and the limit is {MAX_BYTES / 1e6:.0f} MB. Split it."
            )
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"It cannot be read ({error.strerror}). Check the name and permissions.") from error


def parse_table(data: bytes, encoding: str | None = None, separator: str | None = None) -> TableFile:
    """The table in a file's content. What is not given is detected. The error does not name the file."""
    data = unpacked(data, _PLAIN_SUFFIXES, MAX_BYTES, MAX_UNPACKED_BYTES)
    if refusal := refusal_by_content(data):
        raise UserError(refusal)
    if data.startswith((ZIP, XLS)):
        return _workbook(data)
    text, note = decode(data, encoding)
    rows, separator = _delimited(text, separator)
    return TableFile({"": rows}, note, separator=separator)


def parse_worksheets(data: bytes) -> dict[str, Rows]:
    """The rows of every sheet in a file's content, by name."""
    return parse_table(data).worksheets


def parse_number(cell: str) -> float:
    """A finite number with a decimal point or comma. Thousands separators are not understood."""
    text = re.sub("[\u2212\u2010-\u2014]", "-", unicodedata.normalize("NFKC", cell).strip())
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace(",", "."))):
        return number
    raise ValueError(f"{cell!r} is not a number")


def is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except ValueError:
        return False
    return True


def split_at_spaces(rows: Rows) -> Rows:
    """The rows of a table in which no separator was found, split at runs of spaces. Any other stays as it is."""
    if any(len(row) > 1 for row in rows):
        return rows
    return ["".join(row).split() for row in rows]


def without_margin(rows: Rows) -> Rows:
    """The rows without the columns at the left that are empty in all of them."""
    margin = min((next(i for i, cell in enumerate(row) if cell) for row in rows if any(row)), default=0)
    return [row[margin:] for row in rows]


def as_text(value: str) -> str:
    """Guard text that a spreadsheet would run as a formula. `from_text` undoes it."""
    return "'" + value if value.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r")) else value


def as_cell(value: str) -> str:
    """As `as_text`, but a plain number stays one, so that R and pandas read its column as numbers."""
    return value if re.fullmatch(r"-[0-9]*\.?[0-9]+", value) else as_text(value)


def from_text(cell: str) -> str:
    """A cell without the apostrophe that `as_text` put before it."""
    return cell[1:] if cell.startswith("'") and as_text(cell) != cell else cell


def _separator(text: str) -> str:
    """The separator that CleverCSV finds in the opening rows. A table of one column gets a tab."""
    from clevercsv import Detector  # Slow to import.

    # It takes minutes over a picture in a cell, and cannot tell whether Builder's ['j'] is quoted.
    opening = re.sub(r'[^\s,;|"]{40,}', "x", text[:100_000]).replace("'", "")
    lines = (line for line in io.StringIO(opening, newline=None) if line.strip())
    dialect = Detector().detect("".join(islice(lines, 60)), delimiters=list(_SEPARATORS))
    return (dialect.delimiter or "\t") if dialect else ","


def _delimited(text: str, separator: str | None) -> tuple[Rows, str]:
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise UserError(f"It has more than {MAX_ROWS:,} rows, which is the limit. Split it.")
    if hint := re.match(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', text, re.IGNORECASE):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = separator or _separator(text)
    if text.count(delimiter) > MAX_CELLS:
        raise UserError(f"It has more than {MAX_CELLS:,} cells, which is the limit. Split it.")
    # A quote that never closes swallows the rest of the file in silence, and this last line with it.
    ending = "" if text.endswith(("\n", "\r")) or not text else "\n"
    lines = io.StringIO(text + ending + _LAST_LINE, newline="")
    rows: Rows = []
    csv.field_size_limit(MAX_BYTES)  # Online runners put whole pictures and mouse paths into one cell.
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            rows.append(_tidy(row))
    except csv.Error as error:
        raise UserError(f"Row {len(rows) + 1} cannot be read ({error}). Look for a stray quote.") from error
    if rows.pop() != [_LAST_LINE]:
        raise UserError(f"Row {len(rows) + 1} opens a quote that never closes. Remove it or close it.")
    return rows, delimiter


def _tidy(row: list[str]) -> list[str]:
    if not "".join(row).isascii():
        row = [c if c.isascii() else unicodedata.normalize("NFC", c.translate(_INVISIBLE)) for c in row]
    cells = list(map(str.strip, row))
    return cells if any(cells) else []


def _workbook(data: bytes) -> TableFile:
    sheets: dict[str, Rows] = {}
    hidden = set()
    try:
        for sheet in worksheets_of(data):
            rows = sheets[sheet.name] = []
            cells = 0
            for row in sheet.rows:
                cells += len(row)
                if cells > MAX_CELLS or len(rows) >= MAX_ROWS:
                    raise UserError(
                        f"It has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, the limit. Split it."
                    )
                rows.append(_tidy(row))
            if sheet.hidden:
                hidden.add(sheet.name)
    except UserError:
        raise
    except Exception as error:  # The libraries let through whatever their zip and XML parsers raise.
        raise UserError(
            "It is not a readable .xlsx, .xls or .ods workbook, or has a password. Save it as plain .xlsx or as CSV."
        ) from error
    return TableFile(
        {name: sheets[name] for name in sorted(sheets, key=hidden.__contains__)}, "", frozenset(hidden)
    )
