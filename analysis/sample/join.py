"""`--join FILE`: a lab's own table of participants, whose columns become participant fields."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from analysis.reading.batch import Batch
from analysis.sample.fields import FIELD, answered
from experiment.roster.id_columns import as_a_spreadsheet_leaves_it, find_id_columns
from experiment.roster.marks import Marks, folded, id_key
from plumbing.english import count, listed, printable
from plumbing.errors import UserError
from plumbing.headers import heading
from plumbing.tables import Rows, from_text, read_table

MOST_COLUMNS = 500

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "#null!", ".", "-", "–", "—"}


class Row(NamedTuple):
    """One row of the file."""

    where: str
    participant: str
    cells: dict[str, str]
    """By heading, without the missing ones."""


def join(batch: Batch, path: Path) -> None:
    """Add the file's columns to the batch's sessions, and report each id that only one side has."""
    table = read_table(path)
    if table.note:
        batch.problems.note(path, table.note)
    ids = batch.sessions["participant"].map(folded)
    sheets = {name: rows for name, rows in table.worksheets.items() if name not in table.hidden}
    rows = [row for name, own in sheets.items() for row in _rows(own, name, set(ids), path)]
    rows = _without_source(rows, batch, path)
    if not any(row.cells for row in rows):
        raise UserError(
            f"{path} has nothing to join. It needs a column headed participant, with ids such as "
            f"{batch.sessions['participant'].iloc[0]}, and a heading over each other column."
        )
    matched = _matched(rows, set(ids), batch, path)
    known = answered(batch.sessions)
    for name, values in _values(matched, batch, path).items():
        column, theirs = known.get(name, FIELD + name), ids.map(values).fillna("").astype(str)
        ours = batch.sessions.get(column, theirs)
        if (differs := (ours != "") & (theirs != "") & (ours.map(heading) != theirs.map(heading))).any():
            who = listed(batch.sessions.loc[differs, "participant"])
            batch.problems.warning(
                path, f"For {who}, {name} is not what the session recorded, which is used."
            )
        batch.sessions = batch.sessions.assign(**{column: ours.where(ours != "", theirs)})
    if len(lacking := batch.sessions[~ids.isin(list(matched)) & (batch.sessions["status"] != "declined")]):
        who = lacking["participant"].unique()
        batch.problems.warning(path, f"It has no row for {count(len(who), 'participant')}: {listed(who)}.")


def _rows(rows: Rows, sheet: str, ids: Collection[str], path: Path) -> Iterator[Row]:
    if not (found := find_id_columns(rows, ids)):
        return
    header, id_column = found.header, found.columns[0]
    if len(header.names) > MOST_COLUMNS:
        raise UserError(f"{path} has {len(header.names):,} columns, and the limit is {MOST_COLUMNS}.")
    if twice := header.repeated(header.names):
        raise UserError(f"{path} has two columns headed {twice!r}. Rename one.")
    for number, row in header.body(rows):
        where = f"sheet {sheet!r}, row {number}" if sheet else f"row {number}"
        if any(row[len(header.names) :]):
            raise UserError(
                f"{path}: {where} has more cells than there are headings. Give each column a heading, and put "
                "quotes around any cell with a comma in it."
            )
        cells = {
            name: printable(from_text(cell))
            for column, (name, cell) in enumerate(zip(header.names, row, strict=False))
            if name and column != id_column and cell.casefold() not in _MISSING
        }
        yield Row(where, from_text("".join(row[id_column : id_column + 1])), cells)


def _without_source(rows: list[Row], batch: Batch, path: Path) -> list[Row]:
    """The rows without the mark that `pilot --scores` puts on each. It must not be joined to people."""
    if not any(row.cells.get("source") == "simulated" for row in rows):
        return rows
    if not batch.simulated:
        raise UserError(f"{path} holds simulated scores, which are never joined to people's sessions.")
    return [row._replace(cells={k: v for k, v in row.cells.items() if k != "source"}) for row in rows]


def _matched(rows: list[Row], ids: Collection[str], batch: Batch, path: Path) -> dict[str, list[Row]]:
    """Each participant's rows, by folded id. The other rows are reported."""
    withdrawn = set(Marks.of(batch.studies).withdrawn.values())
    exact, alike = {folded(row.participant) for row in rows}, Counter(map(as_a_spreadsheet_leaves_it, ids))
    spare = {
        as_a_spreadsheet_leaves_it(each): each
        for each in ids
        if each not in exact and alike[as_a_spreadsheet_leaves_it(each)] == 1
    }
    matched, unmatched, guessed = defaultdict(list), [], []
    for row in rows:
        typed = folded(row.participant)
        if typed in ids:
            matched[typed].append(row)
        elif id_key(typed) in withdrawn:
            batch.problems.warning(
                path, f"Its {row.where} is of someone who withdrew, and should be deleted."
            )
        elif as_a_spreadsheet_leaves_it(typed) in spare:
            matched[spare[as_a_spreadsheet_leaves_it(typed)]].append(row)
            guessed.append(f"{row.participant} for {spare[as_a_spreadsheet_leaves_it(typed)]}")
        elif typed or row.cells:
            unmatched.append(row.participant or f"{row.where}, which has none")
    if not matched:
        raise UserError(
            f"No id in {path} is a participant's. It has {listed(unmatched[:3])}, where the sessions have ids "
            f"such as {listed(batch.sessions['participant'].unique()[:3])}."
        )
    if guessed:
        batch.problems.warning(
            path, f"Spreadsheets change ids that are numbers, so we took {listed(guessed)}."
        )
    if others := list(dict.fromkeys(unmatched)):
        batch.problems.warning(
            path, f"There is no session for {count(len(others), 'id')} in it: {listed(others)}."
        )
    return matched


def _values(matched: dict[str, list[Row]], batch: Batch, path: Path) -> dict[str, dict[str, str]]:
    """Each column's value for each participant. Rows that disagree give none."""
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for participant, rows in matched.items():
        for name in dict.fromkeys(name for row in rows for name in row.cells):
            given = [row for row in rows if name in row.cells]
            if len({heading(row.cells[name]) for row in given}) == 1:
                values[name][participant] = given[0].cells[name]
            else:
                places = listed(f"{row.cells[name]} in {row.where}" for row in given)
                batch.problems.warning(
                    path, f"For {given[0].participant}, {name} is {places}. None is used: keep one row."
                )
    return values
