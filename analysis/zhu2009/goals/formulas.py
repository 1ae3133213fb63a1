"""Interval width and power for m people in a cell, for the interval and the tests that the report gives."""

import math
from bisect import bisect_left
from functools import lru_cache

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import special

from analysis.statistics.intervals import SEED
from analysis.zhu2009.goals.expected import Expected
from analysis.zhu2009.theory import MAX_FIT, chance_floor, fit_interval, p_guessing, theorem1_epsilon

_QUANTILES = (np.arange(200) + 0.5) / 200


def width(mean: float, sd: float, n: int, m: int) -> float:
    """The width of the report's 95% interval, from end to end. With no mean, the widest that any would give."""
    means = np.linspace(chance_floor(n), MAX_FIT, 21) if math.isnan(mean) else mean
    low, high = fit_interval(means, sd, m, n)
    return float(np.max(high - low))


def power_against_guessing(mean: float, sd: float, n: int, m: int, alpha: float) -> float:
    """The power of the exact one-sided test, `p_guessing`.

    Its critical value is exact. The chance of reaching it takes the mean fit to be normal, with a continuity
    correction, since the sum of fits moves in steps of 4/n.
    """

    def fits(steps: int) -> np.ndarray:
        return np.asarray((2 * (steps // m + (np.arange(m) < steps % m)) + n % 2) * 2 / n)

    possible = range(m * (n // 2) + 1)
    critical = bisect_left(possible, True, key=lambda steps: p_guessing(fits(steps), n) < alpha)
    if critical == len(possible):
        return 0.0
    return float(special.ndtr((m * mean - (fits(critical).sum() - 2 / n)) / (sd * math.sqrt(m))))


def power_of_welch(difference: float, sds: tuple[float, float], m: int, alpha: float) -> float:
    """The power of Welch's two-sided test on two normal groups of m, allowing for its estimated degrees of freedom.

    The first group's share of the two standardized sums of squares is Beta((m - 1)/2, (m - 1)/2). Given that
    share, the statistic is a multiple of a noncentral t with 2m - 2 degrees of freedom, and Satterthwaite's df
    is fixed. The power is the mean over the share's quantiles.
    """
    share = special.betaincinv((m - 1) / 2, (m - 1) / 2, _QUANTILES)
    first, second, total = sds[0] ** 2 * share, sds[1] ** 2 * (1 - share), sds[0] ** 2 + sds[1] ** 2
    df = (m - 1) * (first + second) ** 2 / (first**2 + second**2)
    critical = special.stdtrit(df, 1 - alpha / 2) * np.sqrt(2 * (first + second) / total)
    shift = abs(difference) * math.sqrt(m / total)
    # Far out in a tail, scipy may give NaN in place of 1 or 0.
    right = np.nan_to_num(scipy.stats.nct.sf(critical, 2 * m - 2, shift), nan=1.0)
    wrong = np.nan_to_num(scipy.stats.nct.sf(critical, 2 * m - 2, -shift), nan=0.0)
    return float((right + wrong).mean())


def theorem1_people(n: int, distance: float, deltas: tuple[float, ...]) -> int:
    """The m at which Theorem 1's margins, one for each delta, add up to no more than `distance`.

    A margin is sqrt(8 ln(2/delta) / (n m)), whatever the distribution of fits.
    """
    return math.ceil((sum(float(theorem1_epsilon(n, 1, delta)) for delta in deltas) / distance) ** 2)


_SMALL = 40
_STUDIES = 20_000


def power_between(first: Expected, second: Expected, m: int, alpha: float) -> float:
    """The lower of normal theory's power and, for small m, that simulated on the fits that n allows."""
    normal = power_of_welch(first.mean - second.mean, (first.sd, second.sd), m, alpha)
    simulated = _simulated(first, second, alpha) if m <= _SMALL else None
    return normal if simulated is None else min(normal, float(simulated[m - 2]))


def possible_fits(cell: Expected) -> tuple[NDArray[np.float64], NDArray[np.float64]] | None:
    """The values that a fit can take, and their chances under maximum entropy (Jaynes, 1957).

    With z a standardized value, the chances go as exp(a z + b z²), where a and b minimize
    ln sum(exp(a z + b (z² - 1))). None if no distribution on those values has this mean and SD.
    """
    values = 2 * np.arange(cell.n % 2, cell.n + 1, 2) / cell.n
    z = (values - cell.mean) / cell.sd
    moments = np.column_stack([z, z**2 - 1])
    best = scipy.optimize.minimize(
        lambda ab: (special.logsumexp(moments @ ab), special.softmax(moments @ ab) @ moments),
        [0.0, -0.5],
        jac=True,
        method="L-BFGS-B",
        bounds=[(-100, 100)] * 2,
    )
    chances = special.softmax(moments @ best.x)
    return (values, chances) if np.abs(chances @ moments).max() < 0.01 else None


@lru_cache(maxsize=256)
def _simulated(first: Expected, second: Expected, alpha: float) -> NDArray[np.float64] | None:
    """For m from 2 up. Each simulated study is tested again as each person joins it."""
    rng, m = np.random.default_rng(SEED), np.arange(2, _SMALL + 1)
    means, shares = [], []
    for cell in (first, second):
        if (possible := possible_fits(cell)) is None:
            return None
        fits = rng.choice(possible[0], (_STUDIES, _SMALL), p=possible[1])
        means.append(fits.cumsum(axis=1)[:, 1:] / m)
        shares.append((np.square(fits).cumsum(axis=1)[:, 1:] / m - means[-1] ** 2) / (m - 1))
    variance = shares[0] + shares[1]
    # Where nobody differs from their group, the report gives no test.
    testable = variance > 1e-12
    variance[~testable] = np.nan
    with np.errstate(invalid="ignore"):
        df = (m - 1) * variance**2 / (shares[0] ** 2 + shares[1] ** 2)
    dfs = np.geomspace(1, 2 * _SMALL, 400)
    critical = np.interp(df, dfs, special.stdtrit(dfs, 1 - alpha / 2))
    return np.asarray((testable & (np.abs(means[0] - means[1]) > critical * np.sqrt(variance))).mean(axis=0))
