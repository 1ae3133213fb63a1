"""Whether log mean error follows an exponential, a power law, or an exponential that levels off.

Each question is a weighted sum of the log errors at one noise level, which is positive if the answer is yes.
"""

from typing import NamedTuple

import numpy as np

from analysis.statistics.intervals import Floats

FEWEST_FOR_A_SHAPE = 3
FEWEST_FOR_A_LEVEL = 5

# Decay over the whole range of n, and the level as a share of what decays.
_FALLS = np.geomspace(0.1, 40, 48)[:, None, None]
_LEVELS = np.append(0, np.geomspace(1e-4, 3, 47))[None, :, None]


class Levelling(NamedTuple):
    """The fit of error = level + b exp(-decay n)."""

    level: float
    decay: float
    log_errors: Floats
    decaying_share: Floats


def beyond(shape: Floats, *rivals: Floats) -> Floats:
    """Weights for the part of a fall along `shape` that no line through the `rivals` explains."""
    centred = shape - shape.mean()
    unit, others = centred / np.linalg.norm(centred), np.column_stack([np.ones(len(shape)), *rivals])
    return np.asarray(others @ np.linalg.lstsq(others, unit, rcond=None)[0] - unit)


def exponential_beyond_power(n: Floats) -> Floats:
    return beyond(n, np.log1p(n))


def power_beyond_exponential(n: Floats) -> Floats:
    return beyond(np.log1p(n), n)


def power_beyond_levelling(n: Floats, fitted: Levelling) -> Floats:
    """Weights for the residuals of `fitted`. The rivals are the ways in which its parameters can move it."""
    return beyond(np.log1p(n), fitted.decaying_share, n * fitted.decaying_share)


def fit_levelling(n: Floats, log_errors: Floats) -> Levelling:
    """Least squares on the log errors, over a grid of levels and decay constants."""
    decaying = np.exp(-_FALLS * (n - n[0]) / np.ptp(n))
    curves = np.log(_LEVELS + decaying)
    misses = log_errors - curves
    fall, level = np.unravel_index(misses.var(axis=-1).argmin(), misses.shape[:2])
    height, share = misses[fall, level].mean(), _LEVELS[0, level, 0]
    return Levelling(
        float(share * np.exp(height)),
        float(_FALLS[fall, 0, 0] / np.ptp(n)),
        height + curves[fall, level],
        decaying[fall, 0] / (share + decaying[fall, 0]),
    )
