"""The built-in models with 384 features, against the same with 8: 10,000 replicates, in processor time."""

import time

import numpy as np

from analysis.zhu2009.models.catalogue import MODELS
from analysis.zhu2009.models.monte_carlo import Cell
from benchmarks.result import Result
from stimuli.domain import Domain, Item

REPLICATES = 10_000
AT_MOST = 3


def _seconds(features: int) -> float:
    values = np.random.default_rng(0).random((321, features)).tolist()
    items = tuple(Item(str(index), tuple(row)) for index, row in enumerate(values))
    domain = Domain("word", "word", "word", items, {}, tuple(map(str, range(features))))
    start = time.process_time()
    cells = [Cell(domain, n) for n in (5, 10, 20, 40)]
    for model in MODELS.values():
        model.measure(cells, REPLICATES, seed=0, jobs=None)
    return time.process_time() - start


def run() -> list[Result]:
    _seconds(1)  # So that neither pays for the imports.
    many, few = _seconds(384), _seconds(8)
    target = f"at most {AT_MOST} times as long as with 8"
    return [Result("The built-in models with 384 features", many, few, "s", target, many <= AT_MOST * few)]
