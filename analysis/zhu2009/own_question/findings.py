"""What the report says of a lab's own question."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from analysis.statistics.claims import DIFFERENCE_FOUND, NEGLIGIBLE, OPPOSITE, SUPPORTED, UNDECIDED
from analysis.statistics.intervals import ALPHA
from analysis.writing.report import Finding, Report, View
from analysis.writing.wording import (
    Written,
    interval,
    number,
    p_is,
    proportion,
    serial,
    spelled,
    t_test,
    with_interval,
)
from analysis.zhu2009.own_question import effects
from analysis.zhu2009.own_question.data import SeriesData
from analysis.zhu2009.own_question.figure import plot_of
from analysis.zhu2009.own_question.hypotheses import Judged, judge
from analysis.zhu2009.own_question.terms import CORRELATION, TREND
from analysis.zhu2009.words import Label, expectation, level_in_words, measure_in_words
from experiment.paradigms.analysis_plan import ACCURACY, ARM, DOMAIN, Hypothesis, N
from plumbing.english import capitalized, spaced

_AS_A_VERB = {
    SUPPORTED: "was supported",
    OPPOSITE: "was contradicted",
    NEGLIGIBLE: "concerns an effect that proved negligible",
    UNDECIDED: "remains undecided",
}
_CI = {"ci_low..ci_high": "95% CI"}
_TERM = {"measure": "Measure", "term": "Effect of", "contrast": "Contrast"}
HYPOTHESES_VIEW = View(
    "hypotheses",
    "The Hypotheses",
    {
        "name": "Hypothesis",
        "verdict": "Verdict",
        "measure": "Measure",
        "contrast": "Contrast",
        "estimate": "Estimate",
    }
    | {**_CI, "p": "p", "people": "People", "smallest": "Smallest effect", "p_equivalence": "Equivalence p"},
    digits=3,
    in_terminal=7,
    with_excluded=True,
    proportions=("estimate", "ci_low..ci_high", "smallest"),
)


def views(table: pd.DataFrame, label: Label) -> list[View]:
    """The views of effects.csv: all tests, and those without the flagged sessions if there are any."""
    rows = table.assign(term=table["term"].map(lambda name: label(name).replace(" x ", " × ")))
    adjusted = {"p_holm": "Holm p"} if (table["p_holm"] > table["p"]).any() else {}
    in_r = {"complexity_difference": "Effect on R", "complexity_low..complexity_high": "95% CI for R"}
    check = {"people_unflagged": "People", "estimate_unflagged": "Estimate"}
    check |= {"ci_low_unflagged..ci_high_unflagged": "95% CI", "p_unflagged": "p"}
    proportions = ("estimate", "ci_low..ci_high", "estimate_unflagged", "ci_low_unflagged..ci_high_unflagged")
    return [
        View(
            "effects",
            "Effects Over the Whole Study",
            _TERM
            | {"people": "People", "estimate": "Estimate", **_CI, "statistic": "t", "df": "df", "p": "p"}
            | adjusted
            | in_r,
            "The effect on R is the same contrast in complexity."
            if table["complexity_difference"].notna().any()
            else "",
            digits=3,
            rows=rows,
            with_excluded=True,
            proportions=proportions,
        ),
        View(
            "effects",
            "Effects Without the Flagged Sessions",
            _TERM | check,
            digits=3,
            rows=rows[rows["people_unflagged"] < rows["people"]],
            name="effects_unflagged",
            proportions=proportions,
            is_check=True,
        ),
    ]


def answers(
    hypotheses: Mapping[str, Hypothesis], are_declared: bool, data: SeriesData, label: Label
) -> Report:
    """A main finding and a figure for each hypothesis, or each open question."""
    findings, plots, unflagged = [], [], data.without_flagged()
    for place, (name, hypothesis) in enumerate(hypotheses.items(), 1):
        judged, claim = judge(name, hypothesis, data), expectation(hypothesis, label)
        summary = _summary(judged, label)
        evidence = spaced(
            _summary(judged, label, with_test=True), *_further(judged, data, unflagged, are_declared)
        )
        finding = Finding(
            f"H{place} ({name}): {capitalized(claim)}",
            f"Hypothesis {place}, that {claim}, {_AS_A_VERB[judged.verdict]}. {evidence}",
            judged.verdict,
            tables=("hypotheses",),
            is_main=True,
            summary=summary,
            heading="Tests of the Hypotheses",
        )
        if not are_declared:
            verdict = DIFFERENCE_FOUND if judged.verdict == SUPPORTED else judged.verdict
            title = f"Whether {claim}"
            finding = replace(
                finding,
                claim=title,
                evidence=evidence,
                verdict=verdict,
                tables=("effects", "effects_unflagged"),
                heading="Main Comparisons",
            )
        if judged.term:
            plots.append(plot_of(judged, data, f"question{place}", label))
            finding = replace(finding, plots=(plots[-1].name,))
        findings.append(finding)
    return Report(findings=findings, plots=plots)


def other_effects(table: pd.DataFrame, asked: Mapping[str, Hypothesis], label: Label) -> list[Finding]:
    """The finding on one series' rows of effects.csv that no main finding is about."""
    main = {(each.of, each.measure) for each in asked.values()}
    others = table[~pd.MultiIndex.from_frame(table[["term", "measure"]]).isin(main)].dropna(subset="p")
    found = others[others["p_holm"] < ALPHA].groupby(["measure", "term"], sort=False)["p_holm"].min()
    said = "; ".join(
        f"{measure} varied with "
        + serial(f"{_term_in_words(term, label)} ({p_is(p)})" for term, p in terms[measure].items())
        for measure, terms in found.groupby("measure")
    )
    which = (
        "In exploratory tests of the other factors" if asked else "In one exploratory test for each factor"
    )
    evidence = f"{which}, {said}." if said else f"{which}, no p was under .05."
    finding = Finding("Overall Effects", evidence, tables=("effects", "effects_unflagged"))
    return [finding] if len(others) else []


