"""How often the 95% intervals for complexity and accuracy hold the true value, and how wide the first is.

A person's number right has a known distribution, so the true mean fit is an exact sum. Run as a module, it
prints the table in docs/statistics.md.
"""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from analysis.statistics.intervals import Floats
from analysis.statistics.significance import contrast
from analysis.zhu2009.claims import published
from analysis.zhu2009.claims.replication import with_both_errors
from analysis.zhu2009.theory import accuracy_interval, fit_interval
from benchmarks.result import Result

STUDIES = 10_000
SIZES = (2, 3, 5, 8, 10, 20, 40, 80, 160)
ACCURACIES = (0.5, 0.55, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.995)
PEOPLE = (5, 6, 8, 10, 20, 50)
SPLIT = "guessers and perfect people only"


def cases() -> pd.DataFrame:
    """One row a case, with the coverage of ours and the t interval, their ratio of widths, and accuracy's coverage."""
    rng, rows = np.random.default_rng(0), []
    for n, accuracy in product(SIZES, ACCURACIES):
        right = np.arange(n + 1)
        fits = np.abs(4 * right - 2 * n) / n
        populations = {
            "all alike": stats.binom.pmf(right, n, accuracy),
            "accuracy varying widely": stats.betabinom.pmf(right, n, 8 * accuracy, 8 * (1 - accuracy)),
            SPLIT: (2 * accuracy - 1) * (right == n) + (2 - 2 * accuracy) * stats.binom.pmf(right, n, 0.5),
        }
        for (who, chances), m in product(populations.items(), PEOPLE):
            counts, truth = rng.multinomial(m, chances / chances.sum(), STUDIES), chances @ fits
            mean = counts @ fits / m
            sd = np.sqrt(np.maximum(0, counts @ fits**2 - m * mean**2) / (m - 1))
            low, high = fit_interval(mean, sd, m, n)
            margin = stats.t.ppf(0.975, m - 1) * sd / np.sqrt(m)
            width = np.median(high - low) / np.median(2 * margin) if np.median(margin) > 1e-6 else np.nan
            ours, students = ((low <= truth) & (truth <= high)).mean(), (abs(mean - truth) <= margin).mean()
            rows.append((who, n, 100 * ours, 100 * students, width, _of_accuracy(counts, chances, m)))
    return pd.DataFrame(rows, columns=["people", "n", "ours", "t", "width", "accuracy"])


def _of_accuracy(counts: NDArray[np.int64], chances: Floats, m: int) -> float:
    """The coverage of accuracy's interval. `counts` are each study's people by their number right."""
    scores = np.linspace(0, 1, len(chances))
    mean, truth = counts @ scores / m, chances @ scores
    sd = np.sqrt(np.maximum(0, counts @ scores**2 - m * mean**2) / (m - 1))
    low, high = accuracy_interval(mean, sd, m, len(chances) - 1)
    return 100 * float(((low <= truth) & (truth <= high)).mean())


def other_intervals() -> dict[str, float]:
    """The lowest coverage of the intervals for overfitting, and for a difference from the published value.

    People are drawn from each cell of the paper's Table 1, or have an accuracy that varies widely. The published
    value is the mean of ten more such people, so the true difference is zero.
    """
    rng, table = np.random.default_rng(0), published.table1()
    cells = (table["test_error"] - table["train_error"]).groupby([table["domain"], table["n"]])
    overfitting, differences = [], []
    for (_, cell), m in product(cells, (5, 10, 20, 50)):
        test = contrast([1], [rng.choice(cell.to_numpy(), (STUDIES, m))])
        overfitting.append(((test.ci_low <= cell.mean()) & (cell.mean() <= test.ci_high)).mean())
    for n, accuracy, m in product((5, 40), ACCURACIES, (5, 10, 20, 50)):
        chances = rng.beta(8 * accuracy, 8 * (1 - accuracy), (STUDIES, m + published.PEOPLE_A_CELL))
        fits = np.abs(4 * rng.binomial(n, chances) - 2 * n) / n
        ours, theirs, sd = fits[:, :m].mean(axis=1), fits[:, m:].mean(axis=1), fits[:, :m].std(axis=1, ddof=1)
        low, high = with_both_errors(
            (ours, *fit_interval(ours, sd, m, n)),
            (theirs, *fit_interval(theirs, sd, published.PEOPLE_A_CELL, n)),
        )
        differences.append(((low <= 0) & (high >= 0)).mean())
    return {"overfitting": 100 * min(overfitting), "R minus the published R": 100 * min(differences)}


def run() -> list[Result]:
    table = cases()
    width = float(table["width"].median())
    return [
        *(
            Result(f"lowest coverage, {who}", lowest, 93, "%", ">= 1", lowest >= 93)
            for who, lowest in table.groupby("people")["ours"].min().items()
        ),
        *(
            Result(f"lowest coverage for accuracy, {who}", lowest, 93, "%", ">= 1", lowest >= 93)
            for who, lowest in table.groupby("people")["accuracy"].min().items()
        ),
        *(
            Result(f"lowest coverage, {what}", low, 90, "%", ">= 1", low >= 90)
            for what, low in other_intervals().items()
        ),
        Result("median width, against the t interval's", width, 1, "times", "<= 1.15", width <= 1.15),
    ]


if __name__ == "__main__":
    print(
        "| People | Lowest coverage | Mean | t interval's lowest | Median width, against t |"
        " Accuracy's lowest |\n|---|---|---|---|---|---|"
    )
    found = cases()
    for who, rows in found.groupby("people"):
        coverage = f"{rows.ours.min():.1f}% | {rows.ours.mean():.0f}% | {rows.t.min():.0f}%"
        print(f"| {who} | {coverage} | {rows.width.median():.2f} | {rows.accuracy.min():.1f}% |")
    print(found.groupby("n").agg(lowest=("ours", "min"), width=("width", "median")).round(2))
