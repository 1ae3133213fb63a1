"""All the goals of a 2009 study, from earlier sessions, from the paper, or from what the options state."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analysis.planning.goals import GoalKind, Goals
from analysis.planning.request import Request
from analysis.sample.analysis_plan import Options
from analysis.sample.sample import Series
from analysis.sample.series import without_arm
from analysis.zhu2009.goals import by_blocks, expected, populations
from analysis.zhu2009.goals.by_formula import WIDTH, goals_by_formula
from analysis.zhu2009.goals.by_simulation import STUDIES, VERDICT, goals_by_simulation
from analysis.zhu2009.goals.expected import Expected
from analysis.zhu2009.scores import by_person
from plumbing.errors import UserError
from plumbing.progress import Progress

_GUESSED_MINUTES_A_BLOCK = 15.0
_FEW_FOR_AN_SD = 20
_POWER = [
    "goal",
    "domain",
    "n",
    "people",
    "wanted",
    "reached",
    "theorem1_people",
    "lab_hours",
    "note",
    "mean",
    "sd",
    "other_mean",
    "other_sd",
    "alpha",
    "minutes",
    "sessions",
]
_BY_BLOCKS = [
    "goal",
    "domain",
    "n",
    "effect",
    "blocks",
    "reliability",
    "people",
    "wanted",
    "reached",
    "sessions",
    "lab_hours",
    "note",
    "alpha",
]
_METHOD = (
    "Width and the tests against guessing and between domains are planned by formula. Trends, overfitting and "
    f"verdicts are planned on {STUDIES:,} simulated studies, whose people are drawn with replacement "
    "and judged by the report's own rules. A cell is one domain and one n, and its rule tasks share its people."
)


def goals(request: Request, series: Series | None, progress: Progress) -> Goals:
    """The goals that the data, or else the request, tell enough for."""
    cells, people = _expectations(request, series)
    if series:
        effects = list(by_blocks.observed_effects(series.scores, series.with_other_arms, request.effects))
        usual_blocks = float(series.scores.groupby("session").size().median())
        origin, delta = series.origin, series.sample.options.delta
    else:
        effects, usual_blocks = list(by_blocks.stated_effects(cells, request.effects)), 1.0
        origin, delta = {"source": "published" if request.paper else "stated"}, Options().delta
    if request.effects.any_given and not effects:
        raise UserError(
            "People by blocks are planned for noise conditions only, and for a --correlation or an --arm-difference."
        )
    of_cells = [*goals_by_formula(cells, request), *goals_by_simulation(people, request, delta)]
    of_blocks = list(by_blocks.goals_by_blocks(effects, request, usual_blocks))
    if series:
        # These may rest on several arms, so they bear the name of none.
        protocol = {"protocol": without_arm(origin["protocol"])}
        of_blocks = [replace(goal, columns={**goal.columns, **protocol}) for goal in of_blocks]
    return Goals(
        goals=[*of_blocks, *of_cells],
        tables={
            "power": [*_POWER, *origin, "minutes_source"],
            by_blocks.TABLE: [*_BY_BLOCKS, *origin],
        },
        origin=origin,
        guessed_minutes=_GUESSED_MINUTES_A_BLOCK * usual_blocks,
        method=_METHOD if of_cells else "",
        notes=list(_notes({goal.kind for goal in of_cells}, request, series, people)),
    )


def _expectations(request: Request, series: Series | None) -> tuple[list[Expected], pd.DataFrame]:
    """The noise cells for the formulas, and the people that simulated studies are drawn from."""
    if series:
        people = by_person(series.scores)
        return expected.from_sessions(people), people
    if request.paper:
        people = populations.papers_people()
        return expected.from_people(people), people
    cells = []
    if request.states_cells or not request.effects.any_given:
        cells = expected.as_stated(request.means, request.sds, request.sizes)
    return cells, populations.stated_people(cells)


def _notes(
    kinds: set[GoalKind], request: Request, series: Series | None, people: pd.DataFrame
) -> Iterator[str]:
    if kinds - {WIDTH, VERDICT}:
        yield f"Each test is at {request.alpha:g}. To allow for Holm's adjustment over k tests, divide --alpha by k."
    if VERDICT in kinds:
        yield "The verdicts follow the report's own rules, which --alpha does not change."
    if request.paper:
        yield populations.PAPERS_ASSUMPTIONS
    if series is None:
        return
    fewest = int(people.groupby(["domain", "task", "n"]).size().min())
    if fewest < _FEW_FOR_AN_SD and not series.simulated:
        yield f"A condition has as few as {fewest} people, so its mean and SD, and these numbers, are rough."
    if series.scores["session"].duplicated().any():
        yield (
            "Width, guessing, domains, trends and verdicts are planned as if each cell had its own people and one "
            "block's chance floor. With blocks, fewer people are likely to do."
        )
