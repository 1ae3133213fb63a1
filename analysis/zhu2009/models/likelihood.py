"""Fits the exemplar model to test answers by maximum likelihood, and checks that the fit recovers its parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy
from joblib import Parallel, delayed
from numpy.typing import NDArray

from experiment.learners.base import Labels
from experiment.learners.exemplar import Parameters, chance_of_a
from plumbing.progress import Progress, silent

LOWEST = Parameters(sensitivity=0.1, determinism=0.05, capacity=0.01)
HIGHEST = Parameters(sensitivity=300.0, determinism=30.0, capacity=10_000.0)
_STARTS = [Parameters(sensitivity, 1.0, 50.0) for sensitivity in (2.0, 20.0)]


@dataclass(frozen=True)
class AnswerSet:
    """People who studied equally many items and answered equally many, one row each."""

    apart: NDArray[np.float64]
    labels: Labels
    answers: Labels


def log_likelihood(answer_sets: Sequence[AnswerSet], parameters: Parameters) -> float:
    """The sum of ln P(answer). Given what was studied, the model's answers are independent."""
    total = 0.0
    for each in answer_sets:
        chance = chance_of_a(each.apart, each.labels, parameters)
        total += np.log(np.where(each.answers > 0, chance, 1 - chance)).sum()
    return float(total)


def fit(answer_sets: Sequence[AnswerSet]) -> Parameters:
    """The better of two searches within the limits, by L-BFGS-B on the parameters' logarithms."""

    def unpacked(point: NDArray[np.float64]) -> Parameters:
        return Parameters(*np.exp(point).tolist())

    answers = sum(each.answers.size for each in answer_sets)
    searches = (
        scipy.optimize.minimize(
            lambda point: -log_likelihood(answer_sets, unpacked(point)) / answers,
            np.log(start),
            method="L-BFGS-B",
            bounds=list(zip(np.log(LOWEST), np.log(HIGHEST), strict=True)),
        )
        for start in _STARTS
    )
    return unpacked(min(searches, key=lambda search: search.fun).x)


def recover(
    answer_sets: Sequence[AnswerSet],
    truth: Parameters,
    times: int,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
    what: str = "Recovering parameters",
) -> list[Parameters]:
    """Let the model with `truth` take the same people's tests so many times, and fit each set of answers.

    The search starts where it does for people, and knows nothing of `truth`.
    """
    chances = [chance_of_a(each.apart, each.labels, truth) for each in answer_sets]

    def once(number: int) -> Parameters:
        rng = np.random.default_rng([seed, number])
        simulated = [np.where(rng.random(chance.shape) < chance, 1, -1) for chance in chances]
        return fit(
            [replace(each, answers=answers) for each, answers in zip(answer_sets, simulated, strict=True)]
        )

    found = []
    threads = Parallel(jobs or -1, backend="threading", return_as="generator")
    for parameters in threads(delayed(once)(number) for number in range(times)):
        found.append(parameters)
        progress(what, len(found), times)
    return found
