"""The paper's five observations: what each says, what it needs, and how its verdict is worded.

decisions.py has the tests that decide them.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from analysis.sample.series import domain_names
from analysis.statistics.claims import (
    MIN_PEOPLE,
    NOT_SUPPORTED,
    SUPPORTED,
    TOO_LITTLE,
    Claim,
    Judgement,
    verdict,
)
from analysis.statistics.intervals import ALPHA, exact_interval
from analysis.statistics.significance import Contrast
from analysis.writing.wording import (
    in_words,
    number,
    p_is,
    proportion,
    serial,
    spelled,
    t_test,
    with_interval,
)
from analysis.zhu2009 import decisions, published
from analysis.zhu2009.arrays import Curve, ScoreArrays
from analysis.zhu2009.decisions import LARGEST_SMALL_N, LEAST_GAP, MIN_BOUNDS
from analysis.zhu2009.estimates import Estimates
from analysis.zhu2009.words import domain_in_words
from experiment.paradigms.zhu2009.settings import NOISE, Condition, blocks_of

_NO_NOISE_LEARNING = (
    " No cell's accuracy is above guessing at p < .001, so nothing is claimed about learning."
)
_NO_RULE_LEARNING = (
    " Accuracy on the studied items is not above guessing at p < .001, so this says nothing about learning."
)


def _apa(test: Contrast, effect_size: bool = True) -> str:
    """As in "0.36, 95% CI [0.15, 0.57], t(41.2) = 3.46, p = .001, g = 0.88"."""
    estimate, low, high, t, df, p, g = test.of_one_study()
    size = f", g = {number(g)}" if effect_size and not np.isnan(g) else ""
    return f"{with_interval(estimate, low, high)}, {t_test(t, df, p)}{size}"


def _names(found: Estimates) -> dict[Curve, str]:
    return {curve: domain_in_words(name) for curve, name in domain_names(found.people).items()}


def _beyond(test: Contrast, effect: str, unit: str = "") -> str:
    """The effects that the interval's upper end excludes, as in "a rise of more than 0.12"; or nothing."""
    high = float(test.ci_high[0])
    if np.isnan(high):
        return ""
    return f"any {effect}" if high <= 0 else f"any {effect} of more than {number(high)}{unit}"


def _rules_out(effects: Iterable[str]) -> str:
    if said := serial(filter(None, effects)):
        return f" The data rule out {said}."
    return " Scores do not vary within cells, so no interval tells what the data rule out."


def _about_noise(found: Estimates, supported: bool, evidence: str, ruled_out: Iterable[str]) -> Judgement:
    if not decisions.learned_noise(found.arrays)[0]:
        evidence += _NO_NOISE_LEARNING
    return Judgement(verdict(supported), evidence + ("" if supported else _rules_out(ruled_out)))


def _unjudged(found: Estimates, covered: Collection[Curve]) -> str:
    """The sentence that keeps a verdict on one domain from passing for a verdict on all."""
    names = _names(found)
    rest = [names[curve] for curve in domain_names(found.cells) if curve not in covered]
    return f" This leaves out {serial(rest)}, for lack of data." if rest else ""


def _falls_with_n(found: Estimates) -> Judgement | None:
    if not (decided := decisions.falls_with_n(found.arrays)):
        return None
    names, trends = _names(found), decided.trends
    parts = "; ".join(f"for {names[curve]}, b = {_apa(trend)}" for curve, trend in trends.items())
    evidence = f"With guessing as 0 and perfect memory as 1, fit changed with each doubling of n: {parts}."
    ruled_out = (
        _beyond(t.times(-1), f"fall for {names[curve]}", " a doubling") for curve, t in trends.items()
    )
    return _about_noise(found, decided.supported[0], evidence + _unjudged(found, trends), ruled_out)


