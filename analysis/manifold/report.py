"""The manifold experiment's report, and the text of its preregistration."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from analysis.manifold import claims, figures, methods
from analysis.manifold.estimates import estimate
from analysis.manifold.findings import about_kernels
from analysis.manifold.published import CITATION
from analysis.manifold.selection import select
from analysis.manifold.views import views
from analysis.sample.sample import Sample
from analysis.sample.series import learner
from analysis.writing import arms
from analysis.writing.arms import ArmScores
from analysis.writing.report import PreregistrationText, Report
from analysis.writing.sections import by_series, with_and_without_excluded
from experiment.learners.manifold import GRAPH
from experiment.paradigms.manifold.participant import RELUCTANT
from experiment.paradigms.manifold.settings import ManifoldSettings

_TITLE = "Human manifold learning"
_LEAD = (
    "Participants sort 82 cards from two or four labelled ones. Where the cards form two curved chains, the "
    "moons, they can follow those chains (the graph model) or use a simpler rule. Each sort is compared with "
    f"seven models. The claims are those of {CITATION}."
)
_ARMS = ArmScores(
    {"condition": "Condition"}, "Condition", "the share of cards sorted as the graph model sorts them"
)
ARM_STEP = 0.25
"""About what it changes in that share if a person follows another model."""
_KERNELS = "A computation about the stimuli: it uses nobody's answers, and is the same in every report"


def preregistration(settings: ManifoldSettings, stimulus_sets: Mapping[str, str]) -> PreregistrationText:
    """The preregistration's text, with the claims whose conditions the design has."""
    hypotheses = [f"{claim.title}." for claim in claims.CLAIMS if claim.is_testable(settings.conditions)]
    return PreregistrationText(
        _TITLE,
        hypotheses,
        [methods.planned_procedure(settings)],
        [methods.ANALYSIS, *arms.planned_method(settings, _ARMS)],
    )


def report(sample: Sample) -> Report:
    """The tables, findings, figures and methods for these people."""
    batch, everyone = sample.batch, sample.scores
    people, selection = sample.counted, select()
    tables = {"attribution": everyone.drop(columns="classes")} | with_and_without_excluded(
        everyone, lambda rows: estimate(rows).tables
    )
    tables |= {name: table.copy() for name, table in selection.tables.items()}

    def describe(piece: pd.DataFrame) -> Report:
        found = estimate(piece)
        return Report(
            findings=claims.claim_findings(found),
            plots=figures.plots(found),
            methods=[methods.procedure(batch, piece), methods.DEPARTURES_TEXT],
        )

    sections = by_series(batch, people, CITATION, describe)
    cautions = list(sections.cautions)
    if RELUCTANT in map(learner, people["protocol"].unique()):
        cautions.append(
            f"The {RELUCTANT} learner acts out the published account, so it supports that account by design."
        )
    scores = everyone.assign(measure="graph agreement", score=everyone[GRAPH], panel="", step=ARM_STEP)
    return Report(
        _TITLE,
        tables,
        [
            *sections.findings,
            *(replace(finding, series=_KERNELS) for finding in about_kernels(selection)),
        ],
        [*sections.plots, figures.of_kernels(selection.tables["hyperparameters"])],
        views(tables),
        cautions,
        [*sections.methods, methods.ANALYSIS, methods.model_selection(selection.chosen)],
        lead=_LEAD,
    ).with_section_first(arms.section(batch, scores, _ARMS))
