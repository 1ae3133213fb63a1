"""Complexity: the noise sessions, summed up for each domain and n."""

import numpy as np
import pandas as pd

from analysis.sample.series import GROUP, SERIES
from analysis.statistics.intervals import t_interval
from analysis.statistics.significance import binomial_tail, holm
from analysis.zhu2009.claims import published
from analysis.zhu2009.claims.arrays import scaled
from analysis.zhu2009.theory import (
    MAX_FIT,
    accuracy_interval,
    chance_floor,
    fit_interval,
    p_guessing,
    theorem1_epsilon,
)
from experiment.paradigms.zhu2009.settings import NOISE

CELL = ["domain", "n", *GROUP]

_MEASURES = [
    "m",
    "complexity",
    "ci_low",
    "ci_high",
    "theorem1_epsilon",
    "chance_floor",
    "sd",
    "p_guessing",
    "p_guessing_holm",
    "corrected",
    "accuracy",
    "accuracy_low",
    "accuracy_high",
    "p_accuracy",
    "p_accuracy_holm",
    "ceiling",
    "m_one_label",
    "complexity_one_label",
    "published",
    "delta",
    "t_low",
    "t_high",
    "scaled",
]


def noise_of(people: pd.DataFrame) -> pd.DataFrame:
    """The noise sessions, with `corrected` = (fit - floor) / (2 - floor): 0 for guessing at any n, 1 at best.

    At n = 1 every fit is 2, and there is nothing to correct.
    """
    noise = people[people["task"] == NOISE]
    floor = noise["n"].map(lambda n: chance_floor(n) if n > 1 else np.nan).astype(float)
    return noise.assign(corrected=(noise["fit"] - floor) / (MAX_FIT - floor))


def complexity(people: pd.DataFrame, delta: float) -> pd.DataFrame:
    """The table complexity.csv, from the rows of `by_person`: one row a cell. Holm's family is the series."""
    rows = [
        dict(zip(CELL, key, strict=True)) | _cell(cell, delta) for key, cell in noise_of(people).groupby(CELL)
    ]
    table = pd.DataFrame(rows, columns=["domain", "n", *_MEASURES, *GROUP])
    for name in ("p_guessing", "p_accuracy"):
        table[f"{name}_holm"] = table.groupby(SERIES)[name].transform(holm)
    return table.sort_values([*SERIES, "domain", "stimulus_set", "n"], kind="stable", ignore_index=True)


def _cell(cell: pd.DataFrame, delta: float) -> dict[str, float]:
    domain, n, m = cell["domain"].iloc[0], int(cell["n"].iloc[0]), len(cell)
    fits, draws = cell["fit"], n * int(cell["blocks"].sum())
    right = draws - int(cell["train_wrong"].sum())
    # From whole numbers where that is possible, so that 1.76 is not 1.7599999.
    is_even = cell["blocks"].nunique() == 1
    one_label = fits[~cell["both_labels"].fillna(True).astype(bool)]
    row = {
        "m": m,
        "complexity": round(fits.mean() * draws) / draws if is_even else fits.mean(),
        "sd": fits.std(),
        "theorem1_epsilon": float(theorem1_epsilon(n, m, delta)),
        "chance_floor": chance_floor(n),
        "p_guessing": p_guessing(fits, n, cell["blocks"]),
        "corrected": cell["corrected"].mean(),
        "accuracy": right / draws if is_even else cell["accuracy"].mean(),
        "p_accuracy": binomial_tail(right, draws, 0.5),
        "ceiling": cell["ceiling"].mean(skipna=False),
        "m_one_label": len(one_label),
        "complexity_one_label": one_label.mean(),
        "published": published.value_for(published.COMPLEXITY, domain, cell["stimulus_set"].iloc[0], n),
        "delta": delta,
    }
    row["ci_low"], row["ci_high"] = map(float, fit_interval(fits.mean(), row["sd"], m, n))
    row["t_low"], row["t_high"] = t_interval(fits)
    row["scaled"] = float(scaled(fits.to_numpy(float), cell["ceiling"].to_numpy(float), n).mean())
    row["accuracy_low"], row["accuracy_high"] = map(
        float, accuracy_interval(row["accuracy"], cell["accuracy"].std(), m, n)
    )
    return row
