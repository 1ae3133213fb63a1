"""The part of a report that draws the arms together and says how they differ."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.series import GROUP, SERIES, arm, like, series, with_arm_column, without_arms
from analysis.statistics.groups import GroupComparison, interval_of_mean
from analysis.statistics.intervals import ALPHA
from analysis.writing.arm_settings import described, quoted
from analysis.writing.figures import side_by_side, size_for
from analysis.writing.report import PROCEDURE, Finding, Paragraph, Plot, Report, View
from analysis.writing.sections import MOST_SHOWN, with_and_without_excluded
from analysis.writing.wording import blank, joined, welch_test
from experiment.paradigms.settings import Settings
from plumbing.english import capitalized, count, listed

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


def method(comparison: ArmScores) -> str:
    """The paragraph that says how arms are compared."""
    return (
        f"Arms are never pooled. They are compared on {comparison.scored}. The main test for each pair of arms is "
        "of their difference averaged over the cells, without assuming equal variances (Welch, 1947; "
        "Satterthwaite, 1946). Each cell is tested too. Both sets of tests are two-sided, and adjusted for their "
        "number (Holm, 1979). If all of an arm score alike in a cell, its variance is taken as if one did not."
    )


def section(batch: Batch, scores: pd.DataFrame, comparison: ArmScores) -> Report:
    """The arms' tables, findings and figures; nothing if there are no arms. See `ArmScores` for the scores."""
    scores = scores[scores["protocol"].map(arm) != ""]
    if scores["excluded"].all():
        return Report()
    tables = with_and_without_excluded(scores, comparison.tables)
    counted = without_arms(with_arm_column(scores[~scores["excluded"]]))
    findings, plots, methods = [], [], []
    for index, (name, people) in enumerate(series(counted)[:MOST_SHOWN]):
        own = {key: like(tables[key], people) for key in ("arms", "arm_comparisons", "arm_overall")}
        plot = _plot(people, own["arms"], comparison, f"arms-{index + 1}" if index else "arms")
        plots.append(replace(plot, caption=f"{capitalized(name)}. {plot.caption}") if name else plot)
        settings = {each: batch.settings_of(rows) for each, rows in people.groupby("arm")}
        arms = described(settings)
        methods.append(Paragraph(_assignment(batch, settings), PROCEDURE))
        findings.append(
            Finding(
                f"Arm against arm, for {name}" if name else "Arm against arm",
                " ".join(_sentences(arms, own["arm_overall"], own["arm_comparisons"], comparison)),
                tables=("arm_comparisons",),
                plots=(plot.name,),
            )
        )
    views = list(_views(tables["arm_overall"], comparison))
    return Report(
        tables=tables,
        findings=findings,
        plots=plots,
        views=views,
        methods=[*dict.fromkeys(methods), method(comparison)],
    )


def _assignment(batch: Batch, settings: Mapping[str, Mapping[str, Any]]) -> str:
    """The paragraph that says how people came to their arms, and how those differed."""
    arms = listed(described(settings), "or")
    if not all(settings.values()):
        return f"Each participant was in one arm: {arms}. {blank('how they were assigned, and how the arms differed')}"
    chosen = [] if batch.simulated else [blank("any sessions whose arm the experimenter chose instead")]
    return " ".join(
        [f"A randomized schedule assigned each participant to one arm: {arms}.", *chosen, *quoted(settings)]
    )


def _sentences(
    arms: list[str], overall: pd.DataFrame, tests: pd.DataFrame, comparison: ArmScores
) -> Iterator[str]:
    def difference(test: Any, with_cell: bool) -> str:
        cell = "/".join(str(getattr(test, name)) for name in comparison.cell) if with_cell else ""
        where = f"for {cell}" if with_cell else f"over {count(test.cells, 'cell')}"
        result = welch_test(test, "Holm-adjusted p" if len(tests if with_cell else overall) > 1 else "p")
        return f"{where}, {test.arm_a} minus {test.arm_b} in {test.measure} was {result}"

    yield f"The arms were {listed(arms)}." if len(arms) > 1 else f"Only the arm {arms[0]} has sessions."
    if tests.empty and len(arms) > 1:
        yield "They have no cell in common, so they cannot be compared."
        return
    if overall["p"].isna().all():
        yield "No cell has two arms with enough people, and enough spread, to compare."
        return
    if (overall["cells"] == 1).all():
        yield (
            capitalized(joined(difference(test, True) for test in tests.dropna(subset="p").itertuples()))
            + "."
        )
    else:
        yield capitalized(joined(difference(test, False) for test in overall.itertuples())) + "."
        passed = tests[tests["p_holm"] < ALPHA]
        which = joined(difference(test, True) for test in passed.itertuples())
        ending = f": {which}." if which else "."
        yield (
            f"Of {count(tests['p'].count(), 'test')} in single cells, {len(passed) or 'none'} passed Holm's "
            f"adjustment{ending}"
        )
    if not (overall["p_holm"] < ALPHA).any():
        yield "This does not show that the arms are alike: the intervals tell what differences the data rule out."


def _plot(people: pd.DataFrame, means: pd.DataFrame, comparison: ArmScores, name: str) -> Plot:
    keys = [*comparison.cell, "arm", *GROUP]
    rows = people.merge(means[[*keys, "ci_low", "ci_high"]], on=keys)
    return Plot(
        name,
        f"The arms side by side, on {comparison.scored}: means with 95% intervals, and each participant.",
        partial(
            side_by_side, rows.assign(group=rows["arm"], x=rows[list(comparison.cell)[-1]]), comparison.across
        ),
        size_for(rows["panel"].nunique()),
    )


def _views(overall: pd.DataFrame, comparison: ArmScores) -> Iterator[View]:
    cell = dict(comparison.cell)
    if (overall["cells"] > 1).any():
        yield View(
            "arm_overall",
            "Arm against arm, over all cells",
            _PAIR | {"cells": "Cells"} | _TEST,
            "The mean of the cells' differences.",
            with_excluded=True,
        )
    yield View(
        "arm_comparisons", "Arm against arm", cell | _PAIR | _TEST, "Welch's test.", with_excluded=True
    )
    means = {"measure": "Measure", "arm": "Arm", "m": "m", "mean": "Mean", "ci_low..ci_high": "95% CI"}
    yield View("arms", "Each arm's mean", cell | means, in_manuscript=False)


def planned_method(settings: Settings, comparison: ArmScores) -> list[str]:
    """The paragraph on arms for a preregistration, if the study has any."""
    return [method(comparison)] if settings.arms else []
