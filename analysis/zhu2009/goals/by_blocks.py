"""People by blocks: what a correlation with a covariate, or a difference between arms, needs."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from analysis.planning.goals import Goal, GoalKind, in_each
from analysis.planning.request import Effects, Request
from analysis.sample.series import domain_names, with_arm_column
from analysis.statistics.intervals import NAN
from analysis.zhu2009.goals import formulas
from analysis.zhu2009.goals.expected import Expected
from analysis.zhu2009.individuals.formulas import lengthened
from analysis.zhu2009.individuals.tables import reliability
from analysis.zhu2009.scores import by_person
from experiment.paradigms.zhu2009.settings import NOISE
from plumbing.errors import UserError

TABLE = "power_by_blocks"
_HEADINGS = {
    "domain": "For",
    "n": "n",
    "effect": "Effect",
    "blocks": "Blocks",
    "reliability": "Reliability",
    "people": "People",
    "reached": "Reached",
    "lab_hours": "Lab hours",
    "note": "Note",
}
_LAB_TIME = "Lab time is taken to grow in step with the blocks."
CORRELATION = GoalKind(
    "correlation",
    "Power for a correlation",
    _HEADINGS,
    TABLE,
    "The effect is the true correlation of a covariate with a person's accuracy, which unreliable scores weaken. "
    + _LAB_TIME,
    are_alternatives=True,
)
ARMS = GoalKind(
    "arms",
    "Power between arms",
    _HEADINGS,
    TABLE,
    f"The effect is a difference in mean fit, and people are for each arm. {_LAB_TIME}",
    are_alternatives=True,
)
USUAL_CORRELATION = 0.3
_USUAL_BLOCKS = (1, 2, 4, 8)
_CELL = ["domain", "stimulus_set", "n"]


@dataclass(frozen=True)
class Effect:
    """One effect to find in one cell."""

    kind: GoalKind
    name: str
    n: int | None
    size: float
    reliability: float
    """Of one block; NaN if unknown."""
    sds: tuple[float, float] = (NAN, NAN)
    """For arms: of people's mean fit over `measured_on` blocks."""
    measured_on: float = 1

    def power(self, blocks: int, alpha: float) -> Callable[[int], float] | str:
        """The power with so many people (for arms, in each), or why it is unknown."""
        if self.kind is CORRELATION:
            if not self.reliability > 0:
                return "the data show no differences between people; give --reliability"
            seen = abs(self.size) * math.sqrt(lengthened(self.reliability, blocks))
            return partial(power_of_correlation, seen, alpha=alpha)
        if not all(sd > 1e-12 for sd in self.sds):
            return "the SD is unknown"
        # People's own differences stay whatever the blocks; only the rest averages out.
        stable = np.nan_to_num(self.reliability)
        times = math.sqrt((stable + (1 - stable) / blocks) / (stable + (1 - stable) / self.measured_on))
        return partial(
            formulas.power_of_welch, self.size, (self.sds[0] * times, self.sds[1] * times), alpha=alpha
        )


def power_of_correlation(r: float, m: int, alpha: float) -> float:
    """The power of the two-sided test of Pearson's r, by Fisher's z with its bias, at the t test's critical r."""
    t = special.stdtrit(m - 2, 1 - alpha / 2)
    critical, expected = math.asinh(t / math.sqrt(m - 2)), math.atanh(r) + r / (2 * (m - 1))
    return float(sum(special.ndtr((sign * expected - critical) * math.sqrt(m - 3)) for sign in (1, -1)))


def stated_effects(cells: Sequence[Expected], asked: Effects) -> Iterator[Effect]:
    """The effects that the options state in full."""
    if asked.correlation is not None:
        if asked.reliability is None:
            raise UserError(
                "--correlation needs the reliability of one block. Give --reliability, such as 0.4, or plan from "
                "a study whose people do one noise condition several times."
            )
        yield Effect(CORRELATION, "as stated", None, asked.correlation, asked.reliability)
    if asked.arm_difference is not None:
        if not cells:
            raise UserError("--arm-difference needs the SD of fits. Give --sd and --n, or a piloted study.")
        for cell in cells:
            yield Effect(
                ARMS, cell.domain, cell.n, asked.arm_difference, asked.reliability or NAN, (cell.sd, cell.sd)
            )


def observed_effects(blocks: pd.DataFrame, all_arms: pd.DataFrame, asked: Effects) -> Iterator[Effect]:
    """The effects for one series' noise cells, and between the arms that were run beside it."""
    alphas, names = reliability(blocks[blocks["task"] == NOISE]), domain_names(all_arms)
    one_block = alphas.set_index([*_CELL, "measure"])["one_block"].to_dict()
    for (domain, items, n, measure), own in one_block.items():
        if measure == "accuracy" and asked.reliability is None:
            yield Effect(CORRELATION, names[domain, items], n, asked.correlation or USUAL_CORRELATION, own)
    if asked.correlation and (asked.reliability or not one_block):
        yield from stated_effects([], Effects(asked.correlation, reliability=asked.reliability))

    people = with_arm_column(by_person(all_arms[all_arms["task"] == NOISE]))
    for (domain, items, n), cell in people.groupby(_CELL):
        stable = asked.reliability or one_block.get((domain, items, n, "fit"), NAN)
        # An alpha of zero or less is chance, and would promise that blocks can replace people without limit.
        stable = stable or NAN
        arms, measured_on = [own for _, own in cell.groupby("protocol")], 1 / (1 / cell["blocks"]).mean()
        pairs = list(combinations(arms, 2))
        if not pairs and asked.arm_difference:
            pairs = [(cell, cell)]
        for a, b in pairs:
            pair = "" if a is b else f", {a['arm'].iloc[0]} − {b['arm'].iloc[0]}"
            size = asked.arm_difference or a["fit"].mean() - b["fit"].mean()
            sds = (a["fit"].std(), b["fit"].std())
            yield Effect(ARMS, names[domain, items] + pair, n, size, stable, sds, measured_on)


def goals_by_blocks(effects: Iterable[Effect], request: Request, usual_blocks: float) -> Iterator[Goal]:
    """A goal for each effect and number of blocks. `usual_blocks` are those of a session of the usual length."""
    for effect in effects:
        for blocks in _numbers_of_blocks(effect, request.effects.blocks):
            power = effect.power(blocks, request.alpha)
            yield Goal(
                kind=effect.kind,
                name=effect.name,
                n=effect.n,
                wanted=request.power,
                reached=None if isinstance(power, str) else power,
                sessions=in_each(["first arm", "second arm"] if effect.kind is ARMS else ["everyone"]),
                length=blocks / usual_blocks,
                note=power if isinstance(power, str) else "",
                columns={
                    "domain": effect.name,
                    "effect": effect.size,
                    "blocks": blocks,
                    "reliability": lengthened(effect.reliability, blocks),
                    "alpha": request.alpha,
                },
            )


def _numbers_of_blocks(effect: Effect, asked: Sequence[int]) -> list[int]:
    """Without a reliability, nothing is known of other numbers than the one that was measured."""
    if not math.isnan(effect.reliability):
        return sorted(set(asked or _USUAL_BLOCKS))
    if asked and effect.kind is ARMS and set(asked) != {effect.measured_on}:
        raise UserError("--blocks needs the reliability of one block. Give --reliability, such as 0.4.")
    return [round(effect.measured_on)]
