"""Reliability, the correction for it, and shrinkage, on arrays. Too few values give NaN, never an error."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from analysis.statistics.intervals import ALPHA, NAN, Floats

FEWEST = 4
"""People, for a reliability or a shrunken score."""

_NO_SPREAD = 1e-12
_SPREADS = (np.arange(200) + 0.5)[:, None] / 400
"""The SDs between people that a share from 0 to 1 can have."""


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float = NAN
    low: float = NAN
    high: float = NAN


def cronbach_alpha(scores: Floats) -> Estimate:
    """The reliability of a person's mean over k blocks, from people x blocks (Cronbach, 1951).

    alpha = k / (k - 1) x (1 - the sum of the blocks' variances / the variance of their sum). Feldt's (1965) interval
    assumes normal scores, and is too narrow for skewed ones. So each limit is the outer of his and the jackknife's
    on log(1 - alpha).
    """
    m, k = scores.shape
    if m < FEWEST or k < 2 or scores.sum(axis=1).var() < _NO_SPREAD:
        return Estimate()
    both = np.column_stack([scores, scores.sum(axis=1)])
    deviations = both - both.mean(axis=0)
    squares = (deviations**2).sum(axis=0)
    # Everybody's sums of squares first, then those without each person.
    each = np.vstack([squares, squares - deviations**2 * m / (m - 1)])
    error = (k * each[:, :-1].sum(axis=1) / np.maximum(each[:, -1], _NO_SPREAD) - 1) / (k - 1)
    feldt = error[0] * special.fdtri(m - 1, (m - 1) * (k - 1), [1 - ALPHA / 2, ALPHA / 2])
    spread = np.log(np.clip(error[1:], 1e-3, 1e3)).std() * math.sqrt(m - 1)
    factor = math.exp(special.stdtrit(m - 1, 1 - ALPHA / 2) * spread)
    most, least = max(feldt[0], error[0] * factor), min(feldt[1], error[0] / factor)
    return Estimate(float(1 - error[0]), float(1 - most), float(1 - least))


def lengthened(reliability: float, times: float) -> float:
    """The reliability with so many times the blocks (Spearman, 1910; Brown, 1910). One under zero counts as zero."""
    known = float(np.maximum(reliability, 0))
    return times * known / (1 + (times - 1) * known)


def blocks_needed(one_block: float, wanted: float) -> float:
    """The fewest blocks whose mean has the wanted reliability; NaN if no number would."""
    if not one_block > 0:
        return NAN
    return max(1, math.ceil(wanted * (1 - one_block) / (one_block * (1 - wanted)) - 1e-9))


def corrected(r: Estimate, reliability: Estimate) -> Estimate:
    """What the correlation would be with a perfectly reliable score: r / sqrt(reliability), within ±1.

    The interval is for a ratio, from the intervals of its two parts (Donner & Zou, 2012). If the reliability may
    be zero, any limit that lies across zero from r, or away from it, is ±1.
    """
    if not reliability.value > 0 or math.isnan(r.value):
        return Estimate()
    root, least, most = (math.sqrt(max(each, 0)) for each in reliability)

    def lower(top: float, low: float) -> float:
        other = most if low > 0 else least
        if other == 0:
            return -1.0
        # The ratio at which top - ratio x root has a lower limit of zero.
        a, c = other * (2 * root - other), low * (2 * top - low)
        rise = math.sqrt(max(0, (top * root) ** 2 - a * c))
        return c / (top * root + rise) if top * root + rise > _NO_SPREAD else (top * root - rise) / a

    limits = (r.value / root, lower(r.value, r.low), -lower(-r.value, -r.high))
    return Estimate(*np.clip(limits, -1, 1).tolist())


def shrunken(means: Floats, errors: ArrayLike, df: float) -> tuple[Floats, Floats, Floats]:
    """Each person's true share, drawn towards the others', and the limits of its 95% interval.

    `errors` are the variances of the means, known with `df` degrees of freedom. True shares are taken to be normal.
    Their mean and variance are unknown, and are averaged over with flat priors to allow for small groups.
    """
    if len(means) < FEWEST:
        return np.full_like(means, NAN), np.full_like(means, NAN), np.full_like(means, NAN)
    weights = 1 / (np.asarray(errors) + _SPREADS**2) * np.ones_like(means)
    total = weights.sum(axis=1, keepdims=True)
    centre = (weights * means).sum(axis=1, keepdims=True) / total
    fit = (np.log(weights) - weights * (means - centre) ** 2).sum(axis=1, keepdims=True) - np.log(total)
    chances, pull = special.softmax(fit / 2 + np.log(_SPREADS), axis=0), np.asarray(errors) * weights
    given = means + pull * (centre - means)
    value = (chances * given).sum(axis=0)
    variance = (chances * (np.asarray(errors) * (1 - pull) + pull**2 / total + (given - value) ** 2)).sum(
        axis=0
    )
    margin = special.stdtrit(df, 1 - ALPHA / 2) * np.sqrt(variance)
    return value, np.clip(value - margin, 0, 1), np.clip(value + margin, 0, 1)
