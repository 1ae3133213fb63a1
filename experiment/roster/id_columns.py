"""Which columns of a lab's own table may hold participants' ids. `--join` and `withdraw` both ask here."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from experiment.roster.identity import canonical
from experiment.roster.surveys import Survey
from plumbing.headers import Header, find_header
from plumbing.tables import Rows, from_text

_PERSON = r"(participant|subject|subj|sub|person|ppt?|vp)s?"
_LABEL = r"(p?id|identifier|code)"
_ID_HEADING = re.compile(
    # A person, as in `subject` and `subject_nr`; or a label, as in `id`, `id_number` and `prolific_pid`.
    rf"(.*[_.-])?{_PERSON}[_.-]*({_LABEL}|number|num|no|nr|name|#)?\.?"
    rf"|(.*[_.-])?{_LABEL}\.?"
    rf"|{_LABEL}[_.-]+(number|num|no|nr|(of_)?{_PERSON})\.?"
)
_PERSON_HEADING = re.compile(rf"(.*[_.-])?{_PERSON}[_.-]*({_LABEL}|number|num|no|nr|#)?\.?")


def is_id_heading(name: str) -> bool:
    """Whether a heading, as `heading` writes it, says that its column holds ids."""
    return bool(_ID_HEADING.fullmatch(name))


def only_id_heading(survey: Survey, names: Sequence[str]) -> str | None:
    """The one heading that names a person or, without any, the one that says id; None if there is no such one."""
    headed = [name for name in names if is_id_heading(name) and not survey.is_own_column(name)]
    found = [name for name in headed if _PERSON_HEADING.fullmatch(name)] or headed
    return found[0] if len(found) == 1 else None


@dataclass(frozen=True)
class IdColumns:
    """A table's header and body, and the columns that may hold ids: the likeliest first."""

    header: Header
    body: list[list[str]]
    columns: list[int]
    headed: list[int]
    """Those of them that are headed as ids. The others merely hold the ids that were sought."""
    matches: Mapping[int, int]
    """How many of those ids each has."""

    def names_a_person(self, column: int) -> bool:
        """Whether its heading says whose id it is, as `subject_nr` does, and `id` does not."""
        return bool(_PERSON_HEADING.fullmatch(self.header.names[column]))


def find_id_columns(survey: Survey, ids: Collection[str]) -> IdColumns | None:
    """The columns that are headed as ids, and those that hold these ids much as a column of ids would.

    The latter do not count beside a column that has some of the ids under a heading that names a person.
    """
    known = set(map(canonical, ids))
    header = survey.header or _header_of(survey.rows, known)
    if header is None:
        return None
    body = [row for _, row in header.body(survey.rows)]
    headed = [
        column for column, name in enumerate(header.names) if is_id_heading(name) or survey.is_counter(name)
    ]
    matches = {}
    for column, name in enumerate(header.names):
        theirs = ids_in(body, column) - {""}
        common = len(known & theirs)
        is_like_ids = _is_like_ids(body, column, known) and not survey.is_own_column(name)
        if column in headed or is_like_ids or (column == 0 and common and not headed):
            matches[column] = common
    if any(matches[column] and _PERSON_HEADING.fullmatch(header.names[column]) for column in headed):
        matches = {column: matches[column] for column in headed}
    columns = sorted(
        matches, key=lambda column: (not matches[column], column not in headed, -matches[column])
    )
    return IdColumns(header, body, columns, headed, matches) if columns else None


def _header_of(rows: Rows, known: set[str]) -> Header | None:
    def is_headed(names: list[str]) -> bool:
        return any(map(is_id_heading, names))

    # A title above the table may be one such word, so a row with several headings is tried first.
    header = find_header(rows, lambda names: is_headed(names) and sum(map(bool, names)) > 1)
    header = header or find_header(rows, is_headed) or find_header(rows, lambda names: any(names[1:]))
    if header and not is_headed(header.names) and known & ids_in([rows[header.number - 1]], 0):
        return None  # The table has no headings: this row is somebody's.
    return header


def _is_like_ids(body: list[list[str]], column: int, known: set[str]) -> bool:
    """Whether the column has at least half of the ids that it could have, and few of them over and over.

    Ratings from 1 to 7 are ids in a study whose people are numbered, but each of them comes many times.
    """
    cells = [cell for row in body if (cell := id_in(row, column))]
    hits = [cell for cell in cells if cell in known]
    different = len(set(hits))
    is_no_accident = different > 1 or not all(map(str.isdecimal, hits))
    return (
        is_no_accident
        and 2 * different >= min(len(known), len(set(cells)))
        and 3 * different >= 2 * len(hits)
    )


def id_in(row: list[str], column: int) -> str:
    """A cell, as ids are compared."""
    return canonical(from_text(row[column])) if len(row) > column else ""


def ids_in(rows: Iterable[list[str]], column: int) -> set[str]:
    """The different cells of a column, as `id_in` gives them."""
    return {id_in(row, column) for row in rows}
