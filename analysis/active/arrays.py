"""One set of sessions as arrays, on which the claims are judged."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.active.scores import START
from analysis.statistics.intervals import Floats
from experiment.paradigms.active.settings import CONDITIONS


@dataclass(frozen=True)
class ErrorCurves:
    noise: Floats
    n: Floats
    """It begins with 0, where the error is the starting egg's."""
    errors: Mapping[str, Floats]
    """For each condition that has people: over people, noise levels and n."""

    @classmethod
    def of(cls, guesses: pd.DataFrame) -> "ErrorCurves":
        noise, n = np.unique(guesses["noise"]), np.unique(guesses["n"])
        ordered, errors = guesses.sort_values(["session", "noise", "n"]), {}
        for name in CONDITIONS:
            if len(own := ordered[ordered["condition"] == name]):
                missed, thresholds = (
                    own[column].to_numpy().reshape(-1, len(noise), len(n))
                    for column in ("error", "threshold")
                )
                errors[name] = np.concatenate([np.abs(thresholds[..., :1] - START), missed], axis=-1)
        return cls(noise, np.append(0.0, n), errors)

    def people(self, condition: str) -> int:
        return len(self.errors.get(condition, ()))
