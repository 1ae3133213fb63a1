"""What `power` plans for: each claim's verdict, in studies drawn from the people of one series."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from analysis.manifold.claims import CLAIMS, Tallies
from analysis.manifold.tally import Tally
from analysis.planning.goals import Goals
from analysis.planning.request import Request
from analysis.planning.resampling import goals_by_resampling
from analysis.sample.sample import Series
from plumbing.progress import Progress

_GUESSED_MINUTES = 15.0


def goals(request: Request, series: Series | None, progress: Progress) -> Goals:
    return goals_by_resampling(CLAIMS, _resampler, _GUESSED_MINUTES, request, series, progress)


def _resampler(scores: pd.DataFrame) -> Callable[[int, np.random.Generator], Tallies]:
    groups = {
        name: (np.array(own["classes"].tolist()), own["model"].to_numpy())
        for name, own in scores.groupby("condition")
    }

    def draw(people: int, rng: np.random.Generator) -> Tallies:
        tallies = {}
        for name, (sorts, credits) in groups.items():
            drawn = rng.integers(len(sorts), size=people)
            tallies[name] = Tally.of(name, sorts[drawn], credits[drawn])
        return tallies

    return draw
