"""The Monte Carlo estimate for `threshold`, against fitting a scikit-learn stump in a loop.

Both draw their samples of n = 40 from 321 items on a line, fit them, and score the predictions. Both are in
processor time, so our threads earn nothing.
"""

import time

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from analysis.zhu2009.models.catalogue import MODELS
from analysis.zhu2009.models.monte_carlo import Cell, fits
from benchmarks.result import Result
from stimuli.domain import Domain, Item

REPLICATES = 100_000
STUMPS = 1_000
TIMES_FASTER = 50


def _ours(cell: Cell) -> float:
    start = time.process_time()
    MODELS["threshold"].measure([cell], REPLICATES, 0, None)
    return (time.process_time() - start) / REPLICATES


def _stumps(cell: Cell) -> float:
    start = time.process_time()
    for items, labels in zip(*cell.draw(STUMPS, np.random.default_rng(0)), strict=True):
        features = cell.features[items]
        fits(labels, DecisionTreeClassifier(max_depth=1).fit(features, labels).predict(features))
    return (time.process_time() - start) / STUMPS


def run() -> list[Result]:
    items = tuple(Item(str(index), (index / 320,)) for index in range(321))
    cell = Cell(Domain("line", "word", "line", items, {}, ("x",)), n=40)
    ours, baseline = 1e6 * _ours(cell), 1e6 * _stumps(cell)
    target = f"{TIMES_FASTER} times faster than a scikit-learn stump"
    return [
        Result(
            "A replicate of threshold at n = 40",
            ours,
            baseline,
            "µs",
            target,
            TIMES_FASTER * ours <= baseline,
        )
    ]
