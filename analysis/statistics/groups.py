"""The one comparison of groups of people, for arms and for the groups of a participant field.

It takes scores with a row for each person and cell, and the columns `session`, `score` and `step`. A step is the
least by which one person can stand out: where all of a group score alike by luck, its variance is taken as if one did.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from analysis.statistics.intervals import Floats, t_interval
from analysis.statistics.significance import Welch, contrast, holm, welch

_MEAN = ["m", "mean", "ci_low", "ci_high"]
_PAIR = ["first", "second", "m_first", "m_second"]


def interval_of_mean(cell: pd.DataFrame) -> tuple[float, float]:
    """The t interval for the mean score."""
    return t_interval(cell["score"])


@dataclass(frozen=True)
class GroupComparison:
    """Which columns of the scores say what. Each table has those of `cell` first, and those of `apart` last."""

    group: str
    """The column whose values are compared."""
    cell: Sequence[str]
    """The columns that name a cell, within which groups are compared. `measure` is the last."""
    apart: Sequence[str]
    """The further columns in which the rows of one cell agree."""
    family: Sequence[str]
    """Those of `apart` that mark a family of tests, for Holm's adjustment."""

    def means(
        self, scores: pd.DataFrame, interval: Callable[[pd.DataFrame], tuple[float, float]]
    ) -> pd.DataFrame:
        """Each group's mean in each cell, with the 95% interval that `interval` gives for its rows."""
        rows = []
        for about, own in grouped(scores, [*self.cell, *self.apart, self.group]):
            low, high = interval(own)
            rows.append(about | {"m": len(own), "mean": own["score"].mean(), "ci_low": low, "ci_high": high})
        return pd.DataFrame(rows, columns=[*self.cell, self.group, *_MEAN, *self.apart])

    def in_each_cell(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Welch's test of first minus second, for each pair of groups in each cell."""
        rows = []
        for about, cell in grouped(scores, [*self.cell, *self.apart]):
            for (first, a), (second, b) in combinations(cell.groupby(self.group), 2):
                test = welch(a["score"], b["score"], least_variances=[_least_variance(a), _least_variance(b)])
                pair = {"first": first, "second": second, "m_first": len(a), "m_second": len(b)}
                rows.append(about | pair | test._asdict())
        return with_holm(
            pd.DataFrame(rows, columns=[*self.cell, *_PAIR, *Welch._fields, *self.apart]), self.family
        )

    def over_all_cells(self, scores: pd.DataFrame) -> pd.DataFrame:
        """For each measure and pair of groups, the mean difference over the cells where both have two people."""
        rows = []
        for about, own in grouped(scores, ["measure", *self.family]):
            groups = {
                name: {key: cell for key, cell in people.groupby([*self.cell, *self.apart]) if len(cell) > 1}
                for name, people in own.groupby(self.group)
            }
            for first, second in combinations(groups, 2):
                if shared := [key for key in groups[first] if key in groups[second]]:
                    a = [groups[first][key] for key in shared]
                    b = [groups[second][key] for key in shared]
                    pair = {"first": first, "second": second, "m_first": _people(a), "m_second": _people(b)}
                    rows.append(about | pair | {"cells": len(shared)} | _mean_difference(a, b)._asdict())
        columns = ["measure", *_PAIR, "cells", *Welch._fields, *self.family]
        return with_holm(pd.DataFrame(rows, columns=columns), self.family)


def grouped(table: pd.DataFrame, columns: Sequence[str]) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Each set of rows that agree in these columns, with their values by name."""
    for key, rows in table.groupby(list(columns)):
        yield dict(zip(columns, key, strict=True)), rows


def with_holm(tests: pd.DataFrame, family: Sequence[str]) -> pd.DataFrame:
    """The table with a column `p_holm` after `p`, adjusted over the rows that agree in `family`."""
    adjusted = tests.copy()
    adjusted.insert(list(tests).index("p") + 1, "p_holm", tests.groupby(list(family))["p"].transform(holm))
    return adjusted


def _mean_difference(first: Sequence[pd.DataFrame], second: Sequence[pd.DataFrame]) -> Welch:
    cells = [*first, *second]
    test = contrast(
        [sign / len(first) for sign in (1, -1) for _ in first],
        [cell["score"].to_numpy(float) for cell in cells],
        [_least_variance(cell) for cell in cells],
        [cell["session"].tolist() for cell in cells],
    )
    return test.of_one_study()


def least_variance(scores: Floats, step: float) -> Floats:
    """Zero where the scores vary along the last axis, and otherwise the variance if one differed by the step."""
    return np.where(np.ptp(scores, axis=-1) < 1e-9, step**2 / scores.shape[-1], 0.0)


def _least_variance(cell: pd.DataFrame) -> float:
    return float(least_variance(cell["score"].to_numpy(float), cell["step"].min()))


def _people(cells: Sequence[pd.DataFrame]) -> int:
    return int(pd.concat(cells)["session"].nunique())