def _word_exceeds_shape(found: Estimates) -> Judgement | None:
    if not (decided := decisions.word_exceeds_shape(found.arrays)):
        return None
    names, sentences, ruled_out = _names(found), [], []
    for pair, test in decided.differences.items():
        sizes = decisions.compared_at(found.arrays, pair)
        where = f"{'Averaged over' if len(sizes) > 1 else 'At'} n = {serial(sizes)}"
        sentences.append(
            f"{where}, complexity for {names[pair[0]]} minus that for {names[pair[1]]} was {_apa(test)}."
        )
        if untested := [n for n in published.COMPARED_AT if n not in sizes]:
            sentences.append(f"This says nothing of n = {serial(untested, 'or')}.")
        ruled_out.append(_beyond(test, f"advantage for {names[pair[0]]}"))
    return _about_noise(found, decided.supported[0], " ".join(sentences), ruled_out)


def _large_but_limited(found: Estimates) -> Judgement | None:
    if not (decided := decisions.large_but_limited(found.arrays)):
        return None
    names, rows = _names(found), found.cells.set_index(["domain", "stimulus_set", "n"])
    parts = []
    for cell in decided.cells:
        row = rows.loc[(*cell.curve, cell.n)]
        parts.append(
            f"For {names[cell.curve]} at n = {cell.n}, R = {number(row.complexity)}, where guessing gives "
            f"{number(row.chance_floor)} (exact {p_is(row.p_guessing)})."
        )
    made = int(decided.mistakes[0])
    low, high = map(float, exact_interval(made, decided.answers))
    share = with_interval(made / decided.answers, low, high, 3, proportion)
    parts.append(
        f"{'Taken together, avoidable' if len(decided.cells) > 1 else 'Avoidable'} mistakes made up {made:,} of the "
        f"{decided.answers:,} answers, a share of {share}. That is "
        f"{'' if decided.imperfect[0] else 'not reliably '}more "
        f"than the {proportion(decided.slip_rate, 3)} that perfect memory with slips would give (exact "
        f"{p_is(decided.p[0])})."
    )
    if len(decided.cells) > 1:
        parts.append("That test is of the domains together, and need not hold for each.")
    evidence = " ".join(parts) + _unjudged(found, [cell.curve for cell in decided.cells])
    if not decisions.learned_noise(found.arrays)[0]:
        evidence += _NO_NOISE_LEARNING
    return Judgement(verdict(decided.supported[0]), evidence)


def _bound_holds(found: Estimates) -> Judgement:
    if not (tally := decisions.bound_holds(found.arrays)):
        return Judgement(TOO_LITTLE, "No session has both a bound and a test error.")
    informative, failures, p = int(tally.informative[0]), int(tally.failures[0]), float(tally.p[0])
    evidence = (
        f"Of {spelled(tally.bounds, 'bound')}, {in_words(tally.bounds - informative)} could "
        f"not fail, being 1 or more."
    )
    low, high = map(float, exact_interval(failures, informative))
    if informative:
        evidence += (
            f" Of the other {in_words(informative)}, {in_words(failures)} failed, a share of "
            f"{with_interval(failures / informative, low, high, 2, proportion)}, where δ permits "
            f"{proportion(found.delta, 3).rstrip('0')} (exact one-sided {p_is(p)})."
        )
    if p < ALPHA:
        return Judgement(NOT_SUPPORTED, f"{evidence} The data rule out a failing share under {number(low)}.")
    if informative < decisions.MIN_BOUNDS:
        return Judgement(
            TOO_LITTLE, f"{evidence} A verdict needs {decisions.MIN_BOUNDS} bounds that could fail."
        )
    if not tally.learned[0]:
        return Judgement(TOO_LITTLE, evidence + _NO_RULE_LEARNING)
    if not tally.supported[0]:
        return Judgement(TOO_LITTLE, f"{evidence} That is more, but may be chance.")
    at_floor = int(tally.failures_at_floor[0])
    evidence += (
        f" With a guesser's R in place of ours, {in_words(at_floor)} of all "
        f"{spelled(tally.bounds, 'bound')} would have failed"
    )
    is_telling = at_floor > found.delta * tally.bounds + 0.5
    return Judgement(
        SUPPORTED,
        f"{evidence}.",
        qualification="" if is_telling else "it would also hold with the R of people who only guess",
    )


