"""A model's distance from people, its interval over people, and the test of whether two models differ in it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.statistics.intervals import ALPHA, NAN
from analysis.zhu2009.models.monte_carlo import Scores


class Predicted(NamedTuple):
    """One cell's people, and what a model predicts for each of them.

    The prediction is one number for all, unless each person's comes from a fit that left them out.
    """

    people: Scores
    model: Scores
    se: float
    """The Monte Carlo error of the prediction."""
    span: float
    """The range of the score: 2 for a fit, and 1 for an error."""
    shared: int = 1
    """The most cells that one of its people is in. Variances are taken so many times, which no correlation exceeds."""

    @property
    def gap(self) -> float:
        return float((self.model - self.people).mean())

    @property
    def losses(self) -> Scores:
        """Each person's squared miss, less the cell's variance. For one prediction their mean is gap²."""
        return np.asarray(np.square(self.model - self.people) - self.people.var())

    @property
    def variance_of_mean(self) -> float:
        """Of people's mean. A deviation of a quarter of the span is added, as scores can pile up on one value."""
        m = len(self.people)
        return (
            self.shared * float(m * self.people.var() + (self.span / 4) ** 2) / (m * (m - 1))
            if m > 1
            else NAN
        )


class Distance(NamedTuple):
    distance: float
    low: float
    high: float
    bias: float
    cells: int


def distance(cells: Sequence[Predicted]) -> Distance:
    """The root mean square of the gaps between the model's and people's means, with a 95% interval.

    Error along the gaps moves the distance either way, and gives a t interval. Error across them only adds to
    it, so that part is taken off the lower limit.
    """
    if not cells:
        return Distance(NAN, NAN, NAN, NAN, 0)
    found = math.sqrt(max(0.0, float(np.mean([cell.losses.mean() for cell in cells]))))
    gaps = np.array([cell.gap for cell in cells])
    variances = np.array([cell.variance_of_mean + cell.se**2 for cell in cells]) / len(cells)
    along = variances * (gaps**2 + 1e-12) / (gaps**2 + 1e-12).sum()
    margin = special.stdtrit(_df(along, cells), 1 - ALPHA / 2) * math.sqrt(along.sum())
    low = np.sqrt(np.maximum(0, np.maximum(0, found - margin) ** 2 - abs((variances - along).sum())))
    return Distance(
        found, float(low), float(np.minimum(found + margin, cells[0].span)), float(gaps.mean()), len(cells)
    )


def p_equally_far(first: Sequence[Predicted], second: Sequence[Predicted]) -> float:
    """Two-sided, that two models are equally far from people.

    The difference of their squared distances is a mean over people in each cell, so it has a Welch-type t test.
    """
    difference, variances = 0.0, []
    for a, b in zip(first, second, strict=True):
        if (m := len(a.people)) < 2:
            return NAN
        each = a.losses - b.losses
        difference += each.mean()
        over_people = max(a.shared * each.var(ddof=1) / m, 4 * (a.gap - b.gap) ** 2 * a.variance_of_mean)
        variances.append(over_people + 4 * ((a.gap * a.se) ** 2 + (b.gap * b.se) ** 2) + 1e-24)
    t = difference / math.sqrt(sum(variances))
    return float(2 * special.stdtr(_df(np.array(variances), first), -abs(t)))


def _df(variances: Scores, cells: Sequence[Predicted]) -> float:
    """Satterthwaite's, for a sum with one variance from each cell."""
    return float(
        variances.sum() ** 2 / (variances**2 / [max(len(cell.people) - 1, 1) for cell in cells]).sum()
    )
