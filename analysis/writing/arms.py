"""The part of a report that draws the arms together and says how they differ."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.dropout import dropout
from analysis.sample.series import GROUP, SERIES, arm, like, series, with_arm_column, without_arms
from analysis.statistics.claims import DIFFERENCE_FOUND, UNDECIDED
from analysis.statistics.groups import GroupComparison, interval_of_mean
from analysis.statistics.intervals import ALPHA
from analysis.writing.dropout import DROPOUT_VIEW, dropout_finding
from analysis.writing.figures import side_by_side, size_for
from analysis.writing.report import Finding, Plot, Report, View
from analysis.writing.sections import MOST_SHOWN, titled, with_and_without_excluded
from analysis.writing.wording import welch_test
from plumbing.english import capitalized

_HEADING = "Arm Against Arm"
_PAIR = {"measure": "Measure", "arm_a": "Arm A", "arm_b": "Arm B"}
_TEST = {
    "difference": "A − B",
    "ci_low..ci_high": "95% CI",
    "t": "t",
    "df": "df",
    "p": "p",
    "p_holm": "Holm p",
}
_TEST |= {"hedges_g": "Hedges' g"}


@dataclass(frozen=True)
class ArmScores:
    """What an experiment compares its arms on.

    Its scores are as statistics/groups.py takes them, and have the columns `cell`, GROUP, `excluded`, `measure`
    and `panel`, which is the title of their part of the figure.
    """

    cell: Mapping[str, str]
    """The columns that name a cell, with their headings. The last runs along the figure's axis."""
    across: str
    """That axis's label."""
    scored: str
    """What the score is, as it would follow "compared on"."""
    interval: Callable[[pd.DataFrame], tuple[float, float]] = interval_of_mean
    """For the mean score of one arm in one cell."""
    tick: Callable[[Any], Any] = lambda level: level
    """How the figure's axis names a level."""

    def tables(self, scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """arms.csv, arm_comparisons.csv and arm_overall.csv. Holm's family is a table's rows of one study."""
        scores = without_arms(with_arm_column(scores))
        arms = GroupComparison("arm", cell=[*self.cell, "measure"], apart=GROUP, family=SERIES)
        names = {"first": "arm_a", "second": "arm_b", "m_first": "m_a", "m_second": "m_b"}
        return {
            "arms": arms.means(scores, self.interval),
            "arm_comparisons": arms.in_each_cell(scores).rename(columns=names),
            "arm_overall": arms.over_all_cells(scores).rename(columns=names),
        }


def section(batch: Batch, scores: pd.DataFrame, comparison: ArmScores, is_main: bool = True) -> Report:
    """The arms' tables, findings and figures; nothing if there are no arms. See `ArmScores` for the scores.

    Without `is_main`, the experiment has a test of its own for the arms, and only the page shows these tables.
    """
    scores = scores[scores["protocol"].map(arm) != ""]
    if scores["excluded"].all():
        return Report()
    tables = with_and_without_excluded(scores, comparison.tables) | {"dropout": dropout(batch)}
    counted = without_arms(with_arm_column(scores[~scores["excluded"]]))
    findings, plots = [], []
    for index, (name, people) in enumerate(series(counted)[:MOST_SHOWN]):
        plot = _plot(people, like(tables["arms"], people), comparison)
        plots.append(titled(plot, name, index) if name else plot)
        if is_main:
            finding = _finding(like(tables["arm_overall"], people), plots[-1], comparison)
            findings.append(replace(finding, series=capitalized(name), is_main=not index))
    findings += dropout_finding(tables["dropout"])
    views = [*_views(tables["arm_overall"], comparison), DROPOUT_VIEW]
    return Report(tables=tables, findings=findings, plots=plots, views=views)


def _finding(overall: pd.DataFrame, plot: Plot, comparison: ArmScores) -> Finding:
    title, tests = "Do the arms differ?", overall.dropna(subset="p")
    if tests.empty:
        text = "No cell has two arms with enough people, and enough spread, to compare."
        return Finding(title, text, UNDECIDED, plots=(plot.name,), summary=text, heading=_HEADING)
    name = "Holm-adjusted p" if len(tests) > 1 else "p"
    evidence = " ".join(
        f"In {test.measure}, the {test.arm_a} arm minus the {test.arm_b} arm was {welch_test(test, name)}."
        for test in tests.itertuples()
    )
    differing = tests[tests["p_holm"] < ALPHA].itertuples()
    summary = " ".join(
        f"{capitalized(test.measure)} was {'higher' if test.difference > 0 else 'lower'} in the "
        f"{test.arm_a} arm than in the {test.arm_b} arm."
        for test in differing
    )
    unsure = "The data show no difference, but neither do they show that the arms are alike."
    return Finding(
        title,
        f"{summary or unsure} {evidence}",
        DIFFERENCE_FOUND if summary else UNDECIDED,
        tables=("arm_overall", "arm_comparisons"),
        plots=(plot.name,),
        summary=summary or unsure,
        heading=_HEADING,
    )


def _plot(people: pd.DataFrame, means: pd.DataFrame, comparison: ArmScores) -> Plot:
    keys = [*comparison.cell, "arm", *GROUP]
    rows = people.merge(means[[*keys, "ci_low", "ci_high"]], on=keys)
    across = rows[list(comparison.cell)[-1]].map(comparison.tick)
    return Plot(
        "arms",
        f"The score is {comparison.scored}. Marks are means with 95% intervals, and dots are participants.",
        partial(side_by_side, rows.assign(group=rows["arm"], x=across), comparison.across),
        size_for(rows["panel"].nunique()),
        "The Arms Side by Side",
    )


def _views(overall: pd.DataFrame, comparison: ArmScores) -> Iterator[View]:
    cell = dict(comparison.cell)
    if (overall["cells"] > 1).any():
        yield View(
            "arm_overall",
            "Arm Against Arm, Over All Cells",
            _PAIR | {"cells": "Cells"} | _TEST,
            "The mean of the cells' differences.",
            with_excluded=True,
        )
    yield View(
        "arm_comparisons",
        "Arm Against Arm, in Each Cell",
        cell | _PAIR | _TEST,
        "Welch's test, with Holm's adjustment over the rows.",
        with_excluded=True,
    )
    means = {"measure": "Measure", "arm": "Arm", "m": "m", "mean": "Mean", "ci_low..ci_high": "95% CI"}
    yield View("arms", "Each Arm's Mean", cell | means, in_manuscript=False)
