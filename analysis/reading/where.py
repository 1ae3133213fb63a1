"""`--where`: the rows of a table that are to be read."""

import re
import unicodedata
from collections.abc import Mapping

from analysis.reading.options import option
from analysis.reading.session_data import Table
from plumbing.english import some_of
from plumbing.errors import UserError, suggest
from plumbing.headers import Header, heading
from plumbing.tables import from_text, is_number, parse_number

NumberedRow = tuple[int, list[str]]

NOTHING = frozenset({"", "none", "null", "na", "n/a", "#n/a", "nan", "undefined"})
"""What runners and statistics programs write in a cell that has no value, in lower case."""


def value_key(cell: str) -> str | float:
    """The same for cells that mean the same: `Test` and `test`, or `1` and `1.0`."""
    try:
        number = parse_number(cell)
    except ValueError:
        return unicodedata.normalize("NFKC", cell).strip().casefold()
    is_id = abs(number) >= 2**53 or re.match(
        r"0\d", cell
    )  # 007 is not 7, and a float drops a long id's digits.
    return cell if is_id else number


def likeness(cell: str) -> str:
    """The same for names of groups that mean the same, as `Left-handed` and `left handed.` do, or 1 and 1.0."""
    text = unicodedata.normalize("NFKC", cell).casefold().strip(" \"'").rstrip(" .,;:!。")
    if is_number(text):
        return repr(parse_number(text))
    return " ".join(re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d])", " ", text).split())


def chosen_rows(table: Table, header: Header, aliases: Mapping[str, int]) -> list[NumberedRow]:
    """The rows below the header that meet every condition. `aliases` are further names for columns."""
    body = rows = list(header.body(table.rows))
    for name, values in table.column_map.conditions.items():
        typed = " ".join(option("where", name, value) for value in values)
        column = _column(table, header, name.removesuffix("!"), aliases, typed)
        cells = dict.fromkeys(row[column] if column < len(row) else "" for _, row in body)
        matching = set()
        for value in values:
            wanted = {value_key(value)} if value else NOTHING
            if found := {cell for cell in cells if value_key(from_text(cell)) in wanted}:
                table.effects.met.add(option("where", name, value))
                matching |= found
        kept = cells.keys() - matching if name.endswith("!") else matching
        rows = [(number, row) for number, row in rows if (row[column] if column < len(row) else "") in kept]
        if body and not rows:
            shown = some_of(repr(cell[:40]) for cell in cells)
            raise UserError(f"{_worksheet_prefix(table)}{typed} leaves no row. That column holds {shown}.")
    return rows


def _column(table: Table, header: Header, name: str, aliases: Mapping[str, int], typed: str) -> int:
    if header.repeated([heading(name)]):
        raise UserError(f"{_worksheet_prefix(table)}{typed} names two columns. Rename one.")
    if heading(name) in header.names:
        return header.names.index(heading(name))
    if heading(name) in aliases:
        return aliases[heading(name)]
    hint = hint_at_levels(table, header, name) or suggest(name, filter(None, header.names))
    raise UserError(f"{_worksheet_prefix(table)}{typed} names a column that the table lacks. {hint}")


def hint_at_levels(table: Table, header: Header, name: str) -> str:
    """A sentence that offers Procedure[Block] and Procedure[Trial] for Procedure, as E-Prime has them, or the reverse.

    It is empty if the table has no such columns.
    """
    bare = heading(name).partition("[")[0]
    found = [cell for cell in header.as_written(table.rows) if heading(cell).partition("[")[0] == bare]
    if len(found) > 1:
        return f"It has one for each level: {some_of(found)}. Name the one that changes with the trials."
    return f"Did you mean {found[0]!r}?" if found else ""


def _worksheet_prefix(table: Table) -> str:
    return f"Sheet {table.worksheet!r}: " if table.worksheet else ""
