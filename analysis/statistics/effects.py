"""One test for each factor of a study, over all of its cells.

An effect is a weighted sum of the cells' means. The weights follow from the design alone: each comparison counts by
its precision, which is taken from how many people and how many answers it rests on, and never from the scores.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from analysis.statistics.groups import least_variance
from analysis.statistics.intervals import ALPHA, NAN, Floats
from analysis.statistics.significance import contrast

FEWEST_IN_A_CELL = 2
"""One person gives no variance, so their cell cannot be used."""


class Effect(NamedTuple):
    """An estimate with its two-sided t test. Without a test, `df` is NaN."""

    people: int = 0
    estimate: float = NAN
    se: float = NAN
    df: float = NAN
    is_correlation: bool = False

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


class Comparison(NamedTuple):
    """A weighted sum of cells' means, at one level of each factor that is left."""

    levels: dict[str, Any]
    weights: Floats


@dataclass(frozen=True)
class Weights:
    """A study's cells, from which effects are built step by step. Each step takes one factor away."""

    comparisons: Sequence[Comparison]
    variances: Floats
    """Of each cell's mean, by the design, in any unit."""

    @classmethod
    def of(cls, cells: pd.DataFrame, factors: Sequence[str]) -> "Weights":
        """`cells` has a row for each cell, with its factors, its people `m`, and one person's `information`."""
        rows = cells[list(factors)].to_dict("records")
        comparisons = [Comparison(levels, own) for levels, own in zip(rows, np.eye(len(cells)), strict=True)]
        return cls(comparisons, 1 / (cells["m"] * cells["information"]).to_numpy(float))

    def levels(self, factor: str) -> list[Any]:
        return sorted({each.levels[factor] for each in self.comparisons})

    def mean_over(self, factor: str) -> "Weights":
        """The mean over this factor's levels."""
        return self._along(factor, lambda own: self._mean(own.values()))

    def difference(self, factor: str, first: Hashable, second: Hashable) -> "Weights":
        """One level minus another, wherever both were run."""
        return self._along(
            factor, lambda own: own[first] - own[second] if first in own and second in own else None
        )

    def slope(self, factor: str) -> "Weights":
        """The weighted least-squares change for each doubling of this factor, wherever it has two levels."""

        def of(own: dict[Any, Floats]) -> Floats | None:
            if len(own) < 2:
                return None
            x, precisions = np.log2(list(own)), self._precisions(own.values())
            dx = x - np.average(x, weights=precisions)
            return np.asarray(precisions * dx / (precisions @ dx**2) @ list(own.values()))

        return self._along(factor, of)

    def overall(self) -> Floats | None:
        """Each cell's weight in the mean of all that is left; None if nothing is."""
        return self._mean(each.weights for each in self.comparisons) if self.comparisons else None

    def variance(self) -> float:
        """That of `overall` by the design, in the unit of `variances`."""
        return float(1 / self._precisions([self._mean(each.weights for each in self.comparisons)])[0])

    def _along(self, factor: str, combine: Callable[[dict[Any, Floats]], Floats | None]) -> "Weights":
        strata: dict[tuple[tuple[str, Any], ...], dict[Any, Floats]] = defaultdict(dict)
        for levels, weights in self.comparisons:
            strata[tuple(pair for pair in levels.items() if pair[0] != factor)][levels[factor]] = weights
        combined = ((dict(others), combine(own)) for others, own in strata.items())
        return Weights(
            [Comparison(levels, each) for levels, each in combined if each is not None], self.variances
        )

    def _precisions(self, sums: Iterable[Floats]) -> Floats:
        return np.asarray(1 / (np.square(list(sums)) @ self.variances))

    def _mean(self, sums: Iterable[Floats]) -> Floats:
        every = list(sums)
        return np.asarray(np.average(every, axis=0, weights=self._precisions(every)))


@dataclass(frozen=True)
class Cells:
    """People's scores by cell, with the weights from which their effects are built."""

    rows: Sequence[pd.DataFrame]
    weights: Weights

    @classmethod
    def of(cls, scores: pd.DataFrame, factors: Sequence[str]) -> "Cells":
        """`scores` has a row for each person and cell, with `session`, `score`, `step` and `information`."""
        rows = [own for _, own in scores.groupby(list(factors)) if len(own) >= FEWEST_IN_A_CELL]
        about = [
            {name: own[name].iloc[0] for name in factors}
            | {"m": len(own), "information": own["information"].mean()}
            for own in rows
        ]
        return cls(rows, Weights.of(pd.DataFrame(about, columns=[*factors, "m", "information"]), factors))

    def test(self, weights: Floats | None) -> Effect:
        """The effect with these weights: Welch's test, paired wherever people are in several cells."""
        if weights is None:
            return Effect()
        return self.test_each(weights, [own["score"].to_numpy(float)[None, :] for own in self.rows])[0]

    def test_each(self, weights: Floats, samples: Sequence[Floats]) -> list[Effect]:
        """`test` for many studies of this design. Each cell's sample is studies x people."""
        used = [cell for cell, weight in enumerate(weights) if abs(weight) > 1e-12]
        ids = [self.rows[cell]["session"].tolist() for cell in used]
        least = [least_variance(samples[cell], self.rows[cell]["step"].min()) for cell in used]
        found = contrast(list(weights[used]), [samples[cell] for cell in used], least, ids)
        errors = (found.ci_high - found.estimate) / special.stdtrit(found.df, 1 - ALPHA / 2)
        people, every = len(set().union(*ids)), np.column_stack([found.estimate, errors, found.df]).tolist()
        return [Effect(people, estimate, se, df) for estimate, se, df in every]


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
