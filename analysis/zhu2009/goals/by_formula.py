"""The goals whose width or power has a formula: a cell's interval, a cell against guessing, and two domains."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from analysis.planning.goals import Goal, GoalKind, Search, in_each
from analysis.planning.request import Request
from analysis.statistics.intervals import ALPHA
from analysis.zhu2009.goals import formulas
from analysis.zhu2009.goals.expected import Expected
from analysis.zhu2009.theory import chance_floor

HEADINGS = {
    "domain": "For",
    "n": "n",
    "people": "People in each cell",
    "reached": "Reached",
    "lab_hours": "Lab hours",
    "theorem1_people": "By Theorem 1",
    "note": "Note",
}
WIDTH = GoalKind("width", "Width of the 95% interval", HEADINGS, is_width=True)
GUESSING = GoalKind("guessing", "Power against guessing", HEADINGS)
DOMAINS = GoalKind("domains", "Power between domains", HEADINGS)
_NO_SPREAD = 1e-12
_SEARCH = Search(one_by_one=60)


def goals_by_formula(cells: Sequence[Expected], request: Request) -> Iterator[Goal]:
    """A width for each cell and, where means are known, a power for each cell and each pair at one n."""
    yield from (_width(cell, request) for cell in cells)
    with_means = [cell for cell in cells if not math.isnan(cell.mean)]
    yield from (_guessing(cell, request) for cell in with_means)
    for first, second in combinations(with_means, 2):
        if first.n == second.n:
            yield _domains(first, second, request)


def _width(cell: Expected, request: Request) -> Goal:
    reached = partial(formulas.width, cell.mean, cell.sd, cell.n)
    by_theorem = formulas.theorem1_people(cell.n, request.width / 2, (ALPHA,))
    return _goal(WIDTH, [cell], request, reached, by_theorem)


def _guessing(cell: Expected, request: Request) -> Goal:
    gap = cell.mean - chance_floor(cell.n)
    if gap < _NO_SPREAD:
        return _goal(GUESSING, [cell], request, why_not="not above the chance floor")
    reached = partial(formulas.power_against_guessing, cell.mean, cell.sd, cell.n, alpha=request.alpha)
    # The floor must lie outside the interval even when the estimate falls short.
    by_theorem = formulas.theorem1_people(cell.n, gap, (request.alpha, 1 - request.power))
    return _goal(GUESSING, [cell], request, reached, by_theorem)


def _domains(first: Expected, second: Expected, request: Request) -> Goal:
    gap = abs(first.mean - second.mean)
    if gap < _NO_SPREAD:
        return _goal(DOMAINS, [first, second], request, why_not="the means are equal")
    reached = partial(formulas.power_between, first, second, alpha=request.alpha)
    # Two intervals must not overlap even when both estimates err; the two share each chance of failing.
    by_theorem = formulas.theorem1_people(first.n, gap / 2, (request.alpha / 2, (1 - request.power) / 2))
    return _goal(DOMAINS, [first, second], request, reached, by_theorem)


def _goal(
    kind: GoalKind,
    cells: Sequence[Expected],
    request: Request,
    reached: Callable[[int], float] | None = None,
    by_theorem: int | None = None,
    why_not: str = "",
) -> Goal:
    """The goal for one cell or two. `by_theorem` is the number of people that Theorem 1 asks for, whatever the SD."""
    name, note = " vs ".join(cell.domain for cell in cells), why_not or _unknown_spread(cells)
    columns = {
        "domain": name,
        "theorem1_people": by_theorem,
        "mean": cells[0].mean,
        "sd": cells[0].sd,
        "alpha": ALPHA if kind.is_width else request.alpha,
    }
    if len(cells) == 2:
        columns |= {"other_mean": cells[1].mean, "other_sd": cells[1].sd}
    return Goal(
        kind=kind,
        name=name,
        n=cells[0].n,
        wanted=request.width if kind.is_width else request.power,
        reached=None if note else reached,
        sessions=in_each((cell.domain, cell.n) for cell in cells),
        search=_SEARCH,
        note=note,
        columns=columns,
    )


def _unknown_spread(cells: Sequence[Expected]) -> str:
    if any(math.isnan(cell.sd) for cell in cells):
        return "one person gives no SD"
    if any(cell.sd < _NO_SPREAD for cell in cells):
        return "all fits were equal, so the SD is unknown"
    return ""
