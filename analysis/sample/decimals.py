"""One convention for a column of numbers: where 91,5 is a number, 1.931 is one thousand, nine hundred and more."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from plumbing.errors import UserError
from plumbing.tables import parse_number

_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(\{mark}[0-9]{{3}})+(\{other}[0-9]+)?")
    for mark, other in (".,", ",.")
}
_SPACED = re.compile(r"[+-]?[1-9][0-9]{0,2}([ '’][0-9]{3})+([.,][0-9]+)?")
_DECIMAL = {mark: re.compile(rf"[+-]?[0-9]*\{mark}[0-9]+") for mark in ".,"}
_OTHER = {".": ",", ",": "."}


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in only one way."""
    return {
        mark
        for cell in cells
        for mark, other in _OTHER.items()
        if (_DECIMAL[mark].fullmatch(cell) and not _GROUPED[mark].fullmatch(cell))
        or (_GROUPED[other].fullmatch(cell) and not _is_doubtful(cell))
    }


def without_thousands(name: str, cells: Sequence[str], of_the_file: Collection[str] = ()) -> list[str]:
    """A column's cells without marks for thousands. Raises UserError if such a mark could be a decimal one.

    The column's own numbers decide, or else the decimal marks `of_the_file`.
    """
    cells = [_without_spaces(cell) for cell in cells]
    marks = decimal_marks(cells)
    doubtful = next(filter(_is_doubtful, cells), "")
    if doubtful and not marks:
        marks = set(of_the_file) or {"."}
        (mark, *others) = marks
        largest = max(abs(parse_number(cell)) for cell in cells if _is_doubtful(cell))
        has_far_more = any(cell.isdecimal() and int(cell) > min(10 * largest, 99) for cell in cells)
        # Beside 950, the 1,050 of a file with decimal commas may have been pasted in from elsewhere.
        if not others and (has_far_more if mark in doubtful else not of_the_file):
            marks = set()
    if len(marks) == 1:
        other = _OTHER[marks.pop()]
        return [cell.replace(other, "") if _GROUPED[other].fullmatch(cell) else cell for cell in cells]
    if doubtful:
        raise UserError(
            f"The column {name} has {doubtful}, which may be {re.sub('[.,]', '', doubtful)} or a number with "
            "decimals. Save the column without marks for thousands or, if these are decimals, with four of them."
        )
    return cells


def _without_spaces(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell)
    return re.sub("[ '’]", "", plain) if _SPACED.fullmatch(plain) else cell


def _is_doubtful(cell: str) -> bool:
    """Whether the cell is a number in both conventions, as 1.931 is."""
    return any(_GROUPED[mark].fullmatch(cell) and _DECIMAL[mark].fullmatch(cell) for mark in _OTHER)
