"""One series' scores on one measure, from which the effect of each factor is tested."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.sample.series import arm, domain_names
from analysis.statistics.effects import Cells, Effect, Weights, correlation_within
from analysis.statistics.intervals import Floats
from experiment.paradigms.analysis_plan import ACCURACY, ARM, DOMAIN, FIT, MEASURES, OVERFITTING, N
from experiment.paradigms.zhu2009.settings import NOISE

TASK, GROUP_OF_FIELD = "task", "group"
CELL = [ARM, DOMAIN, TASK, N]

_ANSWERS_AS_NOISY_AS_PEOPLE = 40
"""About so many answers give a score whose chance variation is as large as the differences between people."""


def information(measure: str, answers: ArrayLike) -> Floats:
    """The precision of one person's score from so many answers on studied items, in any unit."""
    draws = np.asarray(answers, float)
    return (
        draws / (1 + draws / _ANSWERS_AS_NOISY_AS_PEOPLE)
        if measure in (ACCURACY, FIT)
        else np.ones_like(draws)
    )


def _step(measure: str, answers: pd.Series, scores: pd.Series) -> pd.Series | float:
    """The least by which one person can stand out: one mistake, or the smallest gap between a field's values."""
    if measure in MEASURES:
        return {ACCURACY: 1, FIT: 4}.get(measure, 0) / answers
    gaps = np.diff(np.unique(scores.dropna().to_numpy(float)))
    return float(gaps.min()) if len(gaps) else 0.0


def measured_in(rows: pd.DataFrame, measure: str) -> pd.DataFrame:
    """The rows that have this measure. Accuracy is that on noise, unless the study has only rule tasks."""
    is_noise = rows[TASK] == NOISE
    if measure == FIT or (measure == ACCURACY and is_noise.any()):
        return rows[is_noise]
    return rows[~is_noise] if measure == OVERFITTING else rows


def difference_of(weights: Weights, factor: str, first: Any, second: Any) -> Weights:
    """One level minus another. A domain's rule tasks are its own, so they are averaged before domains are compared."""
    return (weights.mean_over(TASK) if factor == DOMAIN else weights).difference(factor, first, second)


@dataclass(frozen=True)
class Scores:
    """A row for each person and cell, with the columns CELL, `session`, `score`, `step` and `information`."""

    rows: pd.DataFrame
    factors: list[str] = field(default_factory=lambda: CELL)

    @classmethod
    def of(cls, people: pd.DataFrame, measure: str, numbers: Mapping[str, pd.Series]) -> "Scores":
        """`people` are rows of `by_person`. A measure that is a field has its values in `numbers`."""
        own, names = measured_in(people, measure), domain_names(people)
        answers = (own[N] * own["blocks"]).astype(float)
        if measure not in MEASURES:
            score = own["session"].map(numbers.get(measure, {}))
        else:
            score = own["test_error"] - own["train_error"] if measure == OVERFITTING else own[measure]
        rows = own[["session", TASK, N]].assign(
            arm=own["protocol"].map({cell: arm(cell) for cell in own["protocol"].unique()}),
            domain=[
                names[curve] for curve in zip(own[DOMAIN].tolist(), own["stimulus_set"].tolist(), strict=True)
            ],
            score=score.astype(float),
            step=_step(measure, answers, score),
            information=information(measure, answers),
        )
        return cls(rows.dropna(subset="score"))

    def in_groups(self, groups: pd.Series) -> "Scores":
        """The scores with each session's group as a further factor. Those without one are left out."""
        rows = self.rows.assign(**{GROUP_OF_FIELD: self.rows["session"].map(groups).fillna("")})
        return replace(self, rows=rows[rows[GROUP_OF_FIELD] != ""], factors=[*CELL, GROUP_OF_FIELD])

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.rows, self.factors)

    def levels(self, factor: str) -> list[Any]:
        """The factor's levels, in the order in which each is compared with the later ones."""
        return sorted(set(self.rows[factor].unique().tolist()) - {""}, reverse=factor in (DOMAIN, N))

    def test(self, weights: Weights) -> Effect:
        return self.cells.test(weights.overall())

    def beside(self, values: pd.Series) -> pd.DataFrame:
        """A row for each person with a value `x`, their mean score `y`, and as `cell` all the cells that they did."""
        rows = self.rows.assign(cell=self.rows.groupby(CELL).ngroup())
        if rows["session"].is_unique:
            people = rows.set_index("session")[["cell"]].assign(y=rows["score"].to_numpy())
        else:
            own = (
                rows.assign(weighted=rows["score"] * rows["information"])
                .sort_values("cell")
                .groupby("session")
            )
            people = pd.DataFrame(
                {"cell": own["cell"].agg(tuple), "y": own["weighted"].sum() / own["information"].sum()}
            )
        return people.assign(x=values.reindex(people.index)).dropna(subset="x")

    def correlation(self, values: pd.Series) -> Effect:
        return correlation_within(self.beside(values))
