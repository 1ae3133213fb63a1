"""Bayesian model selection on the moons. It depends on the cards and their labels, and on nobody's answers."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from analysis.manifold import published
from analysis.manifold.agreement import accuracy, predictions
from analysis.manifold.kernels import Array, Hyperparameters, evidence, kernels, twin_classes
from analysis.manifold.mixtures import TIE, Optima, maximize
from experiment.learners.manifold import GRAPH, MODELS
from stimuli.crosshairs.decks import Deck, Labels, grid, moons, permuted

LENGTH_SCALES = (0.025, 0.05, 0.1, 0.2, 0.4)
GRAPH_WEIGHTS = (1.0, 1e2, 1e4, 1e6)
VARIANCES = (1.0, 10.0)
INTERCEPTS = (1.0, 0.0)
LABELS = (2, 4)
BEST = "best mixture"


@dataclass(frozen=True)
class Selection:
    chosen: Hyperparameters
    optima: dict[int, Optima]
    tables: dict[str, pd.DataFrame]


@cache
def select() -> Selection:
    settings = map(Hyperparameters._make, product(LENGTH_SCALES, GRAPH_WEIGHTS, VARIANCES, INTERCEPTS))
    sensitivity = pd.DataFrame(map(_outcome, settings))
    chosen = choose(sensitivity)
    sensitivity["chosen"] = (sensitivity[list(chosen._fields)] == list(chosen)).all(axis=1)
    labelled = {count: _labelled(kernels(moons(count), chosen), moons(count)) for count in LABELS}
    optima = {count: maximize(*labelled[count]) for count in LABELS}

    names = [*MODELS, BEST]
    table = pd.DataFrame({"kernel": names})
    for count in LABELS:
        table[f"evidence_{count}"] = [*evidence(*labelled[count]), optima[count].evidence]
        table[f"published_evidence_{count}"] = [published.EVIDENCE[count].get(name, np.nan) for name in names]
        table[f"weight_{count}"] = [*optima[count].weights.mean(axis=0), np.nan]
        table[f"published_weight_{count}"] = [published.WEIGHTS[count].get(name, np.nan) for name in names]
    mixtures = [
        {"labels": count, "evidence": found.evidence, **dict(zip(MODELS, weights, strict=True))}
        for count, found in optima.items()
        for weights in found.weights
    ]
    decks = [(make(count), count) for make in (moons, grid, permuted) for count in LABELS]
    twins = [
        {"cards": f"{deck.name}/{count}", **_agreement(kernels(deck, chosen), deck)} for deck, count in decks
    ]
    tables = {
        "evidence": table,
        "optima": pd.DataFrame(mixtures),
        "twins": pd.DataFrame(twins),
        "hyperparameters": sensitivity,
    }
    return Selection(chosen, optima, tables)


def choose(sensitivity: pd.DataFrame) -> Hyperparameters:
    """The setting whose twins agree best with their models. The evidence plays no part.

    Among equals: the longest length scale, so that the kernels are as smooth as they may be, and then the
    largest graph weight, since the harmonic function is the limit in which the graph alone decides. Variance
    and intercept hardly change a class, and stay at 1.
    """
    usual = sensitivity[(sensitivity["variance"] == 1) & (sensitivity["intercept"] == 1)]
    best = usual.sort_values(["agreement", "length_scale", "graph_weight"]).iloc[-1]
    return Hyperparameters(float(best["length_scale"]), float(best["graph_weight"]))


def _outcome(setting: Hyperparameters) -> dict[str, float]:
    """A setting's row of hyperparameters.csv. `margin` is the graph kernel's evidence minus the best other's."""
    row: dict[str, float] = setting._asdict()
    # The moons' cards and graph are the same however many are labelled.
    matrices = kernels(moons(2), setting)
    row["agreement"] = min(min(_agreement(matrices, moons(count)).values()) for count in LABELS)
    for count in LABELS:
        values = dict(zip(MODELS, evidence(*_labelled(matrices, moons(count))), strict=True))
        row[f"graph_{count}"] = values.pop(GRAPH)
        row[f"margin_{count}"] = row[f"graph_{count}"] - max(values.values())
    return row | {"published_ordering": bool(row["margin_2"] <= TIE < row["margin_4"])}


def _labelled(matrices: Array, deck: Deck) -> tuple[Array, Labels]:
    known = np.flatnonzero(deck.labels)
    return matrices[:, known[:, None], known], deck.labels[known]


def _agreement(matrices: Array, deck: Deck) -> dict[str, float]:
    """The share of cards on which each model and its twin agree."""
    return {
        model: accuracy(twin_classes(kernel, deck.labels), classes, deck)
        for kernel, (model, classes) in zip(matrices, predictions(deck).items(), strict=True)
    }
