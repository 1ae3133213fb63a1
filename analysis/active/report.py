"""The active-learning experiment's report, and the text of its preregistration."""

from collections.abc import Callable, Mapping
from functools import cache

import pandas as pd

from analysis.active import methods
from analysis.active.claims import CLAIMS, Design, claim_findings
from analysis.active.estimates import Estimates, estimate, no_estimates
from analysis.active.figures import plots
from analysis.active.published import CITATION
from analysis.active.scores import WHO, by_block, by_person
from analysis.active.theory import FLOOR_TEXT
from analysis.active.views import views
from analysis.sample.sample import Sample
from analysis.sample.series import GROUP, series
from analysis.writing import arms
from analysis.writing.arms import ArmScores
from analysis.writing.report import PreregistrationText, Report
from analysis.writing.sections import by_series, with_and_without_excluded
from experiment.paradigms.active.settings import ActiveSettings
from plumbing.english import count

MOSTLY_UNMOVED = 0.5

_TITLE = "Human active learning"
_LEAD = (
    "Participants hatch eggs to find the shape at which snakes give way to birds. Error is the distance from "
    "their guess to that threshold, where the whole range of shapes is 1. In theory it falls as 1/n after n "
    f"random eggs, and exponentially after well-chosen ones. Claims 1 to 6 are those of {CITATION}."
)
_ARMS = ArmScores(
    {"condition": "Condition", "noise": "Noise"}, "Noise", "the logarithm of a person's mean error in a block"
)
_GUESSES = [*WHO, "block", "noise", "threshold", "n", "guess", "error", "rt", "excluded", "session", *GROUP]


def preregistration(settings: ActiveSettings, stimulus_sets: Mapping[str, str]) -> PreregistrationText:
    """The preregistration's text, with the claims that the design can test."""
    hypotheses = [
        f"{claim.title}."
        for claim in CLAIMS
        if claim.is_testable(Design(settings.conditions, settings.noise))
    ]
    return PreregistrationText(
        _TITLE,
        hypotheses,
        methods.planned_procedure(settings),
        [methods.ANALYSIS, *arms.planned_method(settings, _ARMS)],
    )


def report(sample: Sample) -> Report:
    """The tables, findings, figures and methods for these people."""
    batch, guesses = sample.batch, sample.scores
    people = by_person(batch, guesses).reset_index(drop=True)

    @cache  # The bootstrap is slow, and both the tables and the findings need it.
    def of_sessions(sessions: frozenset[str]) -> Estimates:
        return estimate(guesses[guesses["session"].isin(sessions)])

    def estimated(piece: pd.DataFrame) -> Estimates:
        return of_sessions(frozenset(piece["session"].unique()))

    tables = with_and_without_excluded(guesses, lambda rows: _summaries(rows, estimated)) | {
        "sessions": people,
        "blocks": by_block(guesses),
        "guesses": guesses[_GUESSES].reset_index(drop=True),
    }

    def describe(piece: pd.DataFrame) -> Report:
        found = estimated(piece)
        return Report(
            findings=claim_findings(found.curves), plots=plots(found), methods=methods.procedure(batch, piece)
        )

    sections = by_series(batch, sample.counted, CITATION, describe, sample.series_columns)
    blocks = tables["blocks"]
    scores = blocks.assign(
        measure="log error", score=blocks["log_error"], panel=blocks["condition"], step=0.0
    )
    return Report(
        _TITLE,
        tables,
        sections.findings,
        sections.plots,
        views(tables),
        [*_cautions(people), *sections.cautions],
        [*sections.methods, methods.ANALYSIS],
        lead=_LEAD,
    ).with_section_first(arms.section(batch, scores, _ARMS))


def _summaries(
    guesses: pd.DataFrame, estimated: Callable[[pd.DataFrame], Estimates]
) -> dict[str, pd.DataFrame]:
    """The tables of every series, joined."""
    sets = [estimated(piece).tables for _, piece in series(guesses, GROUP)]
    tables = no_estimates()
    for name in tables:
        if filled := [found[name] for found in sets if len(found[name])]:
            tables[name] = pd.concat(filled, ignore_index=True)
    return tables


def _cautions(people: pd.DataFrame) -> list[str]:
    cautions = [
        "The spacing of the shapes puts a floor under the error. Decay constants and slopes are fitted only to "
        f"guesses made before the mean error reaches {FLOOR_TEXT}."
    ]
    if idle := int((people.loc[~people["excluded"], "unmoved_share"] > MOSTLY_UNMOVED).sum()):
        cautions.append(
            f"In {count(idle, 'session')}, most guesses were left at the starting egg, so the task may not have "
            "been done. They still count; the table of participants shows which."
        )
    return cautions
