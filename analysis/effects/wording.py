"""Effects in words. The sentences are in templates/results.txt."""

from dataclasses import dataclass

from analysis.effects.terms import CORRELATION, TREND, Term
from analysis.statistics.effects import Effect
from analysis.statistics.intervals import ALPHA
from analysis.writing.description import Description
from analysis.writing.prose import Prose
from analysis.writing.wording import interval, number, p_is, proportion, t_test

TEXT = Prose("analysis.effects", "results.txt")


@dataclass(frozen=True)
class Stated:
    """An effect as a sentence states it. Of `tests` pairs it was picked, and is adjusted for their number."""

    term: Term
    measure: str
    effect: Effect
    study: Description
    tests: int = 1

    @property
    def p(self) -> float:
        return min(self.effect.p * self.tests, 1.0)

    @property
    def is_reliable(self) -> bool:
        return self.p < ALPHA

    @property
    def _is_a_share(self) -> bool:
        return self.effect.is_correlation or self.study.is_a_share(self.measure)

    @property
    def _digits(self) -> int:
        return 3 if self._is_a_share and not self.effect.is_correlation else 2

    @property
    def _adjusted(self) -> str:
        return "adjusted " if self.tests > 1 else ""

    def written(self, value: float) -> str:
        """A number on this effect's scale."""
        return (proportion if self._is_a_share else number)(value, self._digits)

    @property
    def size(self) -> str:
        """As in ".052, 95% CI [.011, .093]"."""
        limits = interval(
            *self.effect.interval(ALPHA / self.tests), self._digits, lambda end, _: self.written(end)
        )
        return f"{self.written(self.effect.estimate)}, {self._adjusted}95% CI {limits}"

    @property
    def test(self) -> str:
        """As in "t(17.3) = 2.35, p = .031"."""
        if self.effect.is_correlation:
            return p_is(self.p)
        return t_test(self.effect.statistic, self.effect.df, self.p, f"{self._adjusted}p")


def contrast_in_words(term: Term, study: Description) -> str:
    """What a term's estimate is, for a table or an axis."""
    if term.kind == CORRELATION:
        return "correlation within cells"
    if term.kind == TREND:
        return f"for each {study.step(term.of)}"
    difference = " − ".join(study.level(term.of, level) for level in term.levels)
    if not term.across:
        return difference
    other = contrast_in_words(term.across, study)
    return f"{difference}, change {other}" if term.across.kind == TREND else f"({difference}) × ({other})"
