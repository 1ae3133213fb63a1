"""The slopes of log mean error, and their intervals. An array's last axis is n, which begins with 0."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.active.theory import FLOOR
from analysis.statistics.intervals import NAN, RESAMPLES, SEED, Floats

_AT_ONCE = 500
_LEAST_MEAN = 1e-6
# Errors are so skewed that t at 0.975 covers too seldom: see benchmarks/active_statistics.py.
_QUANTILE = 0.985


class Fit(NamedTuple):
    decay: Floats
    loglog_slope: Floats
    guesses: NDArray[np.int64]
    """How many came before the floor."""


class LogMeans(NamedTuple):
    """The logarithm of the mean error: of everyone, and with each person left out in turn."""

    whole: Floats
    without_each: Floats

    @classmethod
    def of(cls, errors: Floats, added: Floats | None = None) -> "LogMeans":
        """The first axis of `errors` is people. `added` is the errors of one more, who is never left out."""
        total, people = errors.sum(axis=0), len(errors)
        if added is not None:
            total, people = total + added, people + 1
        return cls(_log(total / people), _log((total - errors) / max(people - 1, 1)))


def jackknife_se(without_each: Floats) -> Floats:
    """sqrt((m - 1) x the variance of the m estimates that each leave one person out) (Tukey, 1958)."""
    return np.asarray(np.sqrt((len(without_each) - 1) * without_each.var(axis=0)))


def fit(n: Floats, means: Floats) -> Fit:
    """Least squares of ln(mean error) on n and on ln n, over the guesses before the mean first reaches FLOOR.

    The decay constant is minus the first slope (Castro et al., 2008).
    """
    logs = _log(means)
    guesses = guesses_before_floor(logs)
    decay, minus_slope = ((weights[guesses] * logs).sum(axis=-1) for weights in fall_weights(n))
    return Fit(decay, -minus_slope, guesses)


def guesses_before_floor(log_means: Floats) -> NDArray[np.int64]:
    return np.asarray(np.logical_and.accumulate(log_means[..., 1:] > np.log(FLOOR), axis=-1).sum(axis=-1))


def fall_weights(n: Floats) -> tuple[Floats, Floats]:
    """Weights whose row k turns log errors into minus their slope over the first k guesses: on n, and on ln n.

    A row is NaN where there is no slope. At n = 0 is the error of the starting egg. That is no guess, and is
    used only for the slope on n of a single guess.
    """
    index = np.arange(len(n))
    used = (index >= 1) & (index <= index[:, None])
    with_start = used | ((index == 0) & (index[:, None] == 1))

    def weights(x: Floats, used: NDArray[np.bool_]) -> Floats:
        with np.errstate(invalid="ignore", divide="ignore"):
            centred = used * (x - (used * x).sum(axis=1, keepdims=True) / used.sum(axis=1, keepdims=True))
            return np.asarray(-centred / np.square(centred).sum(axis=1, keepdims=True))

    return weights(n, with_start), weights(np.log(np.maximum(n, 1)), used)


def fall_interval(errors: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The 95% limits, at each noise level, of the fall that one of `fall_weights` measures.

    A jackknife t interval, widened for three things that a small sample hides:
    - A rare person who never learns rules the mean. So the lower limit is also found with one such person added.
    - Such a person may be in the sample. So the upper limit starts from the highest leave-one-out estimate.
    - Where the mean reaches the floor is uncertain. So the limits are the widest over the plausible last guesses.
    """
    people, unknown = len(errors), np.full(errors.shape[1], NAN)
    if people < 2:
        return unknown, unknown
    t = special.stdtrit(people - 1, _QUANTILE)
    seen, cautious = LogMeans.of(errors), LogMeans.of(errors, added=errors[..., :1].mean(axis=0))
    each = seen.without_each @ weights.T
    low = np.minimum(
        *(
            logs.whole @ weights.T - t * jackknife_se(logs.without_each @ weights.T)
            for logs in (seen, cautious)
        )
    )
    high = each.max(axis=0) + t * jackknife_se(each)

    se, last = jackknife_se(seen.without_each), np.arange(len(weights))
    fewest = guesses_before_floor(seen.whole - se)
    most = guesses_before_floor(np.maximum(seen.whole + 2 * se, cautious.whole))
    plausible = (last >= fewest[:, None]) & (last <= most[:, None]) & ~np.isnan(low)
    known = ~np.isnan(weights[guesses_before_floor(seen.whole), 0])
    return (
        np.where(known, low.min(axis=1, where=plausible, initial=np.inf), NAN),
        np.where(known, high.max(axis=1, where=plausible, initial=-np.inf), NAN),
    )


def resampled_means(errors: Floats) -> Floats:
    """Means over the first axis, people, for each resample of them (Efron, 1979). NaN for one person.

    A person is drawn with all their guesses, which are not independent.
    """
    people, rng = len(errors), np.random.default_rng(SEED)
    if people < 2:
        return np.full((1, *errors.shape[1:]), NAN)
    # Sorted, so that the result does not depend on what the participants are called.
    flat = errors.reshape(people, -1)
    flat = flat[np.lexsort(flat.T)]
    means = []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = rng.integers(people, size=(_AT_ONCE, people)) + people * np.arange(_AT_ONCE)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        means.append(counts @ flat / people)
    return np.concatenate(means).reshape(-1, *errors.shape[1:])


def _log(means: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(means, _LEAST_MEAN)))
