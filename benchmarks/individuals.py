"""Whether planted reliabilities, correlations and true accuracies are recovered, and planned power is reached.

Each case is 2,000 studies. A covariate has a planted correlation with people's true scores, of 0 or 0.5.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from analysis.statistics.effects import correlation_of_centred
from analysis.zhu2009.goals.by_blocks import power_of_correlation
from analysis.zhu2009.individuals import formulas
from benchmarks.result import Result
from benchmarks.simulated_people import Floats, People

STUDIES = 2_000
WORLDS = (
    (40, 0.66, 0.08),
    (40, 0.56, 0.04),
    (20, 0.73, 0.1),
    (20, 0.73, 0.0),
    (10, 0.8, 0.12),
    (5, 0.92, 0.07),
)
"""n, and the mean and SD of true accuracy."""
DESIGNS = ((12, 4), (40, 2), (120, 4))
"""People and blocks."""
PLANTED = 0.5


def _covered(estimates: Floats, truth: float) -> float:
    """The share of the intervals, as rows of value, low and high, that hold the truth."""
    given = estimates[~np.isnan(estimates[:, 1])]
    return float(100 * ((given[:, 1] <= truth + 1e-9) & (truth - 1e-9 <= given[:, 2])).mean())


def _correlation(x: Floats, y: Floats) -> tuple[float, float, float, float]:
    """r, its limits and its p, as the report gives them for one cell."""
    effect = correlation_of_centred(x - x.mean(), y - y.mean(), 1)
    return effect.estimate, *effect.interval(), effect.p


def _case(people: People, m: int, blocks: int, rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    who, reliability = people.who(STUDIES, m, rng), people.reliability(blocks)
    scores, true = people.scores(who, blocks, rng), people.true_scores
    means, unrelated = scores.mean(axis=-1), rng.normal(size=who.shape)
    alphas = [formulas.cronbach_alpha(study) for study in scores]
    yield "coverage of reliability", _covered(np.array(alphas), reliability)
    yield "bias of reliability", float(np.nanmedian([each.value for each in alphas]) - reliability)
    p = np.array([_correlation(x, y)[3] for x, y in zip(unrelated, means, strict=True)])
    yield "false correlations", float(100 * (p < 0.05).mean())
    if people.sd:
        related = PLANTED * (true[who] - true.mean()) / true.std() + np.sqrt(1 - PLANTED**2) * unrelated
        found = np.array([_correlation(x, y) for x, y in zip(related, means, strict=True)])
        seen = PLANTED * np.sqrt(reliability)
        yield "coverage of r", _covered(found[:, :3], seen)
        yield (
            "power, less planned",
            100 * float((found[:, 3] < 0.05).mean() - power_of_correlation(seen, m, 0.05)),
        )
        pairs = zip(found[:, :3], alphas, strict=True)
        corrected = np.array([formulas.corrected(formulas.Estimate(*r), alpha) for r, alpha in pairs])
        yield "coverage of corrected r", _covered(corrected, PLANTED)
        yield "bias of corrected r", float(np.nanmedian(corrected[:, 0]) - PLANTED)
    if people.measure == "accuracy":
        errors = np.maximum(scores.var(axis=-1, ddof=1).mean(axis=1), 1 / people.n**2 / m / blocks) / blocks
        value, low, high = np.stack(
            [
                formulas.shrunken(own, error, m * (blocks - 1))
                for own, error in zip(means, errors, strict=True)
            ],
            1,
        )
        yield "coverage of true accuracy", float(100 * ((low <= true[who]) & (true[who] <= high)).mean())
        yield (
            "error of shrunken",
            float(np.sqrt(((value - true[who]) ** 2).mean() / ((means - true[who]) ** 2).mean())),
        )


def cases() -> pd.DataFrame:
    """One row a case."""
    rng = np.random.default_rng(0)
    every = [
        (People(*world, name), *design)
        for world, name, design in product(WORLDS, ("accuracy", "fit"), DESIGNS)
    ]
    return pd.DataFrame(
        vars(people) | {"m": m, "blocks": blocks} | dict(_case(people, m, blocks, rng))
        for people, m, blocks in every
    )


def run() -> list[Result]:
    table = cases()
    large, false = table[table["m"] == DESIGNS[-1][0]], table["false correlations"].max()
    lowest = table.filter(like="coverage").min()
    bias = large.filter(like="bias").abs().max()
    missed, error = table["power, less planned"].abs().max(), table["error of shrunken"].max()
    return [
        *(Result(f"lowest {name}", value, 93, "%", ">= 1", value >= 93) for name, value in lowest.items()),
        Result("most false correlations", false, 5, "%", "<= 1.3", false <= 6.5),
        *(
            Result(f"largest {name}, 120 people", value, 0.05, "", "<= 1", value <= 0.05)
            for name, value in bias.items()
        ),
        Result("largest gap between planned and simulated power", missed, 5, "points", "<= 1", missed <= 5),
        Result(
            "largest error of the shrunken accuracy, against the raw one's",
            error,
            1,
            "times",
            "<= 1",
            error <= 1,
        ),
    ]
