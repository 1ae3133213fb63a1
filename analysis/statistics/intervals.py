"""95% intervals, and the constants that all statistics share. Too few values give NaN, never an error."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

ALPHA = 0.05
RESAMPLES = 10_000
SEED = 2009
NAN = float("nan")
Z = 1.96
Floats = NDArray[np.float64]


def limit_with_pseudo_observation(
    mean: ArrayLike, sd: ArrayLike, m: ArrayLike, score: float, weight: float, side: int
) -> Floats:
    """One end of a 95% interval for a mean, which holds even where scores pile up at the end of their range.

    One pseudo-observation of weight w is added with the score a: M = m + w, mu = (m mean + w a) / M, and
    se² = (sum (x - mu)² + w (a - mu)²) / (M (M - 1)). The limit is mu + side x 1.96 se.
    It follows Agresti and Coull (1998).
    """
    x, s, size = (np.asarray(value, float) for value in (mean, sd, m))
    total = size + weight
    mu = (size * x + weight * score) / total
    squares = (size - 1) * s**2 + size * (x - mu) ** 2 + weight * (score - mu) ** 2
    return np.asarray(mu + side * Z * np.sqrt(squares / (total * (total - 1))))


def t_interval(values: ArrayLike) -> tuple[float, float]:
    """The interval mean ± t(0.975, m - 1) s / sqrt(m) (Student, 1908)."""
    x = np.asarray(values, dtype=float)
    if len(x) < 2:
        return NAN, NAN
    margin = special.stdtrit(len(x) - 1, 1 - ALPHA / 2) * x.std(ddof=1) / np.sqrt(len(x))
    return float(x.mean() - margin), float(x.mean() + margin)


def percentiles(resamples: NDArray[np.float64], people: int) -> tuple[float, float]:
    """The 95% expanded percentile interval (Hesterberg, 2015, "What teachers should know about the bootstrap").

    Plain percentiles are too narrow in small samples, as z is beside t. So each tail is
    Phi(-sqrt(m / (m - 1)) t(0.975, m - 1)), not 0.025. Where over 5% of the resamples have no value there is
    no interval: it would mislead.
    """
    known = resamples[~np.isnan(resamples)]
    if people < 2 or len(known) < (1 - ALPHA) * len(resamples):
        return NAN, NAN
    tail = special.ndtr(np.sqrt(people / (people - 1)) * special.stdtrit(people - 1, ALPHA / 2))
    low, high = np.quantile(known, [tail, 1 - tail])
    return float(low), float(high)


def exact_interval(count: ArrayLike, total: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A proportion's interval, Beta(0.025; k, N - k + 1) to Beta(0.975; k + 1, N - k) (Clopper & Pearson, 1934)."""
    k, n = np.asarray(count, dtype=float), np.asarray(total, dtype=float)
    low = np.where(k > 0, special.betaincinv(k, n - k + 1, ALPHA / 2), 0.0)
    high = np.where(k < n, special.betaincinv(k + 1, n - k, 1 - ALPHA / 2), 1.0)
    return np.where(n > 0, low, NAN), np.where(n > 0, high, NAN)
