"""The goals whose power is simulated with the report's own rules: trends, overfitting and each verdict."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from analysis.planning.goals import Goal, GoalKind, Search
from analysis.planning.request import Request
from analysis.sample.series import domain_names
from analysis.statistics.intervals import ALPHA
from analysis.statistics.significance import contrast
from analysis.zhu2009.claims import decisions
from analysis.zhu2009.claims.arrays import CURVE, ScoreArrays
from analysis.zhu2009.claims.needs import Design
from analysis.zhu2009.claims.observations import OBSERVATIONS, testable
from analysis.zhu2009.goals.by_formula import HEADINGS
from analysis.zhu2009.goals.populations import ConditionKey, Population
from experiment.paradigms.zhu2009.settings import NOISE, Condition

STUDIES = 4_000
_DRAWN_AT = (5, 6, 8, 10, 14, 20, 40)
TREND = GoalKind("trend", "Power for a fall with n", HEADINGS, drawn_at=_DRAWN_AT)
OVERFITTING = GoalKind("overfitting", "Power to find overfitting", HEADINGS, drawn_at=_DRAWN_AT)
VERDICT = GoalKind("verdict", "Chance of the verdict supported", HEADINGS, drawn_at=_DRAWN_AT)
_SEARCH = Search(most=120)


def goals_by_simulation(people: pd.DataFrame, request: Request, delta: float = 0.05) -> Iterator[Goal]:
    """A goal for each trend, rule cell and observation that these people's design has.

    One person shows no spread, so a condition of one is left out.
    """
    people = people[people.groupby([*CURVE, "task", "n"])["n"].transform("size") > 1]
    population, names = Population(people, delta, STUDIES), domain_names(people)
    conditions = list(population.design(1))
    noise = [each for each in conditions if each.task == NOISE]
    chances = cache(lambda m: _chances(population.draw(population.design(m)), request.alpha))

    def goal(
        kind: GoalKind, key: Hashable, name: str, among: Sequence[ConditionKey], n: int | None = None
    ) -> Goal:
        return Goal(
            kind=kind,
            name=name,
            n=n,
            wanted=request.power,
            reached=lambda m: chances(m).get((kind, key), 0.0),
            sessions=lambda m: {each: population.design(m)[each] for each in among},
            search=_SEARCH,
            columns={"domain": name, "alpha": request.alpha},
        )

    for curve, name in names.items():
        own = [each for each in noise if each.curve == curve and each.n > 1]
        if len(own) > 1:
            yield goal(TREND, curve, name, own)
    for curve, name in names.items():
        rules = [each for each in conditions if each.curve == curve and each.task != NOISE]
        for n in sorted({each.n for each in rules}):
            yield goal(OVERFITTING, (curve, n), name, [each for each in rules if each.n == n], n)
    design = Design([Condition(each.domain, each.task, each.n) for each in conditions], list(names))
    for observation in testable(design):
        among = conditions if observation.uses_rule_tasks else noise
        verdict = goal(VERDICT, observation.number, f"Observation {observation.number}", among)
        yield replace(verdict, columns={"domain": observation.title, "alpha": ALPHA})


def _chances(studies: ScoreArrays, alpha: float) -> dict[tuple[GoalKind, Hashable], float]:
    """The share of these studies in which each goal is reached."""
    chances: dict[tuple[GoalKind, Hashable], float] = {}
    for curve, cells in studies.curves().items():
        if len(cells) > 1:
            chances[TREND, curve] = float(decisions.trend(cells).times(-1).above_zero(alpha / 2).mean())
    for cell in {(task.curve, task.n) for task in studies.rules}:
        scores = np.hstack([t.test_error - t.train_error for t in studies.rules if (t.curve, t.n) == cell])
        chances[OVERFITTING, cell] = float(contrast([1], [scores]).above_zero(alpha / 2).mean())
    for observation in OBSERVATIONS:
        chances[VERDICT, observation.number] = observation.chance_of_support(studies)
    return chances
