"""Tests of means and counts. Too few values give NaN, never an error."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray
from scipy import special

from analysis.statistics.intervals import ALPHA, NAN, Floats

Ids = Sequence[str]
"""Whose each score of a sample is. Empty if nobody is in two samples."""


class Welch(NamedTuple):
    """The difference between two means, with its test and effect size."""

    difference: float
    ci_low: float
    ci_high: float
    t: float
    df: float
    p: float
    hedges_g: float


class Contrast(NamedTuple):
    """A weighted sum of means, with its two-sided test and effect size. Each has one value for each study."""

    estimate: Floats
    ci_low: Floats
    ci_high: Floats
    t: Floats
    df: Floats
    p: Floats
    hedges_g: Floats

    def above_zero(self, alpha: float = ALPHA / 2) -> NDArray[np.bool_]:
        """Whether the one-sided test succeeds. By default, whether the 95% interval lies above zero."""
        return (self.t > 0) & (self.p / 2 < alpha)

    def exceeds(self, margin: float, alpha: float) -> NDArray[np.bool_]:
        """Whether a one-sided test shows it to be larger than the margin."""
        se = (self.ci_high - self.estimate) / special.stdtrit(self.df, 1 - ALPHA / 2)
        return np.asarray(special.stdtr(self.df, (margin - self.estimate) / np.maximum(se, 1e-12)) < alpha)

    def of_one_study(self) -> Welch:
        """The contrast as plain numbers, where it is of a single study."""
        return Welch(*(np.asarray(value).item() for value in self))

    def times(self, sign: ArrayLike) -> "Contrast":
        """The contrast with its weights reversed wherever `sign` is -1."""
        s = np.asarray(sign, float)
        low, high = np.sort([s * self.ci_low, s * self.ci_high], axis=0)
        return Contrast(s * self.estimate, low, high, s * self.t, self.df, self.p, s * self.hedges_g)


def contrast(
    weights: Sequence[ArrayLike],
    samples: Sequence[Floats],
    least_variances: ArrayLike = 0,
    people: Sequence[Ids] = (),
) -> Contrast:
    """The sum of w x mean: Welch's test for any number of groups, and paired wherever `people` recur.

    se² = sum(w² s² / m), and df = se⁴ / sum((w² s² / m)² / (m - 1)) (Satterthwaite, 1946). g is the estimate
    over the pooled SD, with Hedges' correction. People run along the last axis, so that many simulated studies
    can be tested at once. No s² is taken as under `least_variances`. If all are zero, there is no test.
    """
    if sum(map(len, people)) > len(set().union(*people)):
        samples, people = _without_dropouts(samples, people)
    shape = (len(samples), *[1] * (samples[0].ndim - 1))
    sizes = np.reshape([x.shape[-1] for x in samples], shape)
    w = np.array([np.broadcast_to(weight, samples[0].shape[:-1]) for weight in weights], float)
    estimate = (w * [x.mean(axis=-1) for x in samples]).sum(axis=0)
    variances = np.maximum([x.var(axis=-1, ddof=1) for x in samples], least_variances)
    shares = w**2 * variances / sizes
    freedoms = sizes - 1
    if sum(map(len, people)) > len(set().union(*people)):
        shares, freedoms = _paired_shares(w, samples, shares, people)
    se = np.sqrt(np.where(shares.sum(axis=0) > 1e-20, shares.sum(axis=0), NAN))
    df = se**4 / (shares**2 / freedoms.reshape(-1, *shape[1:])).sum(axis=0)
    t, margin = estimate / se, special.stdtrit(df, 1 - ALPHA / 2) * se
    freedom = (sizes - 1).sum()
    pooled = np.where(np.isnan(se), NAN, np.sqrt(((sizes - 1) * variances).sum(axis=0) / freedom))
    g = estimate / pooled * (1 - 3 / (4 * freedom - 1))
    return Contrast(estimate, estimate - margin, estimate + margin, t, df, 2 * special.stdtr(df, -abs(t)), g)


def _linked(people: Sequence[Ids]) -> tuple[list[NDArray[np.int64]], Floats, NDArray[np.int64]]:
    """Each sample's people as numbers; whether each person is in each sample; and each sample's linked set."""
    ids, places = np.unique(np.concatenate(people), return_inverse=True)
    own = np.split(places, np.cumsum([len(sample) for sample in people])[:-1])
    is_in = np.array([np.isin(np.arange(len(ids)), sample) for sample in own], float)
    return own, is_in, scipy.sparse.csgraph.connected_components(is_in @ is_in.T)[1]


def _without_dropouts(samples: Sequence[Floats], people: Sequence[Ids]) -> tuple[list[Floats], list[Ids]]:
    """Of samples that share people, only those people who are in as many of them as anybody is.

    Otherwise weaker people, who stop early, would lower the first samples' means and not the later ones'.
    """
    own, is_in, set_of = _linked(people)
    kept_samples: list[Floats] = []
    kept_people: list[Ids] = []
    for sample, ids, places, linked in zip(samples, people, own, set_of, strict=True):
        times = is_in[set_of == linked].sum(axis=0)
        is_kept = times[places] == times.max()
        if is_kept.sum() < 2:
            is_kept[:] = True
        kept_samples.append(sample[..., is_kept])
        kept_people.append(np.asarray(ids)[is_kept].tolist())
    return kept_samples, kept_people


def _paired_shares(
    weights: Floats, samples: Sequence[Floats], shares: Floats, people: Sequence[Ids]
) -> tuple[Floats, NDArray[np.int64]]:
    """The share of se², and the df, of each set of samples that people link.

    A person's deviations, each w (x - mean) / sqrt(m (m - 1)), are added up before they are squared. The df is
    that of the set's smallest sample. For two samples of the same people, this is the paired t test.
    """
    own, is_in, set_of = _linked(people)
    sets = set_of.max() + 1
    deviations = np.zeros((sets, *shares.shape[1:], is_in.shape[1]))
    added = np.zeros((sets, *shares.shape[1:]))
    for w, x, share, place, linked in zip(weights, samples, shares, own, set_of, strict=True):
        each = w[..., None] * (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(len(place) * (len(place) - 1))
        deviations[linked][..., place] += each
        added[linked] += np.maximum(0, share - (each**2).sum(axis=-1))  # What a least variance added.
    smallest = [is_in[set_of == linked].sum(axis=1).min() for linked in range(sets)]
    return (deviations**2).sum(axis=-1) + np.where(added > 1e-15, added, 0), np.array(smallest, int) - 1


def p_below_zero(values: ArrayLike) -> float:
    """The one-sided p value of t = mean / (s / sqrt(m)) with m - 1 degrees of freedom."""
    x = np.asarray(values, dtype=float)
    if len(x) < 2:
        return NAN
    # The least spread keeps rounding error from looking like an effect.
    return float(special.stdtr(len(x) - 1, x.mean() * np.sqrt(len(x)) / max(x.std(ddof=1), 1e-9)))


def binomial_tail(count: int, total: int, chance: float) -> float:
    """P(X >= count) for X ~ Binomial(total, chance): a one-sided exact test."""
    return float(binomial_tails(count, total, chance))


def binomial_tails(counts: ArrayLike, totals: ArrayLike, chance: float) -> Floats:
    """`binomial_tail` for many counts at once. It is the incomplete beta function I(chance; k, n - k + 1)."""
    k, n = np.asarray(counts, float), np.asarray(totals, float)
    return np.select([k <= 0, k > n], [1.0, 0.0], special.betainc(k, n - k + 1, chance))


def welch(first: ArrayLike, second: ArrayLike, people: Sequence[Ids] = ()) -> Welch:
    """The two-sided test of t = (mean1 - mean2) / sqrt(s1²/m1 + s2²/m2), with Satterthwaite's df (Welch, 1947).

    g = (mean1 - mean2) / pooled SD x (1 - 3 / (4 (m1 + m2) - 9)) (Hedges, 1981). `people` are as for `contrast`.
    """
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if min(len(a), len(b)) < 2:
        return Welch(float(a.mean() - b.mean()), NAN, NAN, NAN, NAN, NAN, NAN)
    return contrast((1, -1), (a, b), people=people).of_one_study()


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """The p values, adjusted for their number (Holm, 1979). NaN stays.

    The i-th smallest of k becomes the largest, over j <= i, of min(1, (k - j + 1) p_j).
    """
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), NAN)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)))
    return adjusted
