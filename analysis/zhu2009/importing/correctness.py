"""A column that says whether each answer was right: with the response it gives the label, and the reverse."""

import re

from analysis.reading.options import option
from analysis.reading.session_data import Table
from analysis.reading.where import NOTHING, value_key
from analysis.zhu2009.importing.codes import unwrapped
from plumbing.errors import UserError

CORRECT = "correct"
USUAL_HEADING = re.compile(
    r"(.+[._])?(is_?|was_?)?(corr|correct|correctness|acc|accuracy|accurate|hit|right|ok|score|success)(\[\w+\])?"
)
"""What runners and people call such a column."""

_IS_RIGHT: dict[str | float, bool] = {
    **dict.fromkeys((1.0, "true", "t", "yes", "y", "correct", "right"), True),
    **dict.fromkeys((0.0, "false", "f", "no", "n", "incorrect", "wrong", "error"), False),
}
_UNMISTAKABLE = {"correct", "incorrect", "wrong", "error"}
_OTHER = {"A": "B", "B": "A"}


def is_correct_code(theirs: str) -> bool:
    """Whether a --code is for this column, as correct:2=0 is. No other code applies to it."""
    return theirs.casefold().startswith(f"{CORRECT}:")


def meaning(cell: str) -> bool | None:
    """True for a right answer and False for a wrong one, in any usual spelling; None for anything else."""
    return _IS_RIGHT.get(value_key(cell))


def fill_in(table: Table, number: int, cells: dict[str, str], lacking: str | None) -> None:
    """Puts the label or the response, whichever the table lacks, into a row's decoded cells.

    It stays empty if the row does not tell. If the table lacks neither, a disagreement raises UserError.
    """
    known = cells["label" if lacking == "response" else "response"]
    if known not in _OTHER:
        if lacking:
            cells[lacking] = known  # If it is a key without a code, scoring then asks for that code.
        return
    if (is_right := _is_right(table, number, cells[CORRECT])) is None:
        return
    implied = known if is_right else _OTHER[known]
    if lacking:
        cells[lacking] = implied
    elif cells["label"] in _OTHER and cells["label"] != implied:
        raise UserError(
            f"{table.where(number)}: the column of --column correct disagrees with the label and the response. Check "
            "the codes or, if the column called label means something else, add --ignore label."
        )


def is_such_a_column(name: str, cells: set[str]) -> bool:
    """Whether a column with this heading and these values seems to say which answers were right."""
    values = {unwrapped(cell).casefold() for cell in cells} - NOTHING
    if not values or any(meaning(value) is None for value in values):
        return False
    return bool(USUAL_HEADING.fullmatch(name) or values & _UNMISTAKABLE)


def _is_right(table: Table, number: int, cell: str) -> bool | None:
    text = unwrapped(cell)
    for theirs, ours in table.column_map.codes.items():
        if is_correct_code(theirs) and value_key(theirs.partition(":")[2]) == value_key(text):
            table.effects.met.add(option("code", theirs, ours))
            return meaning(ours)
    if text.casefold() in NOTHING:
        return None
    if (is_right := meaning(text)) is None:
        raise UserError(
            f"{table.where(number)}: the column of --column correct holds {cell!r}, not 1 or 0, nor true or false. "
            f"Say what that means, as in {option('code', f'{CORRECT}:{text}', '0')}. If the column holds the "
            "right key, name it with --column label=HEADING."
        )
    return is_right
