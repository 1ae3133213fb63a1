"""The scores on which groups of people are compared within each condition: arms, or the groups of a field."""

import numpy as np
import pandas as pd

from analysis.sample.series import GROUP, SERIES, domain_names
from analysis.statistics.groups import GroupComparison
from analysis.statistics.intervals import t_interval
from analysis.writing.arms import ArmScores
from analysis.zhu2009.scores import CONDITION
from analysis.zhu2009.theory import chance_floor, fit_interval
from experiment.paradigms.zhu2009.settings import NOISE

ACROSS = "Studied items, n"
_BY_FIELD = GroupComparison("group", cell=["domain", "task", "n", "measure"], apart=GROUP, family=SERIES)


def interval(people: pd.DataFrame) -> tuple[float, float]:
    """The 95% interval for the mean `score` of one condition's people."""
    scores = people["score"]
    if people["task"].iloc[0] != NOISE:
        return t_interval(scores)
    low, high = fit_interval(scores.mean(), scores.std(), len(scores), int(people["n"].iloc[0]))
    return float(low), float(high)


def comparable(people: pd.DataFrame) -> pd.DataFrame:
    """Those of the rows of `by_person` that have a score to compare: fit for noise, and overfitting for a rule.

    A step is one mistake on a studied item. `panel` and the chance `floor` are for the figure.
    """
    names, is_noise = domain_names(people), people["task"] == NOISE
    scores = people.assign(
        measure=np.where(is_noise, "fit", "overfitting"),
        score=people["fit"].where(is_noise, people["test_error"] - people["train_error"]),
        step=(4 / people["n"] / people["blocks"]).where(is_noise, 0.0),
        panel=[f"{names[row.domain, row.stimulus_set]}, {row.task}" for row in people.itertuples()],
        floor=people["n"].map(chance_floor).where(is_noise),
        is_rule=~is_noise,
    )
    return scores.dropna(subset="score").sort_values(
        ["domain", "stimulus_set", "is_rule", "task", "n"], kind="stable"
    )


def for_figure(people: pd.DataFrame) -> pd.DataFrame:
    """Those who have a group, as `side_by_side` takes them."""
    scores = comparable(people[people["group"] != ""])
    means = _BY_FIELD.means(scores, interval)
    keys = [*CONDITION, "group"]
    return (
        scores.assign(x=scores["n"]).merge(means[[*keys, "ci_low", "ci_high"]], on=keys)
        if len(scores)
        else scores
    )


def compare(people: pd.DataFrame, field: str) -> dict[str, pd.DataFrame]:
    """groups.csv and group_comparisons.csv, for the column `group`, which holds this field's values."""
    scores = comparable(people[people["group"] != ""])
    tables = {
        "groups": _BY_FIELD.means(scores, interval),
        "group_comparisons": _BY_FIELD.in_each_cell(scores),
    }
    for table in tables.values():
        table.insert(0, "field", field)
    return tables


ARM_SCORES = ArmScores(
    {"domain": "Domain", "task": "Task", "n": "n"},
    ACROSS,
    "fit under random labels, and overfitting under a rule",
    interval,
)
