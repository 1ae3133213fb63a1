"""The formulas of Zhu, Rogers & Gibson (2009), and the exact distribution of a guesser's fit."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.statistics.intervals import Floats, limit_with_pseudo_observation
from analysis.statistics.significance import binomial_tails

MAX_FIT = 2.0


def theorem1_epsilon(n: ArrayLike, m: ArrayLike, delta: float) -> NDArray[np.float64]:
    """The margin sqrt(8 ln(2/delta) / (n m)), within which R lies with probability 1 - delta (Theorem 1)."""
    return np.asarray(np.sqrt(8 * math.log(2 / delta) / (np.asarray(n, float) * np.asarray(m, float))))


def bound(train_error: ArrayLike, complexity: ArrayLike, n: ArrayLike, delta: float) -> NDArray[np.float64]:
    """The bound on test error: training error + R/2 + sqrt(ln(1/delta) / (2n)), not clipped at 1 (Theorem 2)."""
    confidence = np.sqrt(math.log(1 / delta) / (2 * np.asarray(n, float)))
    return np.asarray(np.asarray(train_error, float) + np.asarray(complexity, float) / 2 + confidence)


def cautious_bound(
    train_error: ArrayLike, complexity: ArrayLike, n: ArrayLike, m: ArrayLike, delta: float
) -> NDArray[np.float64]:
    """Theorem 2 with R raised by Theorem 1's margin, to at most 2. Each gets delta/2: a union bound."""
    highest = np.minimum(MAX_FIT, np.asarray(complexity, float) + theorem1_epsilon(n, m, delta / 2))
    return bound(train_error, highest, n, delta / 2)


@cache
def chance_floor(n: int) -> float:
    """A guesser's expected fit, (2/n) E|sum of n fair signs| = 2 C(n - 1, floor((n - 1)/2)) / 2^(n - 1)."""
    return float(2 * math.comb(n - 1, (n - 1) // 2) / 2 ** (n - 1))


def expected_ceiling(n: int, items: int) -> float:
    """The expected fit of perfect memory, with n draws from so many equally likely items.

    An item drawn k times adds |sum of its k labels|, which is on average k chance_floor(k) / 2.
    """
    draws = np.arange(1, n + 1)
    chances = binomial_tails(draws, n, 1 / items) - binomial_tails(draws + 1, n, 1 / items)
    likely = chances > 1e-15
    return float(items / n * chances[likely] @ [k * chance_floor(k) for k in draws[likely].tolist()])


def fit_interval(mean: ArrayLike, sd: ArrayLike, m: ArrayLike, n: int) -> tuple[Floats, Floats]:
    """The 95% interval for complexity, within [0, 2], from the mean and SD of m fits.

    The lower limit imagines one more guesser, and the upper half a perfect person. Under n = 5 a fit takes so
    few values that each limit needs a whole person, at the very end of the range. Over n = 20 guessers
    are so alike that a sample of them hides a few perfect people, and the upper limit needs three quarters.
    """
    lowest, perfect = _imaginary_people(n, chance_floor(n))
    low = limit_with_pseudo_observation(mean, sd, m, lowest, 1, -1)
    high = limit_with_pseudo_observation(mean, sd, m, MAX_FIT, perfect, 1)
    return np.clip(low, 0, MAX_FIT), np.clip(high, 0, MAX_FIT)


def accuracy_interval(mean: ArrayLike, sd: ArrayLike, m: ArrayLike, n: int) -> tuple[Floats, Floats]:
    """The 95% interval for signed accuracy, within [0, 1], with the imaginary people of `fit_interval`.

    A guesser raises a mean that is under chance, so the lower limit is the lower of those with and without one.
    """
    lowest, perfect = _imaginary_people(n, 0.5)
    with_guesser, without = (limit_with_pseudo_observation(mean, sd, m, lowest, each, -1) for each in (1, 0))
    high = limit_with_pseudo_observation(mean, sd, m, 1, perfect, 1)
    return np.clip(np.minimum(with_guesser, without), 0, 1), np.clip(high, 0, 1)


def _imaginary_people(n: int, guessing: float) -> tuple[float, float]:
    """The score of the lower limit's person, and the weight of the upper limit's."""
    return (0.0, 1.0) if n < 5 else (guessing, 0.5 if n <= 20 else 0.75)


def p_guessing(fits: ArrayLike, n: int, blocks: ArrayLike = 1) -> float:
    """The exact probability that as many guessers would reach this mean fit, or a higher one.

    The labels are fair coins, so whoever has learned nothing gets Binomial(n, 1/2) of them right, whatever
    their habits. The sum over people of |right - wrong| is the m-fold convolution of that, folded. Where
    a fit is a mean over `blocks`, the sum is over all blocks: a guesser's are independent.
    """
    return float(p_guessing_each(np.asarray(fits, float), n, blocks))


def p_guessing_each(fits: Floats, n: int, blocks: ArrayLike = 1) -> Floats:
    """`p_guessing` for each of many studies, whose people run along the last axis."""
    k = np.broadcast_to(blocks, fits.shape[-1:])
    totals = ((np.rint(fits * k * n / 2).astype(int) - k * (n % 2)) // 2).sum(axis=-1)
    lowest, chances = _total_of_guessers(n, int(k.sum()))
    tails = np.append(chances[::-1].cumsum()[::-1], 0.0)
    return np.asarray(np.minimum(1.0, tails[np.clip(totals - lowest, 0, len(chances))]))


@cache
def _total_of_guessers(n: int, m: int) -> tuple[int, NDArray[np.float64]]:
    """For the sum of floor(|right - wrong| / 2): its lowest value, and the chances from there up."""
    if m == 1:
        lowest = 0
        chances = np.array(
            [math.comb(n, k) / 2**n * (1 if 2 * k == n else 2) for k in range((n + 1) // 2, n + 1)]
        )
    else:
        (a, first), (b, second) = _total_of_guessers(n, m // 2), _total_of_guessers(n, m - m // 2)
        lowest, chances = a + b, np.convolve(first, second)
    # Dropping tails below 1e-150 keeps thousands of people quick, and products clear of underflow.
    kept = np.flatnonzero(chances > 1e-150)
    return lowest + int(kept[0]), chances[kept[0] : kept[-1] + 1]