def _overfitting_grows(found: Estimates) -> Judgement | None:
    decided = decisions.overfitting_grows(found.arrays)
    if not decided or np.isnan(decided.across.estimate[0]):
        return None
    names = _names(found)
    evidence = f"Across all cells, the slope of overfitting on R was b = {_apa(decided.across, False)}."
    if not decided.gaps:
        return Judgement(
            TOO_LITTLE, f"{evidence} But R varies only with n here, and n alone could explain that."
        )
    ruled_out = [_beyond(decided.across, "rise in overfitting", " for each unit of R")]
    for pair, gap in decided.gaps.items():
        sign = -1 if gap.higher[0] < 0 else 1
        higher, lower = (names[curve] for curve in pair[::sign])
        in_r = (
            f"at n = {serial(decisions.compared_at(found.arrays, pair))}, the mean difference in R was {_apa(gap.complexity.times(sign))}"
            if gap.complexity
            else "R is taken as supplied"
        )
        evidence += (
            f" At the same n, overfitting for {higher} minus that for {lower} was {_apa(gap.overfitting.times(sign))}; "
            f"{in_r}."
        )
        ruled_out.append(_beyond(gap.overfitting.times(sign), f"excess for {higher} over {lower}"))
    evidence += " The domains differ in their rules as well as in R."
    if decided.supported[0]:
        return Judgement(SUPPORTED, evidence)
    if not decided.learned[0]:
        evidence += _NO_RULE_LEARNING
    return Judgement(NOT_SUPPORTED, evidence + _rules_out(ruled_out))


@dataclass(frozen=True)
class Design:
    """What a study runs, as far as that decides which observations it can test."""

    conditions: Collection[Condition]
    stimulus_sets: Collection[Curve]
    """Each domain with its stimulus set."""
    supplied: Collection[tuple[str, int]] = ()
    """Each domain and n whose R comes from elsewhere."""
    bounds: int | None = None
    """How many of its bounds could fail, if its numbers of people are to count."""

    @classmethod
    def that_can_decide(cls, people: Mapping[str, int], stimulus_sets: Collection[Curve]) -> "Design":
        """The part of a design that has enough people for a verdict. `people` is by condition, in one arm."""
        in_blocks, in_cells = Counter[Condition](), Counter[tuple[str, bool, int]]()
        for name, many in people.items():
            in_blocks.update(dict.fromkeys(blocks_of(name), many))
            in_cells.update({(each.domain, each.task == NOISE, each.n): many for each in blocks_of(name)})
        enough = [
            each for each in in_blocks if in_cells[each.domain, each.task == NOISE, each.n] >= MIN_PEOPLE
        ]
        noise = {(each.domain, each.n) for each in in_blocks if each.task == NOISE}
        # At the smallest n, a bound is 1 or more for any R that people reach.
        bounds = sum(
            many
            for name, many in people.items()
            for each in blocks_of(name)
            if each.task != NOISE and each.n > LARGEST_SMALL_N and (each.domain, each.n) in noise
        )
        return cls(enough, stimulus_sets, noise, bounds)

    @property
    def noise_cells(self) -> set[tuple[str, int]]:
        """Each domain and n that has noise sessions."""
        return {(each.domain, each.n) for each in self.conditions if each.task == NOISE}

    @property
    def bounded_cells(self) -> set[tuple[str, int]]:
        """Each domain and n that has rule sessions, and an R for their bounds."""
        rules = {(each.domain, each.n) for each in self.conditions if each.task != NOISE}
        return rules & {*self.noise_cells, *self.supplied}

    def is_papers(self, domain: str) -> bool:
        """Whether all of the domain's items are like the paper's."""
        own = [items for name, items in self.stimulus_sets if name == domain] or [""]
        return all(published.is_papers_domain(domain, items) for items in own)


