"""What `power` plans for: each claim's verdict, in studies drawn from the people of one series."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.active.arrays import ErrorCurves
from analysis.active.claims import CLAIMS
from analysis.planning.goals import Goals
from analysis.planning.request import Request
from analysis.planning.resampling import goals_by_resampling
from analysis.sample.sample import Series
from plumbing.progress import Progress

_GUESSED_MINUTES = 30.0


def goals(request: Request, series: Series | None, progress: Progress) -> Goals:
    return goals_by_resampling(CLAIMS, _resampler, _GUESSED_MINUTES, request, series, progress)


def _resampler(guesses: pd.DataFrame) -> Callable[[int, np.random.Generator], ErrorCurves]:
    curves = ErrorCurves.of(guesses)

    def draw(people: int, rng: np.random.Generator) -> ErrorCurves:
        errors = {name: own[rng.integers(len(own), size=people)] for name, own in curves.errors.items()}
        return replace(curves, errors=errors)

    return draw
