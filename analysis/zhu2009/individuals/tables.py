"""people.csv and reliability.csv."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.sample.series import GROUP
from analysis.statistics.groups import grouped
from analysis.statistics.intervals import Floats
from analysis.zhu2009.individuals import formulas
from analysis.zhu2009.scores import CONDITION, WHO, by_cell, by_person
from experiment.paradigms.zhu2009.settings import NOISE

WANTED_RELIABILITY = 0.8

_SHRUNKEN = ["shrunken_accuracy", "ci_low", "ci_high"]
_RELIABILITY = [
    "measure",
    "people",
    "blocks",
    "reliability",
    "ci_low",
    "ci_high",
    "one_block",
    "blocks_for_80",
]


def measures(task: str) -> tuple[str, str]:
    """What a person is scored on in a task. The first is the better individual score."""
    return ("accuracy", "fit") if task == NOISE else ("accuracy", "overfitting")


def with_overfitting(rows: pd.DataFrame) -> pd.DataFrame:
    """Blocks or people, with test error minus training error."""
    return rows.assign(overfitting=rows["test_error"] - rows["train_error"])


def people_table(blocks: pd.DataFrame, field_columns: Sequence[str]) -> pd.DataFrame:
    """A row for each person and condition. The excluded have no shrunken score, and do not enter the others'."""
    people = with_overfitting(by_person(blocks)).assign(**dict.fromkeys(_SHRUNKEN, np.nan))
    own_blocks = blocks[~blocks["excluded"]].groupby(CONDITION)
    for key, cell in people[~people["excluded"]].groupby(CONDITION):
        variance, df = _error_of_a_block(own_blocks.get_group(key))
        found = formulas.shrunken(cell["accuracy"].to_numpy(float), variance / cell["blocks"].to_numpy(), df)
        people.loc[cell.index, _SHRUNKEN] = np.column_stack(found)
    people[["domain", "answers"]] = by_cell(blocks)[["domain", "answers"]]
    scores = ["blocks", "answers", "fit", "accuracy", *_SHRUNKEN, "test_error", "overfitting"]
    return people[[*WHO, *scores, "flags", "excluded", "session", *GROUP, *field_columns]].reset_index(
        drop=True
    )


def _error_of_a_block(blocks: pd.DataFrame) -> tuple[float, float]:
    """The variance of one block's accuracy around the person's own, with its df.

    It is measured within people where enough have several blocks, and is otherwise the binomial's.
    """
    accuracy, n = blocks["accuracy"], int(blocks["n"].iloc[0])
    one_mistake = 1 / n**2 / len(blocks)
    if (df := len(blocks) - blocks["session"].nunique()) >= formulas.FEWEST:
        deviations = accuracy - accuracy.groupby(blocks["session"]).transform("mean")
        return max(float((deviations**2).sum() / df), one_mistake), df
    if n == 1:
        return 0.25, len(blocks)
    return max(float((accuracy * (1 - accuracy)).mean() / (n - 1)), one_mistake), len(blocks) * (n - 1)


def reliability(blocks: pd.DataFrame) -> pd.DataFrame:
    """Cronbach's alpha for each measure, in each condition that people did more than once."""
    rows = []
    for about, cell in grouped(with_overfitting(blocks), CONDITION):
        for measure in measures(about["task"]):
            if (scores := people_by_blocks(cell.dropna(subset=measure), measure)).size:
                alpha = formulas.cronbach_alpha(scores)
                people, blocks_each = scores.shape
                one_block = formulas.lengthened(alpha.value, 1 / blocks_each)
                rows.append(
                    {
                        **about,
                        "measure": measure,
                        "people": people,
                        "blocks": blocks_each,
                        "reliability": alpha.value,
                        "ci_low": alpha.low,
                        "ci_high": alpha.high,
                        "one_block": one_block,
                        "blocks_for_80": formulas.blocks_needed(one_block, WANTED_RELIABILITY),
                    }
                )
    table = pd.DataFrame(rows, columns=["domain", "task", "n", *_RELIABILITY, *GROUP])
    return table.astype({"blocks_for_80": "Int64"})


def people_by_blocks(cell: pd.DataFrame, measure: str) -> Floats:
    """The first k scores, in the order of running, of those who have so many. k is the most usual number over one."""
    own = cell.sort_values("block", kind="stable").groupby("session")[measure]
    if (sizes := own.size()[own.size() > 1]).empty:
        return np.empty((0, 0))
    k = int(sizes.mode().max())
    return np.array([scores.to_numpy(float)[:k] for _, scores in own if len(scores) >= k])
