"""What the report says of one series' hypotheses, open questions and further effects."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from analysis.effects.figure import plot_of
from analysis.effects.hypotheses import Decision, judge, terms_of
from analysis.effects.model import Model
from analysis.effects.scores import Scores
from analysis.effects.scoring import CellScores
from analysis.effects.tables import imbalances, in_complexity, tests_of
from analysis.effects.terms import LEVELS, Term
from analysis.effects.wording import TEXT, Stated
from analysis.statistics.claims import DIFFERENCE_FOUND, SUPPORTED
from analysis.statistics.intervals import ALPHA, t_interval
from analysis.statistics.significance import holm
from analysis.writing.description import Description
from analysis.writing.report import Finding, Report
from analysis.writing.sections import file_name
from experiment.paradigms.analysis_plan import Hypothesis
from plumbing.english import capitalized, spaced

_MOST_EXPLORATORY = 4


def findings_of(scores: Scores, study: Description, own: CellScores) -> Report:
    """A finding and a figure for each hypothesis and each open question, and a finding on the other effects."""
    declared, findings, plots = study.options.hypotheses, [], []
    asked = [(f"hypothesis-{file_name(name)}", name, hypothesis) for name, hypothesis in declared.items()]
    asked += [(f"effect-{file_name(f'{one.of} on {one.measure}')}", "", one) for one in study.questions]
    figures = Counter(figure for figure, _, _ in asked)
    for place, (usual, name, hypothesis) in enumerate(asked, 1):
        figure = usual if figures[usual] == 1 else f"{usual}-{place}"
        decision = judge(hypothesis, scores)
        finding = _declared(place, name, decision, study) if name else _open(decision, study)
        if decision.term:
            plots.append(plot_of(decision, scores, figure, study))
            stated = stated_of(decision, study)
            evidence = spaced(finding.evidence, TEXT.sentence(stated), _further(decision, scores, study, own))
            finding = replace(
                finding, evidence=evidence, summary=TEXT.sentence(stated, False), plots=[figure]
            )
        findings.append(finding)
    uneven = list(_imbalances(scores, study))
    return Report(
        findings=[
            *findings,
            *uneven,
            *_exploratory(scores, study, [one for _, _, one in asked]),
        ],
        plots=plots,
        cautions=[finding.summary for finding in uneven],
    )


def stated_of(decision: Decision, study: Description) -> Stated:
    """The effect that a verdict rests on."""
    assert decision.term
    return Stated(decision.term, decision.hypothesis.measure, decision.effect, study, decision.tests)


def _declared(place: int, name: str, decision: Decision, study: Description) -> Finding:
    untested = "" if decision.term else TEXT.untested(decision)
    return Finding(
        f"H{place} ({name}): {capitalized(TEXT.claim(decision.hypothesis, study))}",
        spaced(TEXT.verdict(place, decision, study), untested),
        decision.verdict,
        tables=("hypotheses",),
        is_main=True,
        summary=untested,
        heading="Tests of the Hypotheses",
    )


def _open(decision: Decision, study: Description) -> Finding:
    is_main = not study.options.hypotheses
    return Finding(
        f"Whether {TEXT.claim(decision.hypothesis, study)}",
        TEXT.question(decision, study),
        DIFFERENCE_FOUND if decision.verdict == SUPPORTED else decision.verdict,
        tables=("effects",),
        is_main=is_main,
        summary="" if decision.term else TEXT.untested(decision),
        heading="Main Comparisons" if is_main else "Further Comparisons",
    )


def _further(decision: Decision, scores: Scores, study: Description, own: CellScores) -> str:
    assert decision.term
    measure = decision.hypothesis.measure
    effect = in_complexity(decision.term, measure, scores, own)
    in_r = None if math.isnan(effect.p) else Stated(decision.term, own.in_complexity[measure], effect, study)
    return TEXT.further(
        decision, stated_of(decision, study), dict(_means(decision.term, measure, scores, study)), in_r
    )


def _means(
    term: Term, measure: str, scores: Scores, study: Description
) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Each compared level's mean with its t interval, over the people who enter the comparison."""
    if term.kind == LEVELS and (model := Model.of(term, measure, scores)):
        ends = (0, 1) if study.is_a_share(measure) else (None, None)
        for level, side in zip(term.levels, model.sides, strict=True):
            people = model.rows[side].groupby("session")["score"].mean()
            yield (
                study.where(term.of, level),
                tuple(pd.Series([people.mean(), *t_interval(people)]).clip(*ends)),
            )


def _imbalances(scores: Scores, study: Description) -> Iterator[Finding]:
    for covariate in scores.fields.covariates:
        if effects := [Stated(*test, study) for test in imbalances(covariate, scores)]:
            summary = TEXT.imbalance(covariate, effects, study)
            sentences = (TEXT.sentence(stated, with_people=False) for stated in effects[:_MOST_EXPLORATORY])
            yield Finding(
                "Covariates That Differed Between Cells", spaced(summary, *sentences), summary=summary
            )


def _exploratory(scores: Scores, study: Description, asked: Sequence[Hypothesis]) -> Iterator[Finding]:
    """The tests that no other finding is about. Those of one term's pairs are adjusted for their number."""
    told = {(term.name, one.measure) for one in asked for term in terms_of(one, scores)}
    families: dict[tuple[str, str], list[Stated]] = {}
    for term, measure, effect in tests_of(scores, study.options.hypotheses):
        if (term.name, measure) not in told and not math.isnan(effect.p):
            families.setdefault((term.name, measure), []).append(Stated(term, measure, effect, study))
    reliable = [
        stated
        for family in families.values()
        for stated, p in zip(family, holm([stated.p for stated in family]), strict=True)
        if p < ALPHA
    ]
    if families:
        reliable.sort(key=lambda stated: stated.p)
        evidence = TEXT.exploratory(sum(map(len, families.values())), reliable, _MOST_EXPLORATORY)
        yield Finding("Exploratory Tests", evidence, tables=("effects",))
