"""An experiment's report, with what every experiment says of a lab's own question, and the same for a plan."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from analysis.effects import precision, sensitivity, tables, views
from analysis.effects.fields import Fields
from analysis.effects.findings import findings_of
from analysis.effects.scores import (
    ANSWERS_AS_NOISY_AS_PEOPLE,
    GROUP_OF,
    Scores,
    each_series,
    with_tested_columns,
)
from analysis.effects.scoring import CellScores
from analysis.effects.terms import LEVELS, Term
from analysis.effects.wording import TEXT, Stated
from analysis.sample.dropout import dropout
from analysis.sample.sample import MAIN, WITHOUT_FLAGGED, Sample
from analysis.sample.series import GROUP
from analysis.statistics.effects import Effect
from analysis.statistics.intervals import ALPHA
from analysis.writing.description import Description
from analysis.writing.prose import environment
from analysis.writing.report import THE_ORIGINALS_CLAIMS, Finding, Report
from analysis.writing.sections import MOST_SHOWN, in_series
from analysis.writing.wording import MOST_IN_PROSE
from experiment.paradigms.analysis_plan import Hypothesis
from experiment.paradigms.variables import ARM
from plumbing.english import count
from plumbing.headers import heading


def with_questions(study: Description, own: CellScores) -> Description:
    """The description with the questions that it asks beside its hypotheses: whether something has any effect.

    It asks that of its arms, its groups and its covariates and, without hypotheses, of the factors that it varies.
    """
    options, variables, cells = study.options, study.variables, study.cells
    factors = (
        []
        if options.hypotheses
        else [one.name for one in variables.own_factors if cells[one.name].nunique() > 1]
    )
    left_to_claims = own.left_to_claims(study) if factors else ()
    factors = [name for name in factors if name not in left_to_claims]
    causes = [
        *([ARM.name] if len(study.arms) > 1 else []),
        *factors,
        *filter(None, [options.by]),
        *options.covariates,
    ]
    declared = {heading(hypothesis.of) for hypothesis in options.hypotheses.values()}
    measure = own.asked_about(study) or variables.main_measure
    questions = [
        Hypothesis(of=of, measure=measure)
        for of in dict.fromkeys(causes)
        if measure and heading(of) not in declared
    ]
    return replace(study, questions=questions)


def with_effects(
    report: Report, sample: Sample, fields: Fields, study: Description, own: CellScores
) -> Report:
    """The report with the hypotheses and questions first, then its own findings, and then the checks."""
    hypotheses, variables = sample.options.hypotheses, sample.variables
    samples = {
        name: list(each_series(own.by_cell(rows), sample, fields)) for name, rows in sample.samples.items()
    }
    every = samples[MAIN]
    unflagged = samples.get(WITHOUT_FLAGGED, every)
    checks = sensitivity.table(report.tables.get("sensitivity"), samples, study)
    made = {
        "effects": tables.effects(every, unflagged, hypotheses, own),
        "people": _people(report.tables.get("people"), sample, fields, every, own),
        "sensitivity": checks,
    }
    if hypotheses:
        made["hypotheses"] = tables.verdicts(every, unflagged, hypotheses)
    if fields.covariates:
        made["covariates"] = own.further_on_covariates(tables.covariates(every), samples, sample)
    if any(scores.rows[ARM.name].any() for scores in every):
        made |= {"arms": tables.means(every, ARM.name, variables, own), "dropout": dropout(sample.batch)}
    if by := sample.options.by:
        made["groups"] = tables.means(every, GROUP_OF + by, variables, own)
        made["groups"].insert(0, "field", by)

    sections = [in_series(findings_of(scores, study, own), scores.name) for scores in every[:MOST_SHOWN]]
    found = [finding for section in sections for finding in section.findings]
    first = [finding for finding in found if finding.verdict]
    main_tables = [view.table for view in report.views if view.is_checked]
    findings = [
        *first,
        *_dropout(made.get("dropout")),
        *_own_findings(report.findings, study, bool(first)),
        *(finding for finding in found if not finding.verdict),
        *sensitivity.finding(checks, main_tables, samples, study),
    ]
    script = environment("analysis.effects", is_prose=False).get_template("effects.R")
    text = script.render(variables=variables, answers_as_noisy=ANSWERS_AS_NOISY_AS_PEOPLE) + "\n"
    return replace(
        report,
        tables={**report.tables, **made},
        findings=findings,
        plots=[*(plot for section in sections for plot in section.plots), *report.plots],
        views=[
            *([views.of_hypotheses(made["hypotheses"], every, study)] if hypotheses else []),
            *report.views[:1],
            *views.of_effects(made, every, study),
            *report.views[1:],
            *sensitivity.views(checks, main_tables, study),
        ],
        cautions=[
            *(caution for section in sections for caution in section.cautions),
            *_without_group(every, by),
            *report.cautions,
        ],
        scripts={**report.scripts, **({"effects.R": text} if made["effects"]["p"].notna().any() else {})},
    )


def _own_findings(findings: Sequence[Finding], study: Description, has_questions: bool) -> list[Finding]:
    """The original's claims lead a study without arms. With hypotheses, only the page has them."""
    if study.options.hypotheses:
        return [replace(one, in_manuscript=False) if one.is_of_the_original else one for one in findings]
    claims = [one for one in findings if one.heading == THE_ORIGINALS_CLAIMS and one.in_manuscript]
    leading = claims if len(study.arms) < 2 else []
    if not (leading or has_questions):
        leading = [one for one in findings if one.summary]
    return [replace(one, is_main=True) if one in leading else one for one in findings]


