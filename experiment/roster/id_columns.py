"""Which columns of a lab's own table may hold participants' ids. `--join` and `withdraw` both ask here."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from experiment.roster.marks import folded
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
_WHOLE_NUMBER = re.compile(r"0*([0-9]+?)([.,]0+)?")


def is_id_heading(name: str) -> bool:
    """Whether a heading, as `heading` writes it, says that its column holds ids."""
    return bool(_ID_HEADING.fullmatch(name))


def as_a_spreadsheet_leaves_it(participant: str) -> str:
    """A folded id without what a spreadsheet takes from a number or adds to it: 007 and 7.0 are both 7."""
    number = _WHOLE_NUMBER.fullmatch(participant)
    return number[1] if number else participant


@dataclass(frozen=True)
class IdColumns:
    """A table's header, and the columns that may hold ids: the one with the most known ids first."""

    header: Header
    columns: list[int]


def find_id_columns(rows: Rows, ids: Collection[str]) -> IdColumns | None:
    """The columns that are headed as ids or, if there is none, the first column if it has some of these ids."""
    known = {as_a_spreadsheet_leaves_it(folded(each)) for each in ids}

    def matches(column: int) -> int:
        return len(known & ids_in(rows, column))

    def headed(names: list[str]) -> list[int]:
        return [column for column, name in enumerate(names) if is_id_heading(name)]

    # A title above the table may be one such word, so a row with several headings is tried first.
    header = find_header(rows, lambda names: headed(names) and sum(map(bool, names)) > 1) or find_header(
        rows, headed
    )
    if header:
        return IdColumns(header, sorted(headed(header.names), key=matches, reverse=True))
    header = find_header(rows, lambda names: any(names[1:]))
    if header and matches(0) and not known & ids_in([rows[header.number - 1]], 0):
        return IdColumns(header, [0])
    return None


def ids_in(rows: Iterable[list[str]], column: int) -> set[str]:
    """A column's cells, as ids are compared where a spreadsheet may have changed them."""
    return {as_a_spreadsheet_leaves_it(folded(from_text(row[column]))) for row in rows if len(row) > column}
