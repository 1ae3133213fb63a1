"""Whether planted differences between arms, and between cells that the same people did, are recovered.

Each case is 10,000 studies. Two arms, or two cells, differ in true accuracy or not at all. For the paired cells, a
person has the same rank in both and a sixth of the people lack the second. For the other two experiments, both arms
are resampled from the pilots of one design, so that any difference found is false.
"""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import rademacher
from analysis.manifold.report import ARM_STEP
from analysis.statistics.groups import least_variance
from analysis.statistics.significance import Contrast, contrast
from benchmarks.result import Result
from benchmarks.simulated_people import People
from experiment.session.pilot import Pilot
from experiment.study.folder import Study

STUDIES = 10_000
WORLDS = (
    (40, 0.66, 0.08),
    (40, 0.56, 0.04),
    (20, 0.73, 0.1),
    (10, 0.8, 0.12),
    (5, 0.92, 0.07),
    (5, 0.97, 0.03),
)
"""n, and the mean and SD of true accuracy."""
DROPS = (0.0, 0.06)
PEOPLE = (6, 12, 48)
BLOCKS = (1, 4)
_PILOTS = {"active": ("ideal", "forgetful"), "manifold": ("reluctant", "graph")}


def _rates(test: Contrast, truth: float) -> tuple[float, float, float]:
    tested = ~np.isnan(test.p)
    covered = ((test.ci_low <= truth) & (truth <= test.ci_high))[tested].mean()
    return 100 * covered, 100 * (test.p < 0.05).mean(), test.estimate.mean() - truth


def cases() -> pd.DataFrame:
    """One row a case."""
    rng, rows = np.random.default_rng(0), []
    for (n, accuracy, sd), drop, m, blocks in product(WORLDS, DROPS, PEOPLE, BLOCKS):
        first, second = People(n, accuracy, sd), People(n, accuracy - drop, sd)
        truth, who = first.true_scores.mean() - second.true_scores.mean(), first.who(STUDIES, m, rng)
        a = first.scores(who, blocks, rng).mean(axis=-1)
        b = second.scores(second.who(STUDIES, m, rng), blocks, rng).mean(axis=-1)
        again, ids = second.scores(who[:, m // 6 :], blocks, rng).mean(axis=-1), list(map(str, range(m)))
        tests = {
            "arms": contrast((1, -1), (a, b), [least_variance(each, 4 / n / blocks) for each in (a, b)]),
            "paired cells": contrast((1, -1), (a, again), people=(ids, ids[m // 6 :])),
        }
        rows += [(what, n, accuracy, drop, m, blocks, *_rates(test, truth)) for what, test in tests.items()]
    return pd.DataFrame(
        rows, columns=["what", "n", "accuracy", "drop", "m", "blocks", "coverage", "found", "bias"]
    )


def _false_among_pilots(preset: str, learners: tuple[str, ...]) -> Iterator[float]:
    """For each cell and size, the percentage of studies with a difference."""
    with tempfile.TemporaryDirectory() as folder:
        Study.create(Path(folder) / "study", preset, [])
        study = Study.open(Path(folder) / "study")
        for seed, learner in enumerate(learners):
            Pilot(study, study.paradigm(), learner, seed).run()
        tables = rademacher.analyze(study.logs("simulated")).tables
    if preset == "active":
        cells, step = tables["blocks"].groupby(["condition", "noise"])["log_error"], 0.0
    else:
        cells, step = tables["attribution"].groupby("condition")["graph"], ARM_STEP
    rng = np.random.default_rng(0)
    for (_, scores), m in product(cells, PEOPLE):
        a, b = rng.choice(scores.to_numpy(float), (2, STUDIES, m))
        test = contrast((1, -1), (a, b), [least_variance(each, step) for each in (a, b)])
        yield 100 * float((test.p < 0.05).mean())


def run() -> list[Result]:
    results = []
    for what, table in cases().groupby("what"):
        lowest, bias = table["coverage"].min(), table["bias"].abs().max()
        false = table.loc[table["drop"] == 0, "found"].max()
        results += [
            Result(f"{what}: lowest coverage", lowest, 93, "%", ">= 1", lowest >= 93),
            Result(f"{what}: most false differences", false, 5, "%", "<= 1.3", false <= 6.5),
            Result(f"{what}: largest bias", bias, 0.01, "of fit", "<= 1", bias <= 0.01),
        ]
    for preset, learners in _PILOTS.items():
        false = max(_false_among_pilots(preset, learners))
        results.append(
            Result(f"{preset} arms: most false differences", false, 5, "%", "<= 1.3", false <= 6.5)
        )
    return results
