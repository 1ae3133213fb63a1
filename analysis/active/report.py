"""The active-learning experiment's report, and the text of its preregistration."""

from collections.abc import Callable
from functools import cache

import pandas as pd

from analysis.active import methods
from analysis.active.claims import CLAIMS, Design, claim_findings
from analysis.active.estimates import Estimates, estimate, no_estimates
from analysis.active.figures import plots
from analysis.active.scores import WHO, by_block, by_person
from analysis.active.theory import FLOOR_TEXT
from analysis.active.views import views
from analysis.sample.sample import Sample
from analysis.sample.series import GROUP, series
from analysis.statistics.claims import MIN_PEOPLE
from analysis.writing import arms
from analysis.writing.arms import ArmScores
from analysis.writing.description import Description
from analysis.writing.report import PreregistrationText, Report
from analysis.writing.sections import by_series, claims_first, with_and_without_excluded
from plumbing.english import count

MOSTLY_UNMOVED = 0.5

_TITLE = "Human Active Learning"
_LEAD = (
    "Participants hatch eggs to find the shape at which snakes give way to birds. Error is the distance from "
    "their guess to that threshold, where the whole range of shapes is 1. In theory it falls as 1/n after n "
    "random eggs, and exponentially after well-chosen ones."
)
_ARMS = ArmScores(
    {"condition": "Condition", "noise": "Noise"}, "Noise", "the logarithm of a person's mean error in a block"
)
_GUESSES = [*WHO, "block", "noise", "threshold", "n", "guess", "error", "rt", "excluded", "session", *GROUP]


def preregistration(description: Description) -> PreregistrationText:
    """The preregistration's text, with the claims that the design can decide in some arm."""
    arms = max(1, len(description.arms))
    enough = [name for name, people in description.design.items() if people >= MIN_PEOPLE * arms]
    designs = [Design(enough, variant.settings["noise"]) for variant in description.variants]
    claims = [claim for claim in CLAIMS if enough and any(map(claim.is_testable, designs))]
    return PreregistrationText(_TITLE, methods.paragraphs(description, claims, _ARMS.scored))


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
        conditions = {
            *piece["condition"].unique(),
            *(name for name, people in batch.design_of(piece).items() if people),
        }
        design = Design(conditions, found.curves.noise.tolist())
        return Report(findings=claim_findings(found.curves, design), plots=plots(found))

    sections = by_series(sample.counted, describe, sample.series_columns)
    blocks = tables["blocks"]
    scores = blocks.assign(
        measure="log error", score=blocks["log_error"], panel=blocks["condition"], step=0.0
    )
    description = Description.of(sample)
    told = [claim for claim in CLAIMS if any(finding.claim == claim.title for finding in sections.findings)]
    return Report(
        _TITLE,
        tables,
        sections.findings if len(description.arms) > 1 else claims_first(sections.findings),
        sections.plots,
        views(tables),
        [*_cautions(people), *sections.cautions],
        methods.paragraphs(description, told, _ARMS.scored),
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
            "been done. They still count; sessions.csv shows which."
        )
    return cautions
