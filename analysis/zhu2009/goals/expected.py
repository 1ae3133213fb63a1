"""What is expected of each cell: from earlier sessions, or as stated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.sample.series import domain_names
from analysis.statistics.intervals import ALPHA
from analysis.zhu2009.complexity import complexity
from analysis.zhu2009.theory import MAX_FIT
from experiment.paradigms.zhu2009.settings import NOISE
from plumbing.errors import UserError


@dataclass(frozen=True)
class Expected:
    """The mean and SD of fit in one noise cell."""

    domain: str
    n: int
    mean: float
    """NaN if only the SD is known."""
    sd: float


def from_sessions(people: pd.DataFrame) -> list[Expected]:
    """The noise cells of earlier sessions, from the rows of `by_person`."""
    cells = complexity(people, ALPHA)
    names = domain_names(cells)
    return [
        Expected(names[row.domain, row.stimulus_set], int(row.n), float(row.complexity), float(row.sd))
        for row in cells.itertuples()
    ]


def from_people(people: pd.DataFrame) -> list[Expected]:
    """The noise cells of a population."""
    fits = people[people["task"] == NOISE].groupby(["domain", "n"])["fit"]
    return [Expected(domain, int(n), float(cell.mean()), float(cell.std())) for (domain, n), cell in fits]


def as_stated(means: Sequence[float], sds: Sequence[float], sizes: Sequence[int]) -> list[Expected]:
    """The cells as given. One SD, or one n, serves every mean; the second cell at an n is of a second domain."""
    if not sds or not sizes:
        raise UserError(
            "Give a study or data to plan from, or --paper, or state what you expect: --mean 0.67 --sd 0.3 --n 40. "
            "--sd and --n are enough for an interval's width."
        )
    if means and len(sds) not in (1, len(means)):
        raise UserError(
            f"There are {len(sds)} --sd for {len(means)} --mean. Give one for each, or one for all."
        )
    for mean in means:
        if not 0 <= mean <= MAX_FIT:
            raise UserError(f"--mean cannot be {mean:g}. Give a complexity, from 0 to 2.")
    for sd in sds:
        if not 0 < sd <= MAX_FIT / 2:
            raise UserError(
                f"--sd cannot be {sd:g}. Fits run from 0 to 2, so give more than 0 and at most 1."
            )
    means = means or [math.nan] * len(sds)
    if len(sizes) not in (1, len(means)):
        raise UserError(
            f"There are {len(sizes)} --n for {len(means)} cells. Give one for each, or one for all."
        )
    at, name = (
        [sizes[i % len(sizes)] for i in range(len(means))],
        "cell" if len(set(sizes)) == 1 else "domain",
    )
    return [
        Expected(f"{name} {at[:i].count(at[i]) + 1}", at[i], mean, sds[i % len(sds)])
        for i, mean in enumerate(means)
    ]
