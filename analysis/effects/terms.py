"""A term is one effect that can be tested: of a factor, of a field, or of the arm together with a factor."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from analysis.effects.scores import GROUP_OF, Scores

LEVELS, TREND, CORRELATION = "levels", "trend", "correlation"


@dataclass(frozen=True)
class Term:
    """`levels` are a and b of a difference a minus b. With `across`, it is how that difference changes."""

    kind: str
    of: str
    levels: tuple[Any, ...] = ()
    across: "Term | None" = None

    @property
    def name(self) -> str:
        return f"{self.of} x {self.across.of}" if self.across else self.of

    @property
    def parts(self) -> list["Term"]:
        return [self, self.across] if self.across else [self]

    def is_the_same_test(self, other: "Term") -> bool:
        """Whether the two differ in their sign at most."""
        return (self.kind, self.name, {*self.levels}) == (other.kind, other.name, {*other.levels})


def column_of(of: str, scores: Scores) -> str:
    """The column that holds the levels of a factor, or a field's groups."""
    return of if of in scores.variables.factors else GROUP_OF + of


def levels_of(of: str, measure: str, scores: Scores) -> list[Any]:
    """The levels that have this measure, in the order in which each is compared with the later ones."""
    factor, column = scores.variables.factors.get(of), column_of(of, scores)
    if scores.rows[column].nunique() < 2:
        return []
    levels = set(scores.having(measure, of)[column].unique().tolist()) - {""}
    return sorted(levels, reverse=bool(factor and factor.sorts_backwards))


def terms_for(of: str, measure: str, scores: Scores) -> list[Term]:
    """The trend over a factor whose levels are numbers; for any other, or a field's groups, each pair of levels."""
    factor, levels = scores.variables.factors.get(of), levels_of(of, measure, scores)
    if of in scores.measure(measure).not_across or len(levels) < 2:
        return []
    if factor and factor.trend:
        return [Term(TREND, of)]
    return [Term(LEVELS, of, pair) for pair in combinations(levels, 2)]


def every_term(measure: str, scores: Scores) -> Iterator[Term]:
    """All that effects.csv has a row for, if the cells allow it."""
    arms, *others = (terms_for(name, measure, scores) for name in scores.variables.factors)
    yield from (term for terms in (arms, *others) for term in terms)
    yield from (Term(CORRELATION, name) for name in scores.fields.covariates)
    yield from (term for name in scores.fields.groups for term in terms_for(name, measure, scores))
    yield from (
        Term(LEVELS, pair.of, pair.levels, term) for terms in others for term in terms for pair in arms
    )
