"""The sessions that models are compared with, and that a sample size is planned from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from analysis.problems import NOTE
from analysis.reading.batch import read_batch
from analysis.reading.one_series import one_series
from analysis.reading.options import ColumnMap
from analysis.series import SERIES, like, without_arms
from analysis.statistics import ALPHA
from analysis.wording import count
from analysis.zhu2009 import tables
from analysis.zhu2009.answer_columns import check_column_map
from analysis.zhu2009.cells import complexity
from analysis.zhu2009.people import by_person
from analysis.zhu2009.scores import BLOCK_ID, score
from stimuli.support.progress import Progress, silent


@dataclass(frozen=True)
class Observed:
    """One series of sessions, without the excluded ones."""

    blocks: pd.DataFrame
    """As `score` gives them, with `minutes`: how long the session lasted, if its log says."""
    answers: pd.DataFrame
    cells: pd.DataFrame
    notes: list[str]
    problems: pd.DataFrame
    all_arms: pd.DataFrame
    """The blocks of this series, and of the arms that were run beside it."""

    @cached_property
    def people(self) -> pd.DataFrame:
        """A row for each person and condition."""
        return by_person(self.blocks)

    @property
    def series(self) -> dict[str, str]:
        return dict(self.blocks[SERIES].iloc[0])

    @property
    def simulated(self) -> bool:
        return self.series["source"] == "simulated"


def observe(
    paths: Sequence[Path],
    wanted: str | None = None,
    progress: Progress = silent,
    column_map: ColumnMap | None = None,
    not_answers: Collection[Path] = (),
) -> Observed:
    """The largest series or, of those with the wanted medium, protocol, arm or pilot learner, the largest.

    `not_answers` are files that are known to hold something else, and are no problem if they lie among the paths.
    """
    if column_map:
        check_column_map(column_map)
    batch = read_batch(paths, tables.read, column_map, "zhu2009", progress)
    blocks, answers = score(batch)
    batch.require_scored()
    ended = batch.events[batch.events["phase"] == "end"].groupby("session")["onset"].max()
    chosen, notes = one_series(blocks.assign(minutes=blocks["session"].map(ended / 60)), wanted)
    problems, known = batch.problems.table(), {path.resolve() for path in not_answers}
    problems = problems.loc[[Path(file).resolve() not in known for file in problems["file"]]]
    if serious := int((problems["level"] != NOTE).sum()):
        notes.append(
            f"The data have {count(serious, 'problem')}, which the report of `rademacher analyze` lists."
        )
    own = answers[answers[BLOCK_ID].isin(chosen.index)]
    counted = blocks[~blocks["excluded"]]
    all_arms = counted.loc[like(without_arms(counted), without_arms(chosen)).index]
    return Observed(chosen, own, complexity(by_person(chosen), ALPHA), notes, problems, all_arms)
