"""A lab's table with its headings found: below any title, and joined if they take two rows."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from plumbing.english import some_of
from plumbing.errors import UserError, suggest
from plumbing.headers import find_header
from plumbing.tables import Rows, TableFile, is_number, parse_number, read_table
from stimuli.own.bare_list import bare_list_column

_ITEM_HEADINGS = (
    "word",
    "words",
    "english",
    "item",
    "items",
    "stimulus",
    "file",
    "filename",
    "file name",
    "image",
)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "."}
_SUMMARIES = {"total", "sum", "mean", "average"}
_LONGEST_TITLE = 30


@dataclass(frozen=True)
class ItemTable:
    """A table with one row for each word or image."""

    path: Path
    headings: list[str]
    rows: dict[int, list[str]]
    """The rows that name an item, by their number in the spreadsheet, each as wide as the headings."""
    item_column: int
    notes: list[str] = field(default_factory=list)
    """Sentences to show: the encoding if it was not UTF-8, and which sheets were read."""
    places: dict[int, str] = field(default_factory=dict)
    """If several sheets were read, `rows` counts on through them, and this has each row's sheet and number."""

    def place(self, row: int) -> str:
        """A row as a message names it."""
        return self.places.get(row, f"row {row}")

    def find(self, names: Iterable[str]) -> int | None:
        """The column of the first of these names that is a heading."""
        keys = [heading_key(heading) for heading in self.headings]
        for name in map(heading_key, names):
            if keys.count(name) > 1:
                raise UserError(f"{self.path} has two columns headed {name!r}. Rename one.")
            if name in keys:
                return keys.index(name)
        return None

    def column(self, name: str, setting: str) -> int:
        """The column that a setting names. Raises UserError if there is none."""
        found = self.find([name])
        if found is None:
            hint = suggest(name, [heading.casefold() for heading in self.headings if heading])
            fault = "a pattern that selects no column" if "*" in name else "not a column"
            raise UserError(f"{setting} names {name!r}, which is {fault} of {self.path}. {hint}")
        return found

    def expand(self, names: Iterable[str]) -> list[str]:
        """The names, with each pattern such as "d*" replaced by the headings that it matches."""
        others = [text for column, text in enumerate(self.headings) if text and column != self.item_column]
        expanded = []
        for name in names:
            is_pattern = set(name) & set("*?[") and name.casefold() not in map(str.casefold, others)
            matches = [
                text for text in others if is_pattern and fnmatchcase(text.casefold(), name.casefold())
            ]
            expanded += matches or [name]
        return expanded

    def number(self, row: int, column: int) -> float:
        try:
            return parse_number(self.rows[row][column])
        except ValueError:
            raise self.bad_cell(row, column, "a number") from None

    def is_missing(self, row: int, column: int) -> bool:
        return self.rows[row][column].casefold() in _MISSING

    def bad_cell(self, row: int, column: int, wanted: str) -> UserError:
        """The error for a cell that should hold `wanted`."""
        return UserError(
            f"{self.path}, {self.place(row)}: {self.headings[column]!r} holds {self.rows[row][column]!r}. "
            f"Put {wanted} there."
        )


def heading_key(heading: str) -> str:
    """A heading without its case and punctuation, so that "VAL M", "val/m" and "Val.M" name one column."""
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


class _Sheet(NamedTuple):
    name: str
    headings: list[str]
    item_column: int
    body: dict[int, list[str]]

    @property
    def keys(self) -> list[str]:
        return [heading_key(heading) for heading in self.headings]


def read_item_table(path: Path, item_column: str, sheet: str = "", encoding: str | None = None) -> ItemTable:
    """The table whose items are under `item_column`, or under a usual heading if that is empty.

    Of a workbook: `sheet`, or else the first sheet with items and every other that has the same headings.
    """
    file = read_table(path, encoding)
    offered = _offered(path, file, sheet)
    bare = None if item_column else _bare_list(path, offered)
    first, *others = [bare] if bare else _with_items(path, offered, item_column)
    alike = [first, *(other for other in others if set(other.keys) - {""} == set(first.keys) - {""})]
    items: dict[int, list[str]] = {}
    places = {}
    for each in alike:
        start = max(items, default=0)
        prefix = f"sheet {each.name!r}, " if len(offered) > 1 else ""
        order = (
            None if each.keys == first.keys else [each.keys.index(key) if key else None for key in first.keys]
        )
        for number, row in _item_rows(f"{path}, {prefix}", each).items():
            items[start + number] = row if order is None else ["" if i is None else row[i] for i in order]
            if prefix:
                places[start + number] = f"{prefix}row {number}"
    if not items:
        raise UserError(f"{path} has nothing below its headings. Add a row for each item.")
    notes = [file.note] if file.note else []
    if bare:
        opening = next(iter(items.values()))[bare.item_column]
        notes.append(f"The list has no heading, so its first line, {opening!r}, is an item.")
    if encoding and "" not in file.worksheets:
        notes.append("The encoding had no effect on a workbook.")
    filled, read = (
        [name for name, rows in file.worksheets.items() if any(rows)],
        [each.name for each in alike],
    )
    if len(filled) > 1:
        unread = some_of(name for name in filled if name not in read)
        passed_over = f" Passed over: {unread}." if unread else ""
        notes.append(f"Sheets read: {', '.join(read)}.{passed_over}")
    return ItemTable(path, first.headings, items, first.item_column, notes, places)


