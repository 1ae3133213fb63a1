"""`--where`: the rows of a table that are to be read."""

import re
import unicodedata
from collections.abc import Mapping

from analysis.reading.options import option
from analysis.reading.session_data import Table
from plumbing.errors import UserError, suggest
from plumbing.headers import Header, heading
from plumbing.tables import from_text, parse_number

NumberedRow = tuple[int, list[str]]

NOTHING = frozenset({"", "none", "null", "na", "n/a", "#n/a", "nan", "undefined"})
"""What runners and statistics programs write in a cell that has no value, in lower case."""

_VALUES_SHOWN = 12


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
            shown = ", ".join(repr(cell[:40]) for cell in list(cells)[:_VALUES_SHOWN])
            more = " and more" if len(cells) > _VALUES_SHOWN else ""
            raise UserError(
                f"{_worksheet_prefix(table)}{typed} leaves no row. That column holds {shown}{more}."
            )
    return rows


def _column(table: Table, header: Header, name: str, aliases: Mapping[str, int], typed: str) -> int:
    if header.repeated([heading(name)]):
        raise UserError(f"{_worksheet_prefix(table)}{typed} names two columns. Rename one.")
    if heading(name) in header.names:
        return header.names.index(heading(name))
    if heading(name) in aliases:
        return aliases[heading(name)]
    hint = suggest(name, filter(None, header.names))
    raise UserError(f"{_worksheet_prefix(table)}{typed} names a column that the table lacks. {hint}")


def _worksheet_prefix(table: Table) -> str:
    return f"Sheet {table.worksheet!r}: " if table.worksheet else ""
