"""One decimal convention for a whole file: where 91,5 is a number, 1.931 is one thousand, nine hundred and more."""

import re
from collections.abc import Iterable

_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(\{mark}[0-9]{{3}})+(\{other}[0-9]+)?")
    for mark, other in (".,", ",.")
}
_DECIMAL = {mark: re.compile(rf"[+-]?[0-9]*\{mark}[0-9]+") for mark in ".,"}
_OTHER = {".": ",", ",": "."}


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of those cells that can be read in only one way."""
    return {
        mark
        for cell in cells
        for mark, other in _OTHER.items()
        if (_DECIMAL[mark].fullmatch(cell) and not _GROUPED[mark].fullmatch(cell))
        or (mark in cell and _GROUPED[other].fullmatch(cell))
    }


def without_thousands(cell: str, decimal_mark: str) -> str:
    """The cell without its marks for thousands, if it is a number that has them."""
    other = _OTHER[decimal_mark]
    return cell.replace(other, "") if _GROUPED[other].fullmatch(cell) else cell


def could_be_thousands(cell: str) -> bool:
    """Whether the cell is a number in both conventions, as 1.931 is."""
    return any(_GROUPED[mark].fullmatch(cell) and _DECIMAL[mark].fullmatch(cell) for mark in _OTHER)
