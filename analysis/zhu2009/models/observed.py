"""The people that models are compared with."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.sample.sample import Series
from analysis.sample.series import SERIES
from analysis.statistics.intervals import ALPHA
from analysis.zhu2009.complexity import complexity
from analysis.zhu2009.scores import BLOCK_ID, answers_of, by_person


@dataclass(frozen=True)
class Observed:
    """One series of sessions, without the excluded ones."""

    blocks: pd.DataFrame
    """As `score` gives them."""
    answers: pd.DataFrame
    cells: pd.DataFrame
    """Their rows of complexity.csv."""
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, series: Series) -> "Observed":
        blocks, answers = series.scores, answers_of(series.sample.batch)
        own = answers[answers[BLOCK_ID].isin(blocks.index)]
        return cls(blocks, own, complexity(by_person(blocks), ALPHA), series.notes)

    @property
    def origin(self) -> dict[str, str]:
        """Their source, medium and protocol."""
        return dict(self.blocks[SERIES].iloc[0])
