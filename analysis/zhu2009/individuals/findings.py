"""The part of the report that is about individuals."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.sample.fields import Covariates
from analysis.sample.series import domain_names
from analysis.writing.figures import COLOURS, literal, panels, points, size_for
from analysis.writing.report import Finding, Plot, Report, View
from analysis.writing.wording import MOST_IN_PROSE, joined, number, p_is
from analysis.zhu2009.individuals.covariates import with_values
from analysis.zhu2009.individuals.formulas import FEWEST
from analysis.zhu2009.individuals.tables import WANTED_RELIABILITY
from analysis.zhu2009.scores import CONDITION
from experiment.paradigms.zhu2009.settings import NOISE
from plumbing.english import capitalized, count

BLOCKS_METHOD = (
    "A person's blocks in a cell are averaged first, so m counts people. Where the same people are in several "
    "cells, the tests between those cells are paired. Estimates from each person's first block are also given apart."
)
RELIABILITY_METHOD = (
    "The reliability of a person's mean over blocks is coefficient alpha (Cronbach, 1951). Each limit of its "
    "interval is the outer of the F interval's (Feldt, 1965) and the jackknife's. The blocks that would give a "
    "reliability of .80 follow from the Spearman–Brown formula."
)
COVARIATES_METHOD = (
    "Each covariate is correlated with a person's mean score in each condition, by Pearson's r with Fisher's "
    "interval, widened to the jackknife's where scores are skewed. The main score is signed accuracy, the "
    "share of studied items answered with their label: unlike fit, "
    "it does not reward getting them all wrong. The tests of each score are adjusted for their number (Holm, 1979). "
    "Where people did a condition more than once, r is also divided by the square root of the score's reliability, "
    "with an interval for that ratio (Donner & Zou, 2012). The covariate's own unreliability is not corrected for."
)
_CONDITION = {"domain": "Domain", "task": "Task", "n": "n"}
_CI = {"ci_low..ci_high": "95% CI"}
SUMMARY_VIEWS = (
    View(
        "covariates",
        "Correlations with covariates",
        {"covariate": "Covariate", **_CONDITION, "measure": "Measure", "people": "m", "r": "r", **_CI}
        | {
            "p": "p",
            "p_holm": "Holm p",
            "r_corrected": "Corrected r",
            "corrected_low..corrected_high": "Its 95% CI",
        }
        | {"r_first_block": "r, first block"},
        "The corrected r is what a perfectly reliable score would give. There is none where reliability is unknown "
        "or not above zero.",
        with_excluded=True,
    ),
    View(
        "reliability",
        "Reliability of a person's score",
        {**_CONDITION, "measure": "Measure", "people": "m", "blocks": "Blocks", "reliability": "Alpha", **_CI}
        | {"one_block": "One block's", "blocks_for_80": "Blocks for .80"},
        "Cronbach's alpha of the mean over blocks, among those who did them all.",
        with_excluded=True,
    ),
)
PEOPLE_VIEW = View(
    "people",
    "Each participant's mean over blocks",
    {"participant": "Participant", **_CONDITION, "blocks": "Blocks", "fit": "Fit", "accuracy": "Accuracy"}
    | {"shrunken_accuracy": "Shrunken accuracy", **_CI, "overfitting": "Overfitting"},
    "The shrunken accuracy is drawn towards the others' by as much as chance explains the differences. It is the "
    "better guess at a person's true accuracy, and is not for further statistics.",
)


def of_series(people: pd.DataFrame, tables: Mapping[str, pd.DataFrame], covariates: Covariates) -> Report:
    """The findings and figures for one series, from its rows of covariates.csv and reliability.csv."""
    names, findings, plots = domain_names(people), [], []
    for index, name in enumerate(list(covariates)[:MOST_IN_PROSE]):
        rows = tables["covariates"][tables["covariates"]["covariate"] == name].dropna(subset="r")
        evidence = " ".join(_correlations(rows, name, names))
        plot = f"covariate{index + 1}" if index else "covariates"
        findings.append(Finding(f"Scores against {name}", evidence, tables=("covariates",), plots=(plot,)))
        if len(main := rows[rows["measure"] == "accuracy"]):
            caption = f"Each person's mean accuracy on the studied items against {name}, with the least-squares line."
            draw = partial(_scatter, people, main, covariates[name])
            plots.append(Plot(plot, caption, draw, size_for(len(main))))
    if "reliability" in tables and len(alphas := tables["reliability"]):
        findings.append(Finding("Reliability", _reliabilities(alphas, names), tables=("reliability",)))
    return Report(findings=findings, plots=plots)


def _share(value: float) -> str:
    """A number that cannot exceed 1, as APA style writes it: .35."""
    return number(value).replace("0.", ".") if abs(value) < 1 else number(value)


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{_share(value)}, 95% CI [{_share(low)}, {_share(high)}]"


def _condition(row: Any, names: Mapping[tuple[str, str], str]) -> str:
    task = f" {row.task}" if row.task != NOISE else ""
    return f"{names[row.domain, row.stimulus_set]}{task} at n = {row.n}"


def _correlations(rows: pd.DataFrame, name: str, names: Mapping[tuple[str, str], str]) -> Iterator[str]:
    def said(row: Any) -> str:
        p = p_is(row.p_holm, "Holm-adjusted p" if (rows["p"] != rows["p_holm"]).any() else "p")
        r = _with_interval(row.r, row.ci_low, row.ci_high)
        text = f"for {_condition(row, names)}, r({row.people - 2}) = {r}, {p}"
        corrected = _with_interval(row.r_corrected, row.corrected_low, row.corrected_high)
        if abs(row.r_corrected) == 1:
            corrected += ", where the formula passes 1 and is cut off"
        return text if pd.isna(row.r_corrected) else f"{text} (corrected for reliability, {corrected})"

    if rows.empty:
        yield f"No condition has {FEWEST} people who differ both in {name} and in their scores."
        return
    for measure, own in rows.groupby("measure"):
        yield f"The correlation of {measure} with {name} was: {joined(map(said, own.itertuples()))}."
    if rows["reliability"].isna().all():
        yield "One block measures a person poorly, which weakens any correlation. Correcting for that takes several."


def _reliabilities(alphas: pd.DataFrame, names: Mapping[tuple[str, str], str]) -> str:
    def said(row: Any) -> str:
        needed = (
            f"{_share(WANTED_RELIABILITY)} would take {count(row.blocks_for_80, 'block')}"
            if pd.notna(row.blocks_for_80)
            else "no sign that people differ"
        )
        alpha = _with_interval(row.reliability, row.ci_low, row.ci_high)
        return f"for {_condition(row, names)} over {row.blocks} blocks, α = {alpha} ({needed})"

    sentences = [
        f"The reliability of {measure} was: {joined(map(said, own.itertuples()))}."
        for measure, own in alphas.dropna(subset="reliability").groupby("measure")
    ]
    return " ".join(sentences) or f"No condition has {FEWEST} people with several blocks whose scores differ."


def _scatter(people: pd.DataFrame, rows: pd.DataFrame, values: pd.Series, figure: Figure) -> None:
    cells, names = people.groupby(CONDITION), domain_names(people)
    for axes, row in zip(panels(figure, len(rows)), rows.itertuples(), strict=True):
        own = with_values(
            cells.get_group(tuple(getattr(row, name) for name in CONDITION)), values, row.measure
        )
        points(axes, own["x"], own["y"], COLOURS[0], 0, ms=4, alpha=0.55)
        ends = np.array([own["x"].min(), own["x"].max()])
        axes.autoscale_view()
        axes.set_ylim(axes.get_ylim())  # The line may leave the range of possible scores.
        line = own["y"].mean() + row.slope * (ends - own["x"].mean())
        axes.plot(ends, line, color=COLOURS[1])
        found = f"r = {_share(row.r)} [{_share(row.ci_low)}, {_share(row.ci_high)}], m = {row.people}"
        axes.set(title=f"{literal(_condition(row, names))}\n{found}", xlabel=literal(row.covariate))
        axes.set_ylabel(capitalized(row.measure))
