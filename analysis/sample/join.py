"""`--join FILE`: a lab's own table of participants, whose columns become participant fields."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.fields import FIELD, answered
from analysis.sample.join_table import JoinTable, Response
from experiment.log import data_use
from experiment.log.columns import DATA_USE, NEVER_BEGAN
from experiment.roster.corrections import ID
from experiment.roster.id_columns import as_a_spreadsheet_leaves_it
from experiment.roster.marks import folded, id_key
from plumbing.english import count, some_of
from plumbing.errors import UserError
from plumbing.headers import heading

JOINED = "Joined by its column"
"""How the note begins that says which column gave the ids."""


def join(batch: Batch, path: Path, id_heading: str | None, named: Collection[str]) -> None:
    """Add the file's columns to the batch's sessions, and report each id that only one side has.

    `named` are the headings that the analysis asks for.
    """
    ids = batch.sessions["participant"].map(folded)
    table = JoinTable(path, named, batch.problems).read(set(ids), id_heading)
    rows = table.responses
    rows = _without_source(rows, batch, path)
    if not any(row.cells for row in rows):
        raise UserError(
            f"{path} has nothing to join. It needs a column headed participant, with ids such as "
            f"{batch.sessions['participant'].iloc[0]}, and a heading over each other column. If the ids are under "
            "another heading, name it with --join-id."
        )
    matched = _matched(rows, set(ids), batch, path)
    batch.problems.note(
        path,
        f"{JOINED} {some_of(dict.fromkeys(table.id_headings))}, which has the ids of {len(matched):,} of the "
        f"{count(ids.nunique(), 'participant')}.",
    )
    if refusers := [
        row.participant
        for own in matched.values()
        for row in own
        if data_use.of_typed(row.cells.get(DATA_USE, "")) == data_use.NO
    ]:
        raise UserError(
            f"In {path}, {DATA_USE} is no for {some_of(refusers)}. Other commands do not read that file, so run "
            "`rademacher withdraw` for each of them first."
        )
    _mind_corrected_ids(batch, ids.isin(list(matched)), path)
    known = answered(batch.sessions)
    for name, values in _values(_finished(matched, batch, path), batch, path).items():
        column, theirs = known.get(name, FIELD + name), ids.map(values).fillna("").astype(str)
        batch.labels.setdefault(name, table.written[name].replace("_", " "))
        ours = batch.sessions.get(column, theirs)
        if (differs := (ours != "") & (theirs != "") & (ours.map(heading) != theirs.map(heading))).any():
            who = some_of(batch.sessions.loc[differs, "participant"])
            batch.problems.warning(
                path, f"For {who}, {name} is not what the session recorded, which is used."
            )
        batch.sessions = batch.sessions.assign(**{column: ours.where(ours != "", theirs)})
    if len(lacking := batch.sessions[~ids.isin(list(matched)) & ~batch.sessions["status"].isin(NEVER_BEGAN)]):
        who = lacking["participant"].unique()
        batch.problems.warning(path, f"It has no row for {count(len(who), 'participant')}: {some_of(who)}.")


def _mind_corrected_ids(batch: Batch, has_a_row: pd.Series, path: Path) -> None:
    """A table may still have someone under the id that was corrected, which another person may have now."""
    people = batch.sessions["participant"]
    for session, entries in batch.book.items():
        for former in (entry["was"] for entry in entries if entry["kind"] == ID):
            said = f"The id of {people[session]} was {former} before a correction."
            if not has_a_row[session] and has_a_row[people.str.casefold() == former.casefold()].any():
                raise UserError(
                    f"{said} Another person is {former} now, so that row of {path} may be either's. Give "
                    f"{people[session]} a row, if only an empty one."
                )
            batch.problems.warning(
                path, f"{said} This table is joined by the corrected ids: check that it has them."
            )


def _without_source(rows: list[Response], batch: Batch, path: Path) -> list[Response]:
    """The rows without the mark that `pilot --scores` puts on each. It must not be joined to people."""
    if not any(row.cells.get("source") == "simulated" for row in rows):
        return rows
    if not batch.simulated:
        raise UserError(f"{path} holds simulated scores, which are never joined to people's sessions.")
    return [row._replace(cells={k: v for k, v in row.cells.items() if k != "source"}) for row in rows]


def _matched(
    rows: list[Response], ids: Collection[str], batch: Batch, path: Path
) -> dict[str, list[Response]]:
    """Each participant's rows, by folded id. The other rows are reported."""
    withdrawn = set(batch.withdrawals.values())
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
            f"No id in {path} is a participant's. It has {some_of(unmatched[:3])}, where the sessions have ids "
            f"such as {some_of(batch.sessions['participant'].unique()[:3])}. If they are in another column, name "
            "it with --join-id."
        )
    if guessed:
        batch.problems.warning(
            path, f"Spreadsheets change ids that are numbers, so we took {some_of(guessed)}."
        )
    if others := list(dict.fromkeys(unmatched)):
        batch.problems.warning(
            path, f"There is no session for {count(len(others), 'id')} in it: {some_of(others)}."
        )
    return matched


def _finished(matched: dict[str, list[Response]], batch: Batch, path: Path) -> dict[str, list[Response]]:
    """Each participant's rows without the unfinished responses, whose totals may be of some questions only."""
    kept = {who: [row for row in rows if not row.is_unfinished] for who, rows in matched.items()}
    if lost := [matched[who][0].participant for who, rows in kept.items() if not rows]:
        batch.problems.warning(
            path,
            f"Not used: the responses of {some_of(lost)}, which the survey marks as unfinished. To use one, mark it "
            "as finished in a copy of the file.",
        )
    if again := [rows[0].participant for who, rows in kept.items() if 0 < len(rows) < len(matched[who])]:
        batch.problems.note(
            path, f"For {some_of(again)}, a finished response is used, and not an unfinished one."
        )
    return kept


def _values(matched: dict[str, list[Response]], batch: Batch, path: Path) -> dict[str, dict[str, str]]:
    """Each column's value for each participant. Rows that disagree give none."""
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for participant, rows in matched.items():
        conflicts = []
        for name in dict.fromkeys(name for row in rows for name in row.cells):
            given = [row for row in rows if name in row.cells]
            if len({heading(row.cells[name]) for row in given}) == 1:
                values[name][participant] = given[0].cells[name]
            else:
                conflicts.append(
                    f"{name} is " + some_of(f"{row.cells[name][:40]} in {row.where}" for row in given)
                )
        if conflicts:
            others = (
                f" The rows also disagree in {count(len(conflicts) - 3, 'other column')}."
                if conflicts[3:]
                else ""
            )
            batch.problems.warning(
                path,
                f"For {rows[0].participant}, {'; '.join(conflicts[:3])}.{others} None is used: keep one row.",
            )
    return values
