"""How often each verdict of the manifold experiment is given, when its claim is true and when it is not.

Each simulated person follows one model, drawn with the weights of their condition, and puts 10% of the cards into
the other bin. `other` sorts at random.
"""

from collections import Counter
from functools import cache

import numpy as np

from analysis.manifold.agreement import TIED, accuracies, credit, predictions
from analysis.manifold.claims import CLAIMS
from analysis.manifold.tally import Tally
from analysis.statistics.claims import NOT_SUPPORTED, SUPPORTED
from benchmarks.result import Result
from experiment.paradigms.manifold.settings import CONDITIONS

_CONDITIONS = {
    1: ("highlighted/4", "moons/4", "highlighted/2", "moons/2"),
    2: ("highlighted/4", "permuted/4"),
    3: ("grid/2", "moons/2"),
    4: ("grid/2", "moons/2", "grid/4", "moons/4"),
}
"""Those that are simulated for each claim."""
STUDIES = 1_000
LAPSES = 0.1
_POPULATION = 2_000


def parallel(share, vertical=2 / 3):
    """Weights with this share of single boundaries. At 0.75 they are the published ones."""
    rest = (1 - share) / 2
    return (
        ("single-vertical", share * vertical),
        ("single-horizontal", share * (1 - vertical)),
        ("nearest-l2", rest),
        ("other", rest),
    )


def mixed(graph=0.0, single=0.0):
    """Weights with these shares; the rest are divided among the nearest-card models and `other`."""
    rest = ("nearest-l2", "nearest-l1", "multi-vertical", "multi-horizontal", "other")
    return (
        ("graph", graph),
        ("single-vertical", single),
        *((name, (1 - graph - single) / 5) for name in rest),
    )


_AS_PUBLISHED = {name: parallel(0.75) if name.endswith("2") else mixed(single=0.1) for name in CONDITIONS}
_AS_PUBLISHED["highlighted/4"] = mixed(graph=0.6)
_GUESSERS = dict.fromkeys(CONDITIONS, (("other", 1.0),))
# Claim, whether it is true, a description, and the conditions that differ from _AS_PUBLISHED.
CASES = (
    (1, True, "60% follow the graph in highlighted/4", {}),
    (1, True, "40% do", {"highlighted/4": mixed(graph=0.4)}),
    (1, False, "60% do in moons/4 too", {"moons/4": mixed(graph=0.6)}),
    (1, False, "35% do in both", dict.fromkeys(("moons/4", "highlighted/4"), mixed(graph=0.35))),
    (1, False, "60% do in highlighted/2 too", {"highlighted/2": mixed(graph=0.6)}),
    (1, False, "guessers", _GUESSERS),
    (2, True, "60% follow the graph, and nobody the permuted one", {}),
    (2, True, "15% follow the permuted one", {"permuted/4": mixed(graph=0.15)}),
    (2, False, "60% follow either", {"permuted/4": mixed(graph=0.6)}),
    (2, False, "35% follow either", dict.fromkeys(("permuted/4", "highlighted/4"), mixed(graph=0.35))),
    (2, False, "guessers", _GUESSERS),
    (3, True, "75% draw a parallel boundary on both", {}),
    (3, True, "90% do on both", dict.fromkeys(("grid/2", "moons/2"), parallel(0.9))),
    (3, False, "90% on the grid, 55% on the moons", {"grid/2": parallel(0.9), "moons/2": parallel(0.55)}),
    (
        3,
        False,
        "90% vertical on the grid, 10% on the moons",
        {"grid/2": parallel(0.9, 0.9), "moons/2": parallel(0.9, 0.1)},
    ),
    (
        3,
        False,
        "70% vertical on the grid, 30% on the moons",
        {"grid/2": parallel(0.9, 0.7), "moons/2": parallel(0.9, 0.3)},
    ),
    (3, False, "guessers", _GUESSERS),
    (4, True, "10% keep a single boundary", {}),
    (4, True, "25% do", dict.fromkeys(("grid/4", "moons/4"), mixed(single=0.25))),
    (4, False, "55% do on the moons", {"moons/4": mixed(single=0.55)}),
    (4, False, "25% with two labels and with four", {"grid/2": parallel(0.25), "grid/4": mixed(single=0.25)}),
    (4, False, "guessers", _GUESSERS),
)


@cache
def _population(condition, weights):
    deck, rng = CONDITIONS[condition].deck, np.random.default_rng(list(condition.encode()))
    sorts = []
    for model, share in weights:
        shape = (round(share * _POPULATION), len(deck.ids))
        classes = predictions(deck).get(model, np.zeros(len(deck.ids), int))
        given = np.where(classes == 0, rng.choice((-1, 1), shape), classes)
        sorts.extend(np.where(deck.labels, deck.labels, np.where(rng.random(shape) < LAPSES, -given, given)))
    return np.array(sorts), np.array([TIED.join(credit(accuracies(sort, deck))) for sort in sorts])


def verdicts(claim, changes, people):
    """The share of studies that give each verdict on this claim."""
    needed = _CONDITIONS[claim]
    rng, said = np.random.default_rng([claim, people]), Counter()
    for _ in range(STUDIES):
        tallies = {}
        for name in needed:
            sorts, credits = _population(name, (_AS_PUBLISHED | changes)[name])
            drawn = rng.integers(len(sorts), size=people)
            tallies[name] = Tally.of(name, sorts[drawn], credits[drawn])
        said[CLAIMS[claim - 1].judge(tallies).verdict] += 1 / STUDIES
    return said


def run() -> list[Result]:
    print("| Claim | It is | People | Supported, m = 23 | m = 45 | Not supported, m = 23 | m = 45 |")
    wrongly = 0.0
    for claim, is_true, description, changes in CASES:
        said = [verdicts(claim, changes, people) for people in (23, 45)]
        wrongly = max(wrongly, *(0 if is_true else each[SUPPORTED] for each in said))
        shares = " | ".join(f"{each[verdict]:.0%}" for verdict in (SUPPORTED, NOT_SUPPORTED) for each in said)
        print(f"| {claim} | {is_true} | {description} | {shares} |")
    return [
        Result("A false claim about cards is supported", 100 * wrongly, 5, "%", "at most 5%", wrongly <= 0.05)
    ]