def _has_two_sizes(design: Design) -> bool:
    sizes = Counter(domain for domain, n in design.noise_cells if n > 1)
    return any(many > 1 for many in sizes.values())


def _has_words_and_shapes(design: Design) -> bool:
    at_one_n = any({("word", n), ("shape", n)} <= design.noise_cells for n in published.COMPARED_AT)
    return at_one_n and design.is_papers("word") and design.is_papers("shape")


def _has_a_small_n(design: Design) -> bool:
    return any(1 < n <= LARGEST_SMALL_N for _, n in design.noise_cells)


def _has_rules_in_two_domains(design: Design) -> bool:
    domains = Counter(n for _, n in design.bounded_cells)
    return any(many > 1 for many in domains.values())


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
        is_testable=_has_two_sizes,
        rule="Fit is scaled so that guessing is 0 and the cell's mean ceiling (the fit of perfect memory) is 1. "
        "Its slope on log₂ n must have a 95% interval below zero in every domain.",
        test=decisions.falls_with_n,
        decide=_falls_with_n,
        tables=("trends",),
        plots=("complexity",),
    ),
    Observation(
        number=2,
        text="Complexity is higher for words than for shapes",
        published="at n = 10, 20 and 40 (t tests, p < .05).",
        needs="word and shape noise sessions at n = 10, 20 or 40",
        is_testable=_has_words_and_shapes,
        rule="Word minus shape, averaged over those of n = 10, 20, and 40 that were run, must have a 95% interval "
        "above zero.",
        test=decisions.word_exceeds_shape,
        decide=_word_exceeds_shape,
        tables=("comparisons",),
        plots=("complexity",),
    ),
    Observation(
        number=3,
        text="Complexity is large, yet short of perfect even for five items",
        published="1.60 for shape and 1.76 for word at n = 5.",
        needs=f"noise sessions at an n from 2 to {LARGEST_SMALL_N}",
        is_testable=_has_a_small_n,
        rule="At each domain's smallest n, complexity must exceed guessing, and the avoidable mistakes in those "
        f"cells together must exceed a slip rate of {decisions.SLIP_RATE:.0%} (each by an exact one-sided p < .025).",
        test=decisions.large_but_limited,
        decide=_large_but_limited,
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
        decide=_bound_holds,
        plots=("bounds",),
        uses_rule_tasks=True,
    ),
    Observation(
        number=5,
        text="Overfitting grows with complexity",
        published="mean overfitting was 0.03, 0.08, 0.16 and 0.40 at R = 0.29, 0.67, 1.60 and 1.76.",
        needs="rule sessions in two domains at the same n, and an R for each",
        is_testable=_has_rules_in_two_domains,
        rule="The slope of overfitting on R across cells must have a 95% interval above zero. Since R varies with "
        "n, two domains must also differ in R (two-sided p < .05), and at the same n the higher must "
        f"overfit more, by over {LEAST_GAP:g} (one-sided p < .05, with each task as a stratum).",
        test=decisions.overfitting_grows,
        decide=_overfitting_grows,
        tables=("overfitting",),
        plots=("overfitting",),
        uses_rule_tasks=True,
    ),
)


def testable(design: Design) -> list[Observation]:
    """The observations that this design could test, with enough people."""
    return [each for each in OBSERVATIONS if each.is_testable(design)]


def design_of(found: Estimates) -> Design:
    """The design of one series: the conditions that it set out to fill, and any others that it has."""
    run = found.people[["domain", "task", "n"]].drop_duplicates().itertuples(index=False)
    with_bounds = found.bounds.dropna(subset="complexity")[["domain", "n"]].drop_duplicates()
    return Design(
        conditions={*found.designed, *(Condition(row.domain, row.task, row.n) for row in run)},
        stimulus_sets=list(domain_names(found.people)),
        supplied=set(with_bounds.itertuples(index=False, name=None)),
    )
