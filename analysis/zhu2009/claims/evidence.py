"""Each observation's verdict, with the facts that templates/claims.txt puts into words."""

import math
from collections.abc import Collection

from analysis.sample.series import domain_names
from analysis.statistics.claims import NOT_SUPPORTED, SUPPORTED, TOO_LITTLE, Judgement, verdict
from analysis.statistics.intervals import ALPHA, exact_interval
from analysis.statistics.significance import Contrast
from analysis.writing.prose import Prose
from analysis.zhu2009.claims import decisions, published
from analysis.zhu2009.claims.arrays import Curve
from analysis.zhu2009.estimates import Estimates
from analysis.zhu2009.words import domain_in_words
from plumbing.english import spaced

_TEXT = Prose("analysis.zhu2009", "claims.txt")


def _names(found: Estimates) -> dict[Curve, str]:
    return {curve: domain_in_words(name) for curve, name in domain_names(found.people).items()}


def _rules_out(effects: list[tuple[Contrast, str, str]]) -> str:
    """The sentence on the effects beyond each interval's upper end. Each comes with its name and its unit."""
    ends = [(float(test.ci_high[0]), effect, unit) for test, effect, unit in effects]
    return _TEXT.rules_out([end for end in ends if not math.isnan(end[0])])


def _limits(found: Estimates, covered: Collection[Curve] | None = None) -> str:
    """The sentences on domains that the verdict leaves out, and on a study in which nobody learned."""
    names = _names(found)
    rest = (
        []
        if covered is None
        else [names[curve] for curve in domain_names(found.cells) if curve not in covered]
    )
    return _TEXT.limits(rest, decisions.learned_noise(found.arrays)[0])


def falls_with_n(found: Estimates) -> Judgement | None:
    if not (decided := decisions.falls_with_n(found.arrays)):
        return None
    names, is_supported = _names(found), decided.supported[0]
    trends = {names[curve]: trend for curve, trend in decided.trends.items()}
    falls = [(trend.times(-1), f"fall for {name}", " a doubling") for name, trend in trends.items()]
    evidence = _TEXT.trends(trends), _limits(found, decided.trends), "" if is_supported else _rules_out(falls)
    return Judgement(verdict(is_supported), spaced(*evidence))


def word_exceeds_shape(found: Estimates) -> Judgement | None:
    if not (decided := decisions.word_exceeds_shape(found.arrays)):
        return None
    names, is_supported, sentences, advantages = _names(found), decided.supported[0], [], []
    for (first, second), test in decided.differences.items():
        sizes = decisions.compared_at(found.arrays, (first, second))
        untested = [n for n in published.COMPARED_AT if n not in sizes]
        sentences.append(_TEXT.difference(names[first], names[second], test, sizes, untested))
        advantages.append((test, f"advantage for {names[first]}", ""))
    evidence = spaced(*sentences, _limits(found), "" if is_supported else _rules_out(advantages))
    return Judgement(verdict(is_supported), evidence)


def large_but_limited(found: Estimates) -> Judgement | None:
    if not (decided := decisions.large_but_limited(found.arrays)):
        return None
    names, rows = _names(found), found.cells.set_index(["domain", "stimulus_set", "n"])
    cells = [(names[cell.curve], cell.n, rows.loc[(*cell.curve, cell.n)]) for cell in decided.cells]
    made = int(decided.mistakes[0])
    evidence = _TEXT.limited(cells, decided, made, *map(float, exact_interval(made, decided.answers)))
    limits = _limits(found, [cell.curve for cell in decided.cells])
    return Judgement(verdict(decided.supported[0]), spaced(evidence, limits))


def bound_holds(found: Estimates) -> Judgement:
    if not (tally := decisions.bound_holds(found.arrays)):
        return Judgement(TOO_LITTLE, _TEXT.no_bounds())
    informative, failures, p = int(tally.informative[0]), int(tally.failures[0]), float(tally.p[0])
    low, high = map(float, exact_interval(failures, informative))
    counted = _TEXT.bounds(tally.bounds, informative, failures, low, high, found.delta, p)
    if p < ALPHA:
        return Judgement(NOT_SUPPORTED, spaced(counted, _TEXT.too_many_failures(low)))
    if informative < decisions.MIN_BOUNDS:
        return Judgement(TOO_LITTLE, spaced(counted, _TEXT.too_few_bounds(decisions.MIN_BOUNDS)))
    if not tally.learned[0]:
        return Judgement(TOO_LITTLE, spaced(counted, _TEXT.no_rule_learning()))
    if not tally.supported[0]:
        return Judgement(TOO_LITTLE, spaced(counted, _TEXT.more_failures_by_chance()))
    at_floor = int(tally.failures_at_floor[0])
    is_telling = at_floor > found.delta * tally.bounds + 0.5
    evidence = spaced(counted, _TEXT.with_a_guessers_r(at_floor, tally.bounds))
    return Judgement(SUPPORTED, evidence, qualification="" if is_telling else _TEXT.holds_for_guessers())


def overfitting_grows(found: Estimates) -> Judgement | None:
    decided = decisions.overfitting_grows(found.arrays)
    if not decided or math.isnan(decided.across.estimate[0]):
        return None
    names, gaps, effects = _names(found), [], [(decided.across, "rise in overfitting", " for each unit of R")]
    for pair, gap in decided.gaps.items():
        sign = -1 if gap.higher[0] < 0 else 1
        (higher, lower), overfitting = (names[curve] for curve in pair[::sign]), gap.overfitting.times(sign)
        in_r = gap.complexity.times(sign) if gap.complexity else None
        gaps.append((higher, lower, overfitting, in_r, decisions.compared_at(found.arrays, pair)))
        effects.append((overfitting, f"excess for {higher} over {lower}", ""))
    evidence = _TEXT.overfitting(decided.across, gaps)
    if not gaps:
        return Judgement(TOO_LITTLE, evidence)
    if decided.supported[0]:
        return Judgement(SUPPORTED, evidence)
    unlearned = "" if decided.learned[0] else _TEXT.no_rule_learning()
    return Judgement(NOT_SUPPORTED, spaced(evidence, unlearned, _rules_out(effects)))
