"""A term is one effect that can be tested: of a factor, a field, or two factors together."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from analysis.statistics.effects import Effect, Weights
from analysis.zhu2009.own_question.data import SeriesData
from analysis.zhu2009.own_question.scores import GROUP_OF_FIELD, difference_of
from experiment.paradigms.analysis_plan import ARM, DOMAIN, FACTORS, N
from plumbing.headers import heading

LEVELS, TREND, CORRELATION = "levels", "trend", "correlation"


@dataclass(frozen=True)
class Term:
    """`levels` are a and b of a difference a minus b. With `across`, it is how that difference changes."""

    kind: str
    of: str
    levels: tuple[Any, ...] = ()
    across: str = ""
    across_levels: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.of} x {self.across}" if self.across else self.of

    @property
    def field(self) -> str:
        """The field whose groups it compares, if it does."""
        return self.of if self.kind == LEVELS and self.of not in FACTORS else ""

    @property
    def factor(self) -> str:
        """The column of the scores that holds its levels."""
        return GROUP_OF_FIELD if self.field else self.of

    def test(self, data: SeriesData, measure: str) -> Effect:
        scores = data.scores(measure, self.field)
        if self.kind == CORRELATION:
            return scores.correlation(data.fields.numbers[self.of])
        return scores.test(self.weights(scores.cells.weights))

    def weights(self, cells: Weights) -> Weights:
        """The comparisons among these cells whose mean it is. A correlation has none."""
        if self.kind == TREND:
            return cells.slope(N)
        difference = difference_of(cells, self.factor, *self.levels)
        if self.across == N:
            return difference.slope(N)
        return difference_of(difference, DOMAIN, *self.across_levels) if self.across else difference


def pairs(data: SeriesData, measure: str, of: str) -> list[Term]:
    """A term for each pair of levels of a factor, or of a field's groups."""
    one = Term(LEVELS, of)
    return [
        Term(LEVELS, of, pair) for pair in combinations(data.scores(measure, one.field).levels(one.factor), 2)
    ]


def every_term(data: SeriesData, measure: str) -> Iterator[Term]:
    """All that effects.csv has a row for, if the cells allow it."""
    arms, domains = pairs(data, measure, ARM), pairs(data, measure, DOMAIN)
    yield from (*arms, *domains, Term(TREND, N))
    yield from (Term(CORRELATION, name) for name in data.fields.covariates)
    groups = {heading(name): name for name in data.fields.groups}.values()
    yield from (term for name in groups for term in pairs(data, measure, name))
    yield from (Term(LEVELS, ARM, each.levels, DOMAIN, other.levels) for each in arms for other in domains)
    yield from (Term(LEVELS, ARM, each.levels, N) for each in arms)
