"""Weighted least squares with CR2 standard errors, clustered by person: the test of every effect.

See Bell and McCaffrey (2002), and Pustejovsky and Tipton (2018). It gives what R's estimatr gives for
`lm_robust(score ~ x + cells, weights = weight, clusters = person, se_type = "CR2")`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from analysis.statistics.intervals import Floats

Codes = NDArray[np.int64]
"""For each row, the number of its group: 0, 1, 2 and so on."""
_ZERO = 1e-9


@dataclass(frozen=True)
class Regression:
    """All that follows from the design alone, about the coefficient of x. `fit` then takes any scores."""

    shares: Floats
    """Each row's part in the estimate, which is `shares @ scores`."""
    df: float
    """Satterthwaite's."""
    _people: "_People"
    _design: Floats
    _projection: Floats
    _adjusted_shares: Floats

    @classmethod
    def of(
        cls,
        x: Floats,
        cells: Sequence[Codes],
        person: Codes,
        weights: Floats,
        has_intercept: NDArray[np.bool_],
    ) -> "Regression | None":
        """The model with x, a mean for each group of each of `cells`, and an intercept for some people.

        `has_intercept` is by row. None is returned if the rest of the model leaves nothing of x.
        """
        people = _People(person, weights / weights.mean(), has_intercept)
        root = np.sqrt(people.weights)[:, None]
        others = people.centred(np.hstack([np.eye(codes.max() + 1)[codes] for codes in cells]))
        values, vectors = np.linalg.eigh((root * others).T @ (root * others))
        others = others @ (vectors[:, values > _ZERO] / np.sqrt(values[values > _ZERO]))
        rest = people.centred(x[:, None])[:, 0]
        rest = rest - others @ (others.T @ (people.weights * rest))
        if (spread := people.weights @ rest**2) < _ZERO:
            return None
        # The columns are orthonormal under the weights, so the hat matrix is design @ projection.T.
        design = np.column_stack([others, rest / np.sqrt(spread)])
        projection, shares = people.weights[:, None] * design, people.weights * rest / spread
        adjusted, df = _adjusted(people, design, projection, shares)
        return cls(shares, df, people, design, projection, adjusted)

    def fit(self, scores: Floats) -> tuple[Floats, Floats]:
        """The estimate and its variance, for each column of `scores`, which is rows x studies."""
        residuals = self._people.centred(scores) - self._design @ (self._projection.T @ scores)
        of_each_person = self._people.sums(self._adjusted_shares[:, None] * residuals)
        return self.shares @ scores, (of_each_person**2).sum(axis=0)


class _People:
    """Whose each row is. People's intercepts are taken out by centring, so they need no columns."""

    def __init__(self, person: Codes, weights: Floats, has_intercept: NDArray[np.bool_]) -> None:
        self.person, self.weights = person, weights
        self._rows = scipy.sparse.csr_array((np.ones(len(person)), (person, np.arange(len(person)))))
        self.parts = np.where(has_intercept, weights / np.bincount(person, weights)[person], 0.0)
        """Each row's part in its person's intercept."""

    def sums(self, columns: Floats) -> Floats:
        return np.asarray(self._rows @ columns)

    def centred(self, columns: Floats) -> Floats:
        return np.asarray(columns - self.sums(self.parts[:, None] * columns)[self.person])

    def by_size(self) -> list[Codes]:
        """For each number of rows that somebody has, those people's rows, as people x rows."""
        order, sizes = np.argsort(self.person, kind="stable"), np.bincount(self.person)
        return [order[sizes[self.person[order]] == size].reshape(-1, size) for size in np.unique(sizes)]


def _adjusted(people: _People, design: Floats, projection: Floats, shares: Floats) -> tuple[Floats, float]:
    """Each row's share times its person's CR2 matrix, and the degrees of freedom.

    That matrix is the inverse square root of the person's block of (I - H)(I - H)'. Neither H nor any other matrix
    of people by people is formed, so the time grows only in step with the rows.
    """
    spread = projection.T @ projection
    adjusted, uncentred = np.empty_like(shares), np.empty_like(shares)
    for rows in people.by_size():
        centring = np.eye(rows.shape[1]) - people.parts[rows][:, None, :]
        own = design[rows]
        crossed = centring @ projection[rows] @ own.swapaxes(1, 2)
        block = centring @ centring.swapaxes(1, 2) - crossed - crossed.swapaxes(1, 2)
        values, vectors = np.linalg.eigh(block + own @ spread @ own.swapaxes(1, 2))
        scale = np.where(values > _ZERO, 1 / np.sqrt(np.maximum(values, _ZERO)), 0.0)
        adjusted[rows] = np.einsum("pij,pj,pkj,pk->pi", vectors, scale, vectors, shares[rows])
        uncentred[rows] = np.einsum("pij,pi->pj", centring, adjusted[rows])

    # The df is trace(P)² / trace(P P), where P = diag(diagonal) + sides @ middle @ sides.T.
    diagonal = people.sums(uncentred**2)
    sides = np.hstack([people.sums(uncentred[:, None] * projection), people.sums(adjusted[:, None] * design)])
    one = np.eye(len(spread))
    middle = np.block([[0 * one, -one], [-one, spread]])
    low_rank, square = ((sides @ middle) * sides).sum(axis=1), middle @ (sides.T @ sides)
    squares = diagonal @ diagonal + 2 * diagonal @ low_rank + (square * square.T).sum()
    trace = diagonal.sum() + low_rank.sum()
    return adjusted, float(trace**2 / squares) if trace > _ZERO * (shares @ shares) else float("nan")
