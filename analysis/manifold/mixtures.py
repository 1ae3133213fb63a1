"""Evidence maximization over convex combinations of kernels."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import scipy

from analysis.manifold.kernels import Array, evidence
from stimuli.crosshairs.decks import Labels

TIE = 1e-6
"""Evidences closer than this count as equal. The published ones have three or four decimals."""
STEPS = 6
_CLIMBS = 5


@dataclass(frozen=True)
class Optima:
    evidence: float
    weights: Array
    """One row for each optimal mixture that was found."""
    whole_face: bool
    """Whether every mixture of the kernels that take part is optimal, as far as the lattice shows."""


def maximize(kernels: Array, labels: Labels) -> Optima:
    """The weights w >= 0, sum(w) = 1, that maximize p(y | sum(w_i K_i)).

    The evidence is not concave in w, and has plateaus. So it is evaluated at every mixture in steps of
    1 / STEPS, and climbed from the best of those.
    """

    def of(weights: Array) -> Array:
        return evidence(np.tensordot(weights, kernels, 1), labels)

    picks = combinations_with_replacement(range(len(kernels)), STEPS)
    lattice = np.array([np.bincount(pick, minlength=len(kernels)) for pick in picks]) / STEPS
    values = of(lattice)
    peaks = np.array([_climb(of, start) for start in lattice[np.argsort(-values)[:_CLIMBS]]])
    best = float(max(values.max(), of(peaks).max()))
    optimal = values > best - TIE
    if not optimal.any():
        return Optima(best, np.unique(peaks[of(peaks) > best - TIE].round(3), axis=0), whole_face=False)
    on_face = ~lattice[:, ~lattice[optimal].any(axis=0)].any(axis=1)
    return Optima(best, lattice[optimal], bool(optimal[on_face].all()))


def _climb(of: Callable[[Array], Array], start: Array) -> Array:
    found = scipy.optimize.minimize(
        lambda weights: -np.log(of(weights)),
        start,
        method="SLSQP",
        bounds=[(0, 1)] * len(start),
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        options={"ftol": 1e-12},
    )
    weights: Array = found.x.clip(0) / found.x.clip(0).sum()
    return weights
