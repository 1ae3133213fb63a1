"""Tables without a row of headings, as MATLAB and the like write them: `--headings` names their columns."""

import re
from collections import Counter
from dataclasses import replace

from analysis.reading.options import option
from analysis.reading.session_data import Table, UnrelatedTable
from analysis.reading.where import NOTHING
from plumbing.english import count, some_of
from plumbing.errors import UserError
from plumbing.headers import NO_ROW, Header, heading
from plumbing.tables import Rows, is_number, split_at_spaces, without_margin

_SCIENTIFIC = re.compile(r"-?\d\.\d+e[+-]\d\d")
_COMMENT_MARKS = ("#", "%")
_ROWS_COMPARED = 50


def with_columns_split(table: Table) -> Table:
    """The table without comment lines, split at spaces if it has no other separator, and with 1.00e+00 as 1."""
    rows = [
        [] if row and row[0].startswith(_COMMENT_MARKS) and not any(row[1:]) else row for row in table.rows
    ]
    if all(len(row) <= 1 for row in rows):
        rows = split_at_spaces(_without_title(rows, len(table.column_map.headings)))
        _require_even_rows(table, rows)
    return replace(table, rows=[[_plain(cell) for cell in row] for row in rows])


def under_given_headings(table: Table) -> tuple[Table, Header]:
    """The table's rows of data, and the header that --headings gives them. Raises UserError if they do not suit."""
    given = table.column_map.headings
    typed = option("headings", ",".join(given))
    rows = _without_title(table.rows, len(given))
    if _most_cells(rows) > len(given):
        rows = without_margin(rows)
    filled = [(number, row) for number, row in enumerate(rows, 1) if row]
    if not filled:
        raise UnrelatedTable("It has no rows of data.")
    (number, first), *below = filled[:_ROWS_COMPARED]
    if _is_heading_row(first, [row for _, row in below]):
        raise _refusal(
            table,
            f"{table.where(number)} has headings of its own, {some_of(filter(None, first))}, which are not those "
            f"of {typed}. Give --headings these names and say what they mean with --column, or remove the row.",
        )
    # Empty cells at a row's end may be columns, or the trace of a separator after the last one.
    if not _usual_cells(rows) <= len(given) <= max(map(len, rows)):
        raise _refusal(
            table,
            f"It has {count(_usual_cells(rows), 'column')}, but {typed} names {len(given)}. Name every column, "
            "in order.",
        )
    table.effects.met.add(typed)
    return replace(table, rows=rows), Header(NO_ROW, [heading(name) for name in given])


def require_headings(table: Table) -> None:
    """Raises an error that names --headings, if the table's first full row looks like the data below it."""
    rows = split_at_spaces([row for row in table.rows[:_ROWS_COMPARED] if row])
    width = _usual_cells(rows)
    if width < 2:
        return
    first, *others = [row for row in rows if _cells_to_last_value(row) >= width]
    below = [row for row in others if row != first]  # Downloads that were stacked repeat their headings.
    recurs = any(cell and cell == other for row in below for cell, other in zip(first, row, strict=False))
    if recurs or any(map(is_number, first)):
        raise _refusal(
            table,
            f"It seems to have no row of headings. If it holds answers, name its {width} columns in order with "
            "--headings, as in --headings trial,label,response,rt.",
        )


def _refusal(table: Table, message: str) -> UserError:
    """A file that is mostly numbers may be someone's answers, and must not be passed over as a lab's notes are."""
    words = [word for row in table.rows[:_ROWS_COMPARED] for cell in row for word in cell.split()]
    if not table.worksheet and sum(map(is_number, words)) > len(words) / 3:
        return UserError(message)
    return UnrelatedTable(message)


def _without_title(rows: Rows, width: int) -> Rows:
    """The rows, with those blanked that come before the data and hold one piece of text."""
    for index, row in enumerate(rows):
        cells = [cell for cell in row if cell]
        words = " ".join(cells).split()
        if len(cells) > 1 or len(words) == width or (words and all(map(is_number, words))):
            return [[] for _ in range(index)] + rows[index:]
    return rows


def _require_even_rows(table: Table, rows: Rows) -> None:
    """Between spaces an empty cell leaves no trace, and the cells after it would move to the wrong columns."""
    usual = _usual_cells(rows)
    for number, row in enumerate(rows, 1):
        if row and len(row) != usual:
            raise _refusal(
                table,
                f"{table.where(number)} has {count(len(row), 'value')} between spaces, and most rows have {usual}. "
                "Write NaN where a value is missing.",
            )


def _is_heading_row(first: list[str], below: Rows) -> bool:
    """Whether the first row has no number, and has a word above a number."""
    if any(map(is_number, first)):
        return False
    return any(
        cell.casefold() not in NOTHING and is_number(other)
        for row in below
        for cell, other in zip(first, row, strict=False)
    )


def _cells_to_last_value(row: list[str]) -> int:
    return max((index for index, cell in enumerate(row, 1) if cell), default=0)


def _most_cells(rows: Rows) -> int:
    return max(map(_cells_to_last_value, rows), default=0)


def _usual_cells(rows: Rows) -> int:
    widths = Counter(_cells_to_last_value(row) for row in rows if row)
    return max(widths, key=widths.__getitem__, default=0)


def _plain(cell: str) -> str:
    """A whole number in digits. MATLAB's `save -ascii` writes participant 12 as 1.2000000e+01."""
    if _SCIENTIFIC.fullmatch(cell) and float(cell).is_integer():
        return str(int(float(cell)))
    return cell
