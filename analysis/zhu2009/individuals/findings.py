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
from analysis.writing.report import Finding, Plot, View
from analysis.writing.wording import MOST_IN_PROSE, proportion, spelled, with_interval
from analysis.zhu2009.individuals.covariates import with_values
from analysis.zhu2009.scores import CONDITION
from analysis.zhu2009.words import Label, domain_in_words
from experiment.paradigms.zhu2009.settings import NOISE
from plumbing.english import capitalized

_CONDITION = {"domain": "Domain", "task": "Task", "n": "n"}
_CI = {"ci_low..ci_high": "95% CI"}
SUMMARY_VIEWS = (
    View(
        "covariates",
        "Correlations With Covariates in Each Cell",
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
        proportions=("r", "ci_low..ci_high", "r_corrected", "corrected_low..corrected_high", "r_first_block"),
        with_excluded=True,
    ),
    View(
        "reliability",
        "Reliability of a Participant's Score",
        {**_CONDITION, "measure": "Measure", "people": "m", "blocks": "Blocks", "reliability": "Alpha", **_CI}
        | {"one_block": "One block's", "blocks_for_80": "Blocks for .80"},
        "Cronbach's alpha of the mean over blocks, among those who did them all.",
        proportions=("reliability", "ci_low..ci_high", "one_block"),
        with_excluded=True,
    ),
)
PEOPLE_VIEW = View(
    "people",
    "Each Participant's Mean Over Blocks",
    {**_CONDITION, "blocks": "Blocks", "fit": "Fit", "accuracy": "Accuracy"}
    | {"shrunken_accuracy": "Shrunken accuracy", **_CI, "overfitting": "Overfitting"},
    "The shrunken accuracy is drawn towards the others' by as much as chance explains the differences. It is the "
    "better guess at a person's true accuracy, and is not for further statistics.",
    in_manuscript=False,
)


def plots(people: pd.DataFrame, table: pd.DataFrame, covariates: Covariates, label: Label) -> Iterator[Plot]:
    """A figure for each covariate, from one series' rows of covariates.csv."""
    for index, name in enumerate(list(covariates)[:MOST_IN_PROSE]):
        rows = table[(table["covariate"] == name) & (table["measure"] == "accuracy")].dropna(subset="r")
        if len(rows):
            yield Plot(
                f"covariate{index + 1}" if index else "covariates",
                "Dots are participants' mean accuracy on the studied items, and the line is fitted by least squares.",
                partial(_scatter, people, rows.assign(covariate=label(name)), covariates[name]),
                size_for(len(rows)),
                f"Accuracy Against {label(name)} in Each Cell",
            )


def reliability_finding(table: pd.DataFrame | None, has_covariates: bool) -> list[Finding]:
    """The finding on reliability.csv, if the study has it."""
    rows = None if table is None else table[table["measure"] == "accuracy"].dropna(subset="reliability")
    if rows is None or rows.empty:
        return []
    if len(rows) == 1:
        row = rows.iloc[0]
        alpha = with_interval(row.reliability, row.ci_low, row.ci_high, 2, proportion)
        evidence = f"The reliability of a participant's accuracy over {spelled(row.blocks, 'block')} was α = {alpha}."
    else:
        low, high = (proportion(end) for end in (rows["reliability"].min(), rows["reliability"].max()))
        evidence = (
            f"The reliability of a participant's accuracy over their blocks ranged from α = {low} to {high}."
        )
    if has_covariates:
        evidence += " The correlations in single cells were also corrected for it."
    return [
        Finding(
            "Reliability",
            evidence,
            tables=("reliability", "covariates") if has_covariates else ("reliability",),
        )
    ]


def _condition(row: Any, names: Mapping[tuple[str, str], str]) -> str:
    task = f" {row.task}" if row.task != NOISE else ""
    return f"{capitalized(domain_in_words(names[row.domain, row.stimulus_set]))}{task} at n = {row.n}"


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
        found = (
            f"r = {proportion(row.r)} [{proportion(row.ci_low)}, {proportion(row.ci_high)}], m = {row.people}"
        )
        axes.set(title=f"{literal(_condition(row, names))}\n{found}", xlabel=literal(row.covariate))
        axes.set_ylabel(capitalized(row.measure))