def _term_in_words(name: str, label: Label) -> str:
    ours = {ARM: "the arm", DOMAIN: "the domain", N: "the number of studied items"}
    first, _, second = name.partition(" x ")
    if first == ARM and second:
        return f"the interaction of arm and {second}"
    return ours.get(name) or label(name)


def _written(judged: Judged) -> tuple[int, Written]:
    if judged.effect.is_correlation:
        return 2, proportion
    return (3, proportion) if judged.hypothesis.measure == ACCURACY else (2, number)


def _summary(judged: Judged, label: Label, with_test: bool = False) -> str:
    """The estimate in one sentence. It names a direction only if the test shows one."""
    if judged.term is None:
        return f"It could not be tested, as {judged.note}."
    effect, term, (digits, written) = judged.effect, judged.term, _written(judged)
    measure, adjusted = (
        measure_in_words(judged.hypothesis.measure, label),
        "" if judged.tests == 1 else "adjusted ",
    )
    limits = interval(*effect.interval(judged.alpha), digits, written)
    size, is_reliable = f"{written(effect.estimate, digits)}, {adjusted}95% CI {limits}", judged.p < ALPHA
    among = f"among {spelled(effect.people, 'participant')}"
    if term.kind == CORRELATION:
        r, test = (f"r({effect.df:,.0f})", f", {p_is(judged.p)}") if with_test else ("r", "")
        return f"Within cells and {among}, {measure} and {label(term.of)} correlated at {r} = {size}{test}."
    if with_test:
        size += f", {t_test(effect.statistic, effect.df, judged.p, f'{adjusted}p')}"
    if term.kind == TREND:
        return (
            f"{capitalized(among)}, each doubling of the number of studied items changed {measure} by {size}."
        )
    first, second = (level_in_words(term.of, level, label) for level in term.levels)
    if is_reliable:
        direction = "lower" if effect.estimate < 0 else "higher"
        return f"{capitalized(among)}, {measure} was {direction} {first} than {second}, with a difference of {size}."
    return f"{capitalized(among)}, {measure} {first} minus that {second} was {size}."


def _further(judged: Judged, data: SeriesData, unflagged: SeriesData, is_declared: bool) -> Iterator[str]:
    if judged.term is None:
        return
    hypothesis, (digits, written) = judged.hypothesis, _written(judged)
    if len(hypothesis.order) > 2 or judged.tests > 1:
        yield "Of the pairs that were compared, this one decided the matter."
    in_r = effects.in_complexity(judged.term, data, hypothesis.measure)
    if not math.isnan(in_r.estimate):
        yield f"In complexity, the same contrast was {with_interval(in_r.estimate, *in_r.interval())}."
    if hypothesis.smallest and judged.verdict in (NEGLIGIBLE, UNDECIDED):
        shown = "showed" if judged.verdict == NEGLIGIBLE else "did not show"
        smallest = written(hypothesis.smallest, digits)
        yield f"The equivalence test {shown} that the effect lies within ±{smallest}, {p_is(judged.p_equivalence)}."
    check = judged if unflagged is data else judge(judged.name, hypothesis, unflagged)
    if check.term and (flagged := judged.effect.people - check.effect.people) > 0:
        same = "the same" if check.verdict == judged.verdict else check.verdict
        verdict = f", and the verdict {same}" if is_declared else ""
        estimate = written(check.effect.estimate, digits)
        yield (
            f"Without the {spelled(flagged, 'flagged participant')}, the estimate was {estimate} "
            f"({p_is(check.p)}){verdict}."
        )
