"""The paper's five observations. decisions.py has the tests that decide them, and evidence.py their wording."""

from collections.abc import Callable
from dataclasses import dataclass

from analysis.statistics.claims import (
    Claim,
)
from analysis.zhu2009.claims import decisions, evidence, needs
from analysis.zhu2009.claims.arrays import ScoreArrays
from analysis.zhu2009.claims.decisions import LARGEST_SMALL_N, LEAST_GAP, MIN_BOUNDS
from analysis.zhu2009.claims.needs import Design
from analysis.zhu2009.estimates import Estimates


@dataclass(frozen=True, kw_only=True)
class Observation(Claim[Design, Estimates]):
    """A claim of the 2009 paper. Its test runs on many simulated studies at once, as it does on a real one."""

    rule: str
    """When it counts as supported, for the manuscript and the preregistration."""
    test: Callable[[ScoreArrays], decisions.Decision | None]
    uses_rule_tasks: bool = False

    def chance_of_support(self, studies: ScoreArrays) -> float:
        """The share of these simulated studies that support it."""
        decided = self.test(studies)
        return float(decided.supported.mean()) if decided else 0.0


OBSERVATIONS = (
    Observation(
        number=1,
        text="Complexity falls as n grows",
        published="from 1.60 at n = 5 to 0.29 at n = 40 for shape, and from 1.76 to 0.67 for word, uncorrected.",
        needs="noise sessions at two values of n in one domain",
        is_testable=needs.has_two_sizes,
        rule="Fit is scaled so that guessing is 0 and the cell's mean ceiling (the fit of perfect memory) is 1. "
        "Its slope on log₂ n must have a 95% interval below zero in every domain.",
        test=decisions.falls_with_n,
        decide=evidence.falls_with_n,
        tables=("trends",),
        plots=("complexity",),
    ),
    Observation(
        number=2,
        text="Complexity is higher for words than for shapes",
        published="at n = 10, 20 and 40 (t tests, p < .05).",
        needs="word and shape noise sessions at n = 10, 20 or 40",
        is_testable=needs.has_words_and_shapes,
        rule="Word minus shape, averaged over those of n = 10, 20, and 40 that were run, must have a 95% interval "
        "above zero.",
        test=decisions.word_exceeds_shape,
        decide=evidence.word_exceeds_shape,
        tables=("comparisons",),
        plots=("complexity",),
    ),
    Observation(
        number=3,
        text="Complexity is large, yet short of perfect even for five items",
        published="1.60 for shape and 1.76 for word at n = 5.",
        needs=f"noise sessions at an n from 2 to {LARGEST_SMALL_N}",
        is_testable=needs.has_a_small_n,
        rule="At each domain's smallest n, complexity must exceed guessing, and the avoidable mistakes in those "
        f"cells together must exceed a slip rate of {decisions.SLIP_RATE:.0%} (each by an exact one-sided p < .025).",
        test=decisions.large_but_limited,
        decide=evidence.large_but_limited,
        tables=("complexity",),
    ),
    Observation(
        number=4,
        text="Test error stays within the bound",
        published="for all 40 people at δ = 0.05; 22 of those bounds were above 1.",
        needs="rule sessions, and an R for their domain and n",
        is_testable=lambda design: (
            bool(design.bounded_cells) if design.bounds is None else design.bounds >= MIN_BOUNDS
        ),
        rule=f"At least {MIN_BOUNDS} bounds must be below 1, and so able to fail. No more of them may fail than the "
        "share δ, rounded to a whole person.",
        test=decisions.bound_holds,
        decide=evidence.bound_holds,
        plots=("bounds",),
        uses_rule_tasks=True,
    ),
    Observation(
        number=5,
        text="Overfitting grows with complexity",
        published="mean overfitting was 0.03, 0.08, 0.16 and 0.40 at R = 0.29, 0.67, 1.60 and 1.76.",
        needs="rule sessions in two domains at the same n, and an R for each",
        is_testable=needs.has_rules_in_two_domains,
        rule="The slope of overfitting on R across cells must have a 95% interval above zero. Since R varies with "
        "n, two domains must also differ in R (two-sided p < .05), and at the same n the higher must "
        f"overfit more, by over {LEAST_GAP:g} (one-sided p < .05, with each task as a stratum).",
        test=decisions.overfitting_grows,
        decide=evidence.overfitting_grows,
        tables=("overfitting",),
        plots=("overfitting",),
        uses_rule_tasks=True,
    ),
)


def testable(design: Design) -> list[Observation]:
    """The observations that this design could test, with enough people."""
    return [each for each in OBSERVATIONS if each.is_testable(design)]
