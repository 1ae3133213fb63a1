"""People with true accuracies of their own, whose true scores are exact sums. For the benchmarks that need them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
_KINDS = 2_000


@dataclass(frozen=True)
class People:
    """True accuracies follow a beta distribution with this mean and SD. A block's number right is binomial."""

    n: int
    accuracy: float
    sd: float
    measure: str = "fit"

    @cached_property
    def _accuracies(self) -> Floats:
        if not self.sd:
            return np.full(_KINDS, self.accuracy)
        total = self.accuracy * (1 - self.accuracy) / self.sd**2 - 1
        ranks = (np.arange(_KINDS) + 0.5) / _KINDS
        return np.asarray(stats.beta.ppf(ranks, total * self.accuracy, total * (1 - self.accuracy)))

    @cached_property
    def _scores(self) -> Floats:
        right = np.arange(self.n + 1) / self.n
        return np.abs(4 * right - 2) if self.measure == "fit" else right

    def _expected(self, values: Floats) -> Floats:
        return np.asarray(stats.binom.pmf(np.arange(self.n + 1), self.n, self._accuracies[:, None]) @ values)

    @cached_property
    def true_scores(self) -> Floats:
        """Of each kind of person."""
        return self._expected(self._scores)

    def reliability(self, blocks: int) -> float:
        """Of a mean over so many blocks."""
        error = (self._expected(self._scores**2) - self.true_scores**2).mean()
        return float(self.true_scores.var() / (self.true_scores.var() + error / blocks))

    def who(self, studies: int, m: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """ScoreArrays x people, each as a rank among the kinds."""
        return rng.integers(_KINDS, size=(studies, m))

    def scores(self, who: NDArray[np.int64], blocks: int, rng: np.random.Generator) -> Floats:
        """ScoreArrays x people x blocks."""
        return np.asarray(
            self._scores[rng.binomial(self.n, self._accuracies[who][..., None], (*who.shape, blocks))]
        )
