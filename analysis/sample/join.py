"""`--join FILE`: a lab's own table of participants, whose columns become participant fields."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.where import likeness
from analysis.sample.fields import FIELD, answered
from analysis.sample.join_table import JoinTable, Response
from experiment.log import data_use
from experiment.roster.corrections import ID
from experiment.roster.file_entries import ANSWER, FileEntry
from experiment.roster.identity import canonical
from plumbing.english import count, some_of
from plumbing.errors import UserError

JOINED = "Joined by its column"
"""How the note begins that says which column gave the ids."""


def refusals_in(table: JoinTable, ids: Collection[str]) -> Iterator[FileEntry]:
    """An entry for each participant whose row has anything but a plain yes or a blank on the use of their data."""
    known = set(map(canonical, ids))
    for row in table.responses:
        if row.data_use in (data_use.NO, data_use.UNCLEAR) and canonical(row.participant) in known:
            cure = "Other commands may not read this file, so run `rademacher withdraw` for them."
            if row.data_use == data_use.UNCLEAR:
                cure = "If they agreed, write yes there, in English. If they did not, withdraw them."
            said = "a no" if row.data_use == data_use.NO else "no plain yes"
            table.problems.warning(
                table.path,
                f"Its {row.where} has {said} to the use of their data, so that person is left out. {cure}",
            )
            yield FileEntry(ANSWER, "", row.participant, data_use=row.data_use)


def join(batch: Batch, table: JoinTable) -> None:
    """Add the table's named columns to the batch's sessions, and report each id that only one side has."""
    path, rows, ids = table.path, table.responses, batch.sessions["participant"].map(canonical)
    if any(row.is_simulated for row in rows) and not batch.simulated:
        raise UserError(f"{path} holds simulated scores, which are never joined to people's sessions.")
    if not rows:
        raise UserError(
            f"{path} has nothing to join. It needs a column headed participant, with ids such as "
            f"{batch.sessions['participant'].iloc[0]}, and a heading over each other column. If the ids are under "
            "another heading, name it with --join-id."
        )
    matched = _matched([row for row in rows if row.data_use != data_use.NO], set(ids), batch, path)
    carried = (
        f"It gives {some_of(table.written.values())}." if table.written else "None of its columns was named."
    )
    batch.problems.note(
        path,
        f"{JOINED} {some_of(dict.fromkeys(table.id_headings))}, which has the ids of {len(matched):,} of the "
        f"{count(ids.nunique(), 'participant')}. {carried}",
    )
    matched |= {who: [] for who in ids[ids.index.isin(batch.left_out)]}  # Nothing is carried of the unusable.
    _mind_corrected_ids(batch, ids.isin(list(matched)), path)
    known = answered(batch.sessions)
    for name, values in _values(_finished(matched, batch, path), batch, path).items():
        column, theirs = known.get(name, FIELD + name), ids.map(values).fillna("").astype(str)
        batch.labels.setdefault(name, table.written[name].replace("_", " "))
        ours = batch.sessions.get(column, theirs)
        if (differs := (ours != "") & (theirs != "") & (ours.map(likeness) != theirs.map(likeness))).any():
            who = some_of(batch.sessions.loc[differs, "participant"])
            batch.problems.warning(
                path, f"For {who}, {name} is not what the session recorded, which is used."
            )
        batch.sessions = batch.sessions.assign(**{column: ours.where(ours != "", theirs)})
    if len(lacking := batch.sessions[~ids.isin(list(matched)) & batch.sessions["began"]]):
        who = lacking["participant"].unique()
        batch.problems.warning(path, f"It has no row for {count(len(who), 'participant')}: {some_of(who)}.")


def _mind_corrected_ids(batch: Batch, has_a_row: pd.Series, path: Path) -> None:
    """A table may still have someone under the id that was corrected, which another person may have now."""
    people = batch.sessions["participant"]
    for session, entries in batch.book.items():
        for former in (entry["was"] for entry in entries if entry["kind"] == ID):
            said = f"The id of {people[session]} was {former} before a correction."
            if not has_a_row[session] and has_a_row[people.map(canonical) == canonical(former)].any():
                raise UserError(
                    f"{said} Another person is {former} now, so that row of {path} may be either's. Give "
                    f"{people[session]} a row, if only an empty one."
                )
            batch.problems.warning(
                path, f"{said} This table is joined by the corrected ids: check that it has them."
            )


def _matched(
    rows: list[Response], ids: Collection[str], batch: Batch, path: Path
) -> dict[str, list[Response]]:
    """Each participant's rows, by canonical id. The other rows are reported."""
    matched, unmatched = defaultdict(list), []
    for row in rows:
        if canonical(row.participant) in ids:
            matched[canonical(row.participant)].append(row)
        elif row.participant or row.cells:
            unmatched.append(row)
    if not matched:
        raise UserError(
            f"No id in {path} is a participant's. It has {some_of(row.participant for row in unmatched[:3])}, "
            f"where the sessions have ids such as {some_of(batch.sessions['participant'].unique()[:3])}. "
            "If they are in another column, name it with --join-id."
        )
    if unmatched:
        # Someone who withdrew may be among them, and their id must not come back into the results.
        places = (
            row.where if batch.withdrawn else row.participant or f"{row.where}, which has none"
            for row in unmatched
        )
        others = list(dict.fromkeys(places))
        cure = " Delete the row of anyone who withdrew." if batch.withdrawn else ""
        batch.problems.warning(
            path, f"There is no session for {count(len(others), 'id')} in it: {some_of(others)}.{cure}"
        )
    return matched


def _finished(matched: dict[str, list[Response]], batch: Batch, path: Path) -> dict[str, list[Response]]:
    """Each participant's rows without the unfinished responses, whose totals may be of some questions only."""
    kept = {who: [row for row in rows if not row.is_unfinished] for who, rows in matched.items()}
    if lost := [matched[who][0].participant for who, rows in kept.items() if matched[who] and not rows]:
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
            if len({likeness(row.cells[name]) for row in given}) == 1:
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
