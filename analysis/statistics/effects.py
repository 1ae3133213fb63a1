"""An effect with its test, and the correlation within cells that is a covariate's effect."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from analysis.statistics.intervals import ALPHA, NAN, Floats


class Effect(NamedTuple):
    """An estimate with its two-sided t test. Without a test, `df` is NaN."""

    people: int = 0
    estimate: float = NAN
    se: float = NAN
    df: float = NAN
    is_correlation: bool = False
    added_variance: float = 0.0
    """The part of se² that stands in for the spread of a level whose people all scored alike."""

    @property
    def statistic(self) -> float:
        return self.estimate / self.se

    @property
    def p(self) -> float:
        return float(2 * special.stdtr(self.df, -abs(self.statistic)))

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        """The interval that excludes zero just if p < alpha.

        A correlation's lies on Fisher's scale, with the margin at which r would be significant: about z / sqrt(df - 1).
        """
        critical = float(special.stdtrit(self.df, 1 - alpha / 2))
        if not self.is_correlation:
            return self.estimate - critical * self.se, self.estimate + critical * self.se
        centre, margin = math.atanh(self.estimate), math.asinh(critical / math.sqrt(self.df))
        return math.tanh(centre - margin), math.tanh(centre + margin)

    def p_equivalence(self, smallest: float) -> float:
        """The larger p of two one-sided tests that the effect lies within ±smallest (Schuirmann, 1987)."""
        if self.is_correlation:
            t = math.sinh(math.atanh(min(smallest, 0.999)) - abs(math.atanh(self.estimate))) * math.sqrt(
                self.df
            )
        else:
            t = (smallest - abs(self.estimate)) / self.se
        return float(special.stdtr(self.df, -t))


def within_cells(people: pd.DataFrame) -> pd.DataFrame:
    """The people, with `x` and `y` each as its distance from the mean of their `cell`."""
    return people.assign(**(people[["x", "y"]] - people.groupby("cell")[["x", "y"]].transform("mean")))


def correlation_within(people: pd.DataFrame) -> Effect:
    """Pearson's r of `x` and `y`, both centred in each `cell`, on people - cells - 1 degrees of freedom."""
    people = people[people["cell"].duplicated(keep=False)]
    x, y = within_cells(people)[["x", "y"]].to_numpy(float).T
    return correlation_of_centred(x, y, people["cell"].nunique())


def correlation_of_centred(x: Floats, y: Floats, cells: int) -> Effect:
    """`correlation_within`, for values that are centred already."""
    df = len(x) - cells - 1
    if df < 2 or min(x @ x, y @ y) < 1e-18:
        return Effect(len(x), is_correlation=True)
    r = float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1 + 1e-12, 1 - 1e-12))
    return Effect(len(x), r, math.sqrt((1 - r**2) / df), df, is_correlation=True)
