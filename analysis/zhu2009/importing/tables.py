"""The tables, other than logs, that hold sessions of the 2009 experiment."""

from analysis.reading.options import option
from analysis.reading.problems import Problems
from analysis.reading.session_data import SessionData, Table
from analysis.zhu2009.importing import answer_tables, forms


def read(table: Table, problems: Problems) -> list[SessionData]:
    """The sessions in an entry form or a table of answers. Raises UnrelatedTable if it is neither."""
    typed_in = forms.read(table, problems)
    if typed_in is None:
        return answer_tables.read(table, problems)
    cells = {cell.casefold() for row in table.rows for cell in row}
    codes = table.column_map.codes.items()
    table.effects.met.update(
        option("code", theirs, ours) for theirs, ours in codes if theirs.casefold() in cells
    )
    return typed_in