def _people(
    given: pd.DataFrame | None, sample: Sample, fields: Fields, every: Sequence[Scores], own: CellScores
) -> pd.DataFrame:
    """people.csv: the experiment's own, or else its scores, with all that effects.R needs."""
    if given is None:
        variables = sample.variables
        names = ["participant", *(one.name for one in variables.own_factors), *variables.measures]
        given = own.by_cell(sample.scores)[[*names, "flags", "excluded", "session", *GROUP]]
    numbers = {
        session: number for number, scores in enumerate(every, 1) for session in scores.rows["session"]
    }
    people = with_tested_columns(given.reset_index(drop=True), sample, fields).drop(columns=ARM.name)
    return people.assign(series=people["session"].map(numbers).astype("Int64"))


def _without_group(every: Sequence[Scores], by: str | None) -> Iterator[str]:
    blank = (
        (scores.rows.loc[scores.rows[GROUP_OF + by] == "", "session"].nunique() for scores in every)
        if by
        else ()
    )
    if sessions := sum(blank):
        yield f"The field is blank for {count(sessions, 'session')}, left out of the comparison of groups only."


def _dropout(table: pd.DataFrame | None) -> Iterator[Finding]:
    if table is not None and len(pairs := table[table["dropped_a"] + table["dropped_b"] > 0]):
        is_uneven = bool((pairs["p_holm"] < ALPHA).any())
        evidence = TEXT.dropout(list(pairs.head(MOST_IN_PROSE).itertuples()), len(table) > 1, is_uneven)
        yield Finding(
            "Dropout", evidence, is_main=is_uneven, summary=TEXT.uneven_dropout() if is_uneven else ""
        )


def power_of(study: Description, own: CellScores) -> Iterator[str]:
    """What a preregistration says of the power for each hypothesis or, without any, each question."""
    assert study.study
    settings = study.study.settings
    quotas = {name: people for name, people in settings.quotas.items() if people}
    asked = list(enumerate(study.options.hypotheses.values(), 1)) or [(0, one) for one in study.questions]
    for place, hypothesis in asked:
        spread = precision.spread_of(hypothesis, settings, own)
        found = precision.of_design(hypothesis, settings, quotas, spread)
        if found and not math.isnan(found.detectable()):
            scale = Stated(
                Term(LEVELS, hypothesis.of),
                hypothesis.measure,
                Effect(is_correlation=found.is_correlation),
                study,
            )
            yield TEXT.power(place, hypothesis, found, spread, scale)