def _offered(path: Path, file: TableFile, sheet: str) -> dict[str, Rows]:
    """The sheet that was asked for, or else the visible ones that hold anything."""
    if not sheet:
        filled = {name: rows for name, rows in file.worksheets.items() if any(rows)}
        return {name: rows for name, rows in filled.items() if name not in file.hidden} or filled or {"": []}
    if "" in file.worksheets:
        raise UserError(f"sheet is {sheet!r}, but {path} is not a workbook. Remove sheet.")
    for name, rows in file.worksheets.items():
        if name.strip().casefold() == sheet.strip().casefold():
            return {name: rows}
    raise UserError(
        f"sheet names {sheet!r}, which {path} does not have. Choose from: {', '.join(file.worksheets)}."
    )


def _bare_list(path: Path, sheets: dict[str, Rows]) -> _Sheet | None:
    """The only sheet, under a heading of ours, if it is one column of items without any."""
    (name, cells), *others = sheets.items()
    rows = {number: row for number, row in enumerate(cells, start=1) if row}
    column = (
        None if others else bare_list_column(path, rows, lambda cell: heading_key(cell) in _ITEM_HEADINGS)
    )
    if column is None:
        return None
    return _Sheet(name, [*[""] * column, "item"], column, rows)


def _with_items(path: Path, sheets: dict[str, Rows], item_column: str) -> list[_Sheet]:
    """The sheets that have a column of items. If none has, the largest one's fault is raised."""
    found, faults = [], {}
    for name, cells in sheets.items():
        rows = {number: row for number, row in enumerate(cells, start=1) if row}
        try:
            top, column = _find_items(path, rows, item_column)
        except UserError as error:
            faults[len(rows)] = error
            continue
        headings, body = rows[top], {number: row for number, row in rows.items() if number > top}
        below = body.get(top + 1, [])
        if below and not any(below[column : column + 1]) and not any(map(is_number, below)):
            headings = _join_headings(headings, body.pop(top + 1))
        found.append(_Sheet(name, headings, column, body))
    if not found:
        raise faults[max(faults)]
    return found


def _item_rows(where: str, sheet: _Sheet) -> dict[int, list[str]]:
    """The rows that name an item, each as wide as the headings."""
    width = len(sheet.headings)
    items = {}
    for number, row in sheet.body.items():
        if any(row[width:]):
            raise UserError(
                f"{where}row {number} has more cells than there are headings. "
                "Give every column a heading, and put quotes round a cell that holds a comma."
            )
        padded = (row + [""] * width)[:width]
        # Tables that were pasted together repeat their headings.
        if padded[sheet.item_column] and (padded != sheet.headings or _filled(sheet.headings) == 1):
            items[number] = padded
    if _ends_with_summary(list(items.values()), sheet.item_column):
        number, last = items.popitem()
        raise UserError(
            f"{where}row {number}, {last[sheet.item_column]!r}, sums up the rows above. Remove it."
        )
    return items


def _ends_with_summary(rows: list[list[str]], item_column: int) -> bool:
    """Whether the last row is a spreadsheet's total or mean. "total" and "mean" are rated words as well."""
    if len(rows) < 3 or heading_key(rows[-1][item_column]) not in _SUMMARIES:
        return False
    agree = []
    for *above, last in zip(*rows, strict=True):
        if is_number(last) and (values := [parse_number(cell) for cell in above if is_number(cell)]):
            summaries = (sum(values), sum(values) / len(values))
            agree.append(any(math.isclose(parse_number(last), each, abs_tol=0.005) for each in summaries))
    return bool(agree) and all(agree)


def _find_items(path: Path, rows: dict[int, list[str]], item_column: str) -> tuple[int, int]:
    """The headings' row number and the items' column."""
    if not rows:
        raise UserError(f"{path} is empty. It needs a row of headings and a row for each item.")
    opening = list(rows.items())[:_LONGEST_TITLE]
    widest = max((row for _, row in opening), key=_filled)
    wanted = [heading_key(item_column)] if item_column else _ITEM_HEADINGS
    # A title fills one cell. Headings fill more, unless there is only one column.
    least = min(_filled(widest), 2)
    # Below the first row of data, "word" or "image" would be one of the items and not their heading.
    data = (
        number
        for number, row in opening
        if _filled(row) == _filled(widest) and (least == 1 or any(map(is_number, row)))
    )
    last = opening[-1][0] if item_column else next(data, opening[-1][0])
    above = [row if _filled(row := rows.get(number, [])) >= least else [] for number in range(1, last + 1)]
    if header := find_header(above, set(wanted).intersection, heading_key):
        return header.number, next(header.names.index(name) for name in wanted if name in header.names)
    likely = [cell for cell in next(row for _, row in opening if _filled(row) >= least) if cell]
    if item_column:
        hint = suggest(item_column, [cell.casefold() for cell in likely])
        if least == 1:
            hint = f"It begins with {likely[0]!r}. If that is a heading, name it; if an item, remove item_column."
        raise UserError(f"item_column names {item_column!r}, which is not a column of {path}. {hint}")
    raise UserError(
        f'{path} has no column headed "word" or "file"; it begins with {some_of(likely)}. If those are headings, '
        'set item_column to that of the items. If not, add a row of headings above them, with "word" or "file".'
    )


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _join_headings(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of headings as one: VAL over M, SD and N gives VAL M, VAL SD and VAL N."""
    width = max(len(upper), len(lower))
    joined, group = [], ""
    for above, below in zip(
        upper + [""] * (width - len(upper)), lower + [""] * (width - len(lower)), strict=True
    ):
        group = above or group
        joined.append(f"{group} {below}".strip() if below else above)
    return joined
