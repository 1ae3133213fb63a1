"""The verdicts on how fast one condition's error falls. Each averages over noise levels, and jackknifes people."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.active import curve_shape
from analysis.active.arrays import ErrorCurves
from analysis.active.decay import LogMeans, fall_weights, guesses_before_floor, jackknife_se
from analysis.active.theory import PASSIVE_SLOPE, theory_decay
from analysis.statistics.claims import NOT_SUPPORTED, SUPPORTED, TOO_LITTLE, Judgement
from analysis.statistics.intervals import ALPHA, Floats
from analysis.writing.wording import number, t_test, with_interval
from plumbing.english import listed

RATE_ALPHA = 0.01
"""One-sided. Errors are skewed, so a test at .025 would grant a false claim too often."""

_TOO_FEW_GUESSES = Judgement(TOO_LITTLE, "Too few guesses come before the floor.")
_NO_FALL = " Error does not reliably fall with n, so nothing is claimed about its rate."


class CurveContrast(NamedTuple):
    """A weighted sum of log mean errors, averaged over noise levels."""

    value: float
    se: float
    df: int
    noise: Floats

    @property
    def t(self) -> float:
        # The least spread keeps rounding error from looking like an effect.
        return self.value / max(self.se, 1e-9)

    def p(self, sign: int = 1) -> float:
        """One-sided, for a value of this sign."""
        return float(special.stdtr(self.df, -sign * self.t))

    @property
    def test(self) -> str:
        return t_test(self.t, self.df, self.p(), "one-sided p")

    @property
    def limits(self) -> tuple[float, float]:
        margin = special.stdtrit(self.df, 1 - ALPHA / 2) * self.se
        return self.value - margin, self.value + margin


def levels(noise: Floats) -> str:
    """As in "noise 0, 0.05 and 0.1"."""
    return "noise " + listed(f"{level:g}" for level in noise)


class Rates:
    """One condition's curves at the chosen noise levels."""

    def __init__(self, curves: ErrorCurves, condition: str, chosen: NDArray[np.bool_]) -> None:
        self._n, self._noise = curves.n, curves.noise[chosen]
        self._logs = LogMeans.of(curves.errors[condition][:, chosen])
        self._guesses = guesses_before_floor(self._logs.whole)
        self._on_n, self._on_log_n = fall_weights(curves.n)
        self._decay = self._on_n[self._guesses]

    def exponential(self) -> Judgement:
        """Supported if an exponential explains what a power law cannot, and not the other way round."""
        for_exponential, for_power = (np.full(self._decay.shape, np.nan) for _ in range(2))
        for level, used in self._stretches(curve_shape.FEWEST_FOR_A_SHAPE):
            for_exponential[level] = for_power[level] = 0
            for_exponential[level, used] = curve_shape.exponential_beyond_power(self._n[used])
            for_power[level, used] = curve_shape.power_beyond_exponential(self._n[used])
        exponential, power = self._contrast(for_exponential), self._contrast(for_power)
        if exponential is None or power is None:
            return _TOO_FEW_GUESSES
        evidence = (
            f"Over {levels(power.noise)}, the test of what an exponential adds to a power law gave {exponential.test}, "
            f"and the reverse test gave {power.test}."
        )
        if not self._falls():
            return Judgement(NOT_SUPPORTED, evidence + _NO_FALL)
        if power.p() < ALPHA / 2:
            further = self._power_or_levelling()
            return Judgement(further.verdict, evidence + further.evidence)
        if exponential.p() < RATE_ALPHA:
            return Judgement(SUPPORTED, evidence)
        return Judgement(TOO_LITTLE, evidence + " These data cannot tell the two apart.")

    def slower_than_bound(self) -> Judgement:
        bound = np.array([theory_decay(noise) for noise in self._noise])
        return self._signed(
            self._contrast(self._decay, -bound), -1, "the decay constant minus the bound's", 3
        )

    def against_one_over_n(self, sign: int) -> Judgement:
        """Whether error falls faster than 1/n (sign -1) or more slowly (+1)."""
        # The floor can only slow a fall. So the guess that reaches it counts towards "faster", and a learner
        # who gets there at once is not left out.
        last = np.minimum(self._guesses + (sign < 0), len(self._n) - 1)
        found = self._contrast(-self._on_log_n[last], -PASSIVE_SLOPE)
        return self._signed(found, sign, "the slope of log error on log n, minus the −1 of 1/n,", 2)

    def _signed(self, found: CurveContrast | None, sign: int, what: str, digits: int) -> Judgement:
        if found is None:
            return _TOO_FEW_GUESSES
        p = found.p(sign)
        evidence = (
            f"Averaged over {levels(found.noise)}, {what} was {with_interval(found.value, *found.limits, digits)}, "
            f"{t_test(found.t, found.df, p, 'one-sided p')}."
        )
        if (self._guesses < self._guesses.max()).any():
            evidence += " Each level was fitted only until its error reached the floor."
        if not self._falls():
            return Judgement(NOT_SUPPORTED, evidence + _NO_FALL)
        if p < ALPHA:
            return Judgement(SUPPORTED if p < RATE_ALPHA else TOO_LITTLE, evidence)
        beyond = (
            f"over {number(found.limits[1], digits)}"
            if sign > 0
            else f"under {number(found.limits[0], digits)}"
        )
        return Judgement(
            NOT_SUPPORTED,
            f"{evidence} For learners like those sampled, this average is unlikely to be {beyond}; "
            f"the intervals of single levels are wider, as they allow for a rare non-learner.",
        )

    def _power_or_levelling(self) -> Judgement:
        """An error that levels off bends as a power law does, so the power law has to beat that too."""
        weights, offsets = np.full(self._decay.shape, np.nan), np.zeros(len(self._noise))
        for level, used in self._stretches(curve_shape.FEWEST_FOR_A_LEVEL):
            fitted = curve_shape.fit_levelling(self._n[used], self._logs.whole[level, used])
            weights[level] = 0
            weights[level, used] = curve_shape.power_beyond_levelling(self._n[used], fitted)
            offsets[level] = -weights[level, used] @ fitted.log_errors
        if (power := self._contrast(weights, offsets)) is None:
            return Judgement(TOO_LITTLE, " There are too few guesses to tell a power law from levelling off.")
        remark = f" The test of what a power law adds to an exponential that levels off gave {power.test}."
        if power.p() < ALPHA / 2:
            return Judgement(NOT_SUPPORTED, remark)
        return Judgement(
            TOO_LITTLE, remark + " The fall slows, but may be exponential down to a level: see decay.csv."
        )

    def _stretches(self, fewest: int) -> list[tuple[int, slice]]:
        """Each level that has this many guesses before the floor, and where they are."""
        return [(level, slice(1, last + 1)) for level, last in enumerate(self._guesses) if last >= fewest]

    def _falls(self) -> bool:
        decay = self._contrast(self._decay)
        return decay is not None and decay.p() < ALPHA / 2

    def _contrast(self, weights: Floats, offsets: Floats | float = 0.0) -> CurveContrast | None:
        """Over the levels whose weights are not NaN; None if there is none."""
        known = ~np.isnan(weights[:, 0])
        if not known.any():
            return None
        whole, each = (
            ((logs * weights).sum(axis=-1) + offsets)[..., known].mean(axis=-1) for logs in self._logs
        )
        return CurveContrast(float(whole), float(jackknife_se(each)), len(each) - 1, self._noise[known])
