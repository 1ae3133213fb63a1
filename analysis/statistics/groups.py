"""Helpers for tables whose rows fall into groups."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from analysis.statistics.significance import holm


def grouped(table: pd.DataFrame, columns: Sequence[str]) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Each set of rows that agree in these columns, with their values by name."""
    for key, rows in table.groupby(list(columns)):
        yield dict(zip(columns, key, strict=True)), rows


def with_holm(tests: pd.DataFrame, family: Sequence[str]) -> pd.DataFrame:
    """The table with a column `p_holm` after `p`, adjusted over the rows that agree in `family`."""
    adjusted = tests.copy()
    adjusted.insert(list(tests).index("p") + 1, "p_holm", tests.groupby(list(family))["p"].transform(holm))
    return adjusted
