"""A hypothesis, judged on one series: supported, opposite, negligible or undecided."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import pandas as pd

from analysis.sample.analysis_plan import Options
from analysis.sample.series import GROUP
from analysis.statistics.claims import NEGLIGIBLE, OPPOSITE, SUPPORTED, UNDECIDED
from analysis.statistics.effects import Effect
from analysis.statistics.intervals import ALPHA, NAN
from analysis.zhu2009.own_question import effects
from analysis.zhu2009.own_question.data import SeriesData
from analysis.zhu2009.own_question.terms import CORRELATION, LEVELS, TREND, Term, pairs
from experiment.paradigms.analysis_plan import ANY, ARM, DOMAIN, FACTORS, MEASURES, NEGATIVE, Hypothesis, N
from plumbing.headers import heading

_COLUMNS = [
    *(
        "name",
        "of",
        "expect",
        "measure",
        "contrast",
        *effects.ESTIMATE,
        "smallest",
        "p_equivalence",
        "verdict",
    ),
    *("people_unflagged", "verdict_unflagged", "note", *GROUP),
]


@dataclass(frozen=True)
class Judged:
    """A verdict, with the test that it rests on. Of several pairs of levels, that is the one that decided it."""

    name: str
    hypothesis: Hypothesis
    verdict: str = UNDECIDED
    term: Term | None = None
    effect: Effect = field(default_factory=Effect)
    tests: int = 1
    """Among how many pairs the test was picked, for which its p and its interval are adjusted (Bonferroni)."""
    note: str = ""
    """Why there is no test."""

    @property
    def p(self) -> float:
        return min(self.effect.p * self.tests, 1.0) if self.term else NAN

    @property
    def alpha(self) -> float:
        return ALPHA / self.tests

    @property
    def p_equivalence(self) -> float:
        """One negligible step decides an order, so this is adjusted for the number of its steps."""
        smallest = self.hypothesis.smallest
        if not (smallest and self.term):
            return NAN
        return min(self.effect.p_equivalence(smallest) * self.hypothesis.steps, 1.0)


def judge(name: str, hypothesis: Hypothesis, data: SeriesData) -> Judged:
    """The verdict on these data, or else a note on why there is no test."""
    known = {*FACTORS, *MEASURES, *data.fields.numbers, *data.fields.groups}
    if lacking := [each for each in (hypothesis.of, hypothesis.measure) if each not in known]:
        return Judged(name, hypothesis, note=f"the data lack {lacking[0]}")
    terms = terms_of(hypothesis, data)
    if (hypothesis.smallest or 0) >= 1 and any(term.kind == CORRELATION for term in terms):
        return Judged(name, hypothesis, note="its smallest effect is a correlation, which must be under 1")
    return decide(name, hypothesis, {term: term.test(data, hypothesis.measure) for term in terms})


def decide(name: str, hypothesis: Hypothesis, found: Mapping[Term, Effect]) -> Judged:
    """An order holds if each step of it does, and "any" if some pair differs.

    An effect that is reliably smaller than `smallest` is negligible, even if it differs from zero. A verdict that
    one pair among several can bring about is adjusted for their number. One that takes them all needs no adjustment.
    """
    tested = []
    for term, effect in found.items():
        if not math.isnan(effect.p):
            is_picked = hypothesis.expect == ANY or effect.estimate < 0
            judged = Judged(name, hypothesis, UNDECIDED, term, effect, len(found) if is_picked else 1)
            tested.append(replace(judged, verdict=_verdict(judged)))
    if not tested or (len(tested) < len(found) and hypothesis.order):
        return Judged(
            name, hypothesis, note="too few people have scores that it could compare, or none differ"
        )
    by_verdict = {
        verdict: [each for each in tested if each.verdict == verdict]
        for verdict in (SUPPORTED, OPPOSITE, NEGLIGIBLE, UNDECIDED)
    }
    if hypothesis.expect != ANY:
        deciding = by_verdict[OPPOSITE] or by_verdict[NEGLIGIBLE] or by_verdict[UNDECIDED] or tested
        return min(deciding, key=lambda each: each.effect.statistic)
    if deciding := by_verdict[SUPPORTED] or by_verdict[UNDECIDED]:
        return min(deciding, key=lambda each: each.effect.p)
    if len(tested) < len(found):
        return Judged(
            name, hypothesis, note="some of its levels have too few people, and the rest hardly differ"
        )
    return max(tested, key=lambda each: each.p_equivalence)


def _verdict(judged: Judged) -> str:
    if judged.p_equivalence < ALPHA:
        return NEGLIGIBLE
    if judged.p >= ALPHA:
        return UNDECIDED
    expect = judged.hypothesis.expect
    return SUPPORTED if expect == ANY or (judged.effect.estimate < 0) == (expect == NEGATIVE) else OPPOSITE


def terms_of(hypothesis: Hypothesis, data: SeriesData) -> list[Term]:
    """The tests that a hypothesis rests on."""
    of = hypothesis.of
    if not hypothesis.order:
        if of == N:
            return [Term(TREND, N)]
        is_a_number = of not in FACTORS and (hypothesis.expect != ANY or of not in data.fields.groups)
        return [Term(CORRELATION, of)] if is_a_number else pairs(data, hypothesis.measure, of)
    one = Term(LEVELS, of)
    levels = {
        heading(str(level)): level for level in data.scores(hypothesis.measure, one.field).levels(one.factor)
    }
    order = [levels.get(heading(level), level) for level in hypothesis.order]
    return [Term(LEVELS, of, pair) for pair in pairwise(order)]


def open_questions(
    options: Options, arms: Sequence[str], domains: Sequence[str], measure: str
) -> Iterator[Hypothesis]:
    """What a study asks that declares no hypotheses: whether each thing that it set out to compare has any effect."""
    factors = [name for name, levels in ((ARM, arms), (DOMAIN, domains)) if len(levels) > 1]
    for of in (*factors, *filter(None, [options.by]), *options.covariates):
        if of != measure:
            yield Hypothesis(of=of, measure=measure)


def table(options: Options, every: Sequence[SeriesData]) -> pd.DataFrame:
    """The table hypotheses.csv: one row for each declared hypothesis, in each series."""
    rows = []
    for data in every:
        unflagged = data.without_flagged()
        for name, hypothesis in options.hypotheses.items():
            found, check = judge(name, hypothesis, data), judge(name, hypothesis, unflagged)
            rows.append(
                {
                    "name": name,
                    **hypothesis.model_dump(),
                    "contrast": effects.contrast(found.term) if found.term else "",
                }
                | effects.columns_of(found.effect, found.alpha)
                | {
                    "p": found.p,
                    "p_equivalence": found.p_equivalence,
                    "verdict": found.verdict,
                    "note": found.note,
                }
                | {"people_unflagged": check.effect.people, "verdict_unflagged": check.verdict}
                | effects.origin(data)
            )
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"smallest": float})
