"""How precisely a design will estimate a hypothesis's effect, from earlier sessions or from assumptions alone."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import scipy
from scipy import special

from analysis.statistics.effects import FEWEST_IN_A_CELL, Weights
from analysis.statistics.intervals import ALPHA, NAN, Floats
from analysis.zhu2009.own_question.data import SeriesData
from analysis.zhu2009.own_question.hypotheses import Judged
from analysis.zhu2009.own_question.scores import CELL, TASK, difference_of, information, measured_in
from experiment.paradigms.analysis_plan import (
    ACCURACY,
    ANY,
    ARM,
    DOMAIN,
    FACTORS,
    FIT,
    OVERFITTING,
    Hypothesis,
    N,
)
from experiment.paradigms.settings import Quota
from experiment.paradigms.zhu2009.settings import blocks_of
from plumbing.errors import UserError
from plumbing.headers import heading

_ACCURACY, _SD_OF_PEOPLE, _SD_OF_OVERFITTING = 0.7, 0.08, 0.15
ASSUMPTIONS = {
    ACCURACY: "accuracy is near .70, and people's true accuracies have an SD of .08",
    FIT: "accuracy is near .70, and people's true accuracies have an SD of .08",
    OVERFITTING: "people's overfitting has an SD of 0.15",
}
"""What stands in for data, for each measure."""


@dataclass(frozen=True)
class Precision:
    """An effect's standard error and degrees of freedom with `people` in all, in `conditions` groups of equal size.

    For a correlation, the standard error is on Fisher's scale.
    """

    se: float
    df: float
    people: int
    conditions: int
    is_correlation: bool = False
    tests: int = 1
    """The pairs of levels of which any may differ."""
    steps: int = 1
    """The steps of an order, which must all hold."""

    def with_people(self, in_each: int) -> "Precision":
        """The precision with so many people in each condition and arm."""
        people = in_each * self.conditions
        df = self.df * (people - self.conditions) / max(self.people - self.conditions, 1)
        if self.is_correlation:
            df = people - self.conditions - 1
            return replace(self, se=1 / math.sqrt(max(df - 1, 1)), df=df, people=people)
        return replace(self, se=self.se * math.sqrt(self.people / people), df=df, people=people)

    def power(self, effect: float, alpha: float = ALPHA) -> float:
        """The chance that an effect of this size is found, with its sign. With several pairs, a lower bound."""
        critical = special.stdtrit(self.df, 1 - alpha / self.tests / 2)
        if self.is_correlation:
            margin = math.asinh(critical / math.sqrt(self.df))
            return float(special.ndtr((self._scaled(effect) - margin) / self.se))
        of_one = np.nan_to_num(scipy.stats.nct.sf(critical, self.df, abs(effect) / self.se), nan=1.0)
        return _of_all(float(of_one), self.steps)

    def power_of_equivalence(self, smallest: float) -> float:
        """The chance of the verdict negligible, if there is no effect. With several pairs, a lower bound."""
        room = self._scaled(smallest) / self.se - special.stdtrit(self.df, 1 - ALPHA / self.steps)
        return _of_all(float(2 * special.stdtr(self.df, room) - 1), self.tests)

    def detectable(self, power: float = 0.8) -> float:
        """The smallest effect that is found with this chance."""
        largest = 0.999 if self.is_correlation else 100 * self.se
        if self.power(largest) < power:
            return NAN
        return float(scipy.optimize.brentq(lambda effect: self.power(effect) - power, 0, largest))

    def _scaled(self, effect: float) -> float:
        return math.atanh(min(abs(effect), 0.999)) if self.is_correlation else abs(effect)


def _of_all(chance: float, tests: int) -> float:
    """The least chance that so many tests all succeed, if each has this one (Bonferroni)."""
    return max(0.0, 1 - tests * (1 - chance))


def of_data(judged: Judged, data: SeriesData) -> Precision:
    """The precision of this test, had its people been spread evenly over their conditions."""
    assert judged.term
    hypothesis, effect = judged.hypothesis, judged.effect
    scores = data.scores(hypothesis.measure, judged.term.field)
    conditions = data.people.groupby(["condition", "protocol"]).ngroup()[scores.rows.index]
    people, count = scores.rows["session"].nunique(), conditions.nunique()
    if effect.is_correlation:
        return Precision(1 / math.sqrt(effect.df - 1), effect.df, effect.people, count, is_correlation=True)
    se = effect.se
    if not judged.term.field:
        as_run = scores.cells.weights
        shares = [len(own) / conditions[own.index].nunique() / (people / count) for own in scores.cells.rows]
        even = replace(as_run, variances=as_run.variances * shares)
        se *= math.sqrt(judged.term.weights(even).variance() / judged.term.weights(as_run).variance())
    tests = judged.tests if hypothesis.expect == ANY else 1
    return Precision(se, effect.df, people, count, tests=tests, steps=hypothesis.steps)


def of_design(
    name: str, hypothesis: Hypothesis, quotas: Mapping[str, int], is_a_number: bool
) -> Precision | None:
    """The precision under ASSUMPTIONS; None if they do not cover it. Raises UserError if the design cannot test it.

    `is_a_number` says whether a field in `of` is a covariate. The sizes of a field's groups are not known beforehand.
    """
    rows = measured_in(_cells_of_each_condition(quotas), hypothesis.measure)
    rows = rows[rows.groupby(CELL)["people"].transform("sum") >= FEWEST_IN_A_CELL]
    sizes = rows.groupby("quota")["people"].first()
    cannot = f"The design cannot test [analysis.hypotheses.{name}]:"
    if rows.empty:
        raise UserError(f"{cannot} no condition with two or more people measures {hypothesis.measure}.")
    people, df = int(sizes.sum()), int(sizes.sum()) - len(sizes) - 1
    if hypothesis.of not in FACTORS:
        if df < 2:
            raise UserError(f"{cannot} it has too few people in each condition.")
        if is_a_number and (hypothesis.smallest or 0) >= 1:
            raise UserError(f"{cannot} smallest is a correlation here, so it must be under 1.")
        return (
            Precision(1 / math.sqrt(df - 1), df, people, len(sizes), is_correlation=True)
            if is_a_number
            else None
        )
    rows = rows.assign(
        cell=rows.groupby(CELL).ngroup(), information=information(hypothesis.measure, rows["answers"])
    )
    cells = rows.groupby(CELL, as_index=False).agg(m=("people", "sum"), information=("information", "mean"))
    every = list(_weights(hypothesis, Weights.of(cells, CELL)))
    known = [weights for weights in every if weights is not None]
    if not known or (hypothesis.order and len(known) < len(every)):
        raise UserError(
            f"{cannot} that takes conditions which differ in {hypothesis.of} alone, and measure {hypothesis.measure} "
            "in two or more people each. Add them, or change the hypothesis."
        )
    if hypothesis.measure not in ASSUMPTIONS:
        return None
    errors = [_error(rows, weights / cells["m"].to_numpy(), hypothesis.measure) for weights in known]
    tests = len(known) if hypothesis.expect == ANY else 1
    return Precision(*max(errors), people, len(sizes), tests=tests, steps=hypothesis.steps)


def _cells_of_each_condition(quotas: Mapping[str, int]) -> pd.DataFrame:
    rows = []
    for name, people in quotas.items():
        condition, arm = Quota.parse(name)
        for block, times in Counter(blocks_of(condition)).items() if people else ():
            cell = {ARM: arm, DOMAIN: block.domain, TASK: block.task, N: block.n}
            rows.append(cell | {"quota": name, "people": people, "answers": block.n * times})
    return pd.DataFrame(rows)


def _weights(hypothesis: Hypothesis, cells: Weights) -> Iterator[Floats | None]:
    if hypothesis.of == N and not hypothesis.order:
        yield cells.slope(N).overall()
        return
    levels = {heading(str(level)): level for level in cells.levels(hypothesis.of)}
    order = [levels.get(heading(level), level) for level in hypothesis.order]
    for first, second in pairwise(order) if order else combinations(levels.values(), 2):
        yield difference_of(cells, hypothesis.of, first, second).overall()


def _error(rows: pd.DataFrame, weight_of_a_person: Floats, measure: str) -> tuple[float, float]:
    """The standard error and Satterthwaite's df. A person's own level is the same in all of their cells."""
    weights = pd.Series(weight_of_a_person[rows["cell"]], rows.index)
    if measure == OVERFITTING:
        shared, chance = 0.0, pd.Series(_SD_OF_OVERFITTING**2, rows.index)
    else:
        scale = 16 if measure == FIT else 1
        shared, chance = scale * _SD_OF_PEOPLE**2, scale * _ACCURACY * (1 - _ACCURACY) / rows["answers"]
    people = rows.groupby("quota")["people"].first()
    of_one = (
        weights.groupby(rows["quota"]).sum() ** 2 * shared
        + (weights**2 * chance).groupby(rows["quota"]).sum()
    )
    shares = people * of_one
    return math.sqrt(shares.sum()), float(shares.sum() ** 2 / (shares**2 / np.maximum(people - 1, 1)).sum())
