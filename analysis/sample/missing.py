"""Codes that stand for a missing value, such as 999 and -9. One of them in a column would wreck its mean."""

from collections.abc import Iterable, Sequence

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.where import likeness
from analysis.sample.fields import FIELD, answered, as_number
from plumbing.english import count
from plumbing.errors import UserError
from plumbing.headers import heading

_REPEATED_DIGITS = [int(digit * times) for digit in "6789" for times in range(2, 7)]
_USUAL_CODES = {9, 97, 98, 99.9, 99.99, 999.9, 999.99, 9999.9, 997, 998, 9997, 9998, *_REPEATED_DIGITS}
_USUAL_CODES |= {-code for code in (*range(1, 10), *_USUAL_CODES)}
_FAR = 3
"""So many SDs beyond the nearest other value."""


def apply_missing_codes(batch: Batch, codes: Sequence[str | float] | None, used: Iterable[str]) -> None:
    """Empty the cells that hold one of the codes. Raises UserError if a field in use seems to hold another.

    An empty list of codes says that there are none, and None that nobody has said.
    """
    sessions, declared = batch.sessions, {likeness(str(code)) for code in codes or ()}
    for column in (column for column in sessions if declared and column.startswith(FIELD)):
        sessions[column] = sessions[column].mask(sessions[column].map(likeness).isin(declared), "")
    if codes is not None and not codes:
        return
    columns = answered(sessions)
    for name in (name for name in map(heading, used) if name in columns):
        typed = sessions.loc[sessions[columns[name]] != "", columns[name]]
        values = typed.map(as_number).dropna().astype(float)
        codes_in_it = [code for code in values.unique() if code in _USUAL_CODES]
        if 2 * len(values) < len(typed) and values.isin(codes_in_it).all():
            far, others = codes_in_it, "words"
        else:
            far = [code for code in codes_in_it if _lies_far(code, values)]
            rest = values[~values.isin(far)]
            others = f"{rest.min():g} to {rest.max():g}"
        if far:
            code = far[0]
            raise UserError(
                f"For {count((values == code).sum(), 'participant')}, {name} is {code:g}, where the others have "
                f"{others}. If it stands for a missing value, add --missing={code:g}, or missing = [{code:g}] under "
                "[analysis]. If no value does, add --missing none, or missing = []."
            )


def _lies_far(code: float, values: pd.Series) -> bool:
    is_a_code = values.isin(_USUAL_CODES)
    middle = (values[~is_a_code] if not is_a_code.all() else values).median()
    others = values[~(is_a_code & ((values - middle).abs() >= abs(code - middle)))]
    if others.empty or others.min() <= code <= others.max():
        return False
    gap = max(others.min() - code, code - others.max())
    if others.nunique() == 1:  # Beside 1 alone, -1 is the other of two groups.
        return bool(gap > max(abs(middle), 2))
    return bool(code < 0 <= others.min() or gap > max(_FAR * others.std(), abs(code) / 10))
