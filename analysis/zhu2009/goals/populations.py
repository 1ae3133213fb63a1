"""People to draw simulated studies from: a table with one row a person, as `score` gives it."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from analysis.statistics.groups import grouped
from analysis.statistics.intervals import NAN, SEED, Floats
from analysis.zhu2009.claims import published
from analysis.zhu2009.claims.arrays import Curve, NoiseScores, RuleScores, ScoreArrays
from analysis.zhu2009.goals.expected import Expected
from analysis.zhu2009.goals.formulas import possible_fits
from analysis.zhu2009.theory import MAX_FIT
from experiment.paradigms.zhu2009.settings import NOISE

# The paper only plots R at n = 10 and 20. These lie on a line from its n = 5 to its n = 40, in logarithms.
PAPERS_COMPLEXITY = {
    **published.COMPLEXITY,
    ("shape", 10): 0.91,
    ("shape", 20): 0.51,
    ("word", 10): 1.28,
    ("word", 20): 0.92,
}
PAPERS_ASSUMPTIONS = (
    "R at n = 5 and 40 and the rule sessions are the paper's. R at n = 10 and 20, which it only plots, is "
    "interpolated, and the spread between people, which it does not give, is assumed."
)


class ConditionKey(NamedTuple):
    """A condition, with the stimulus set that its domain has."""

    domain: str
    stimulus_set: str
    task: str
    n: int

    @property
    def curve(self) -> Curve:
        return self.domain, self.stimulus_set


_PEOPLE = 4_000
_ALIKENESS = 30.0


def noise_people(
    domain: str, n: int, complexity: float, alikeness: float = _ALIKENESS, items: int = published.ITEMS
) -> pd.DataFrame:
    """People who sort n draws from so many items, and whose mean fit is as near `complexity` as it can be.

    Each recalls an item's more frequent label with a probability of their own, and otherwise guesses. The
    probabilities follow a beta distribution, whose a + b is `alikeness`.
    """
    rng = np.random.default_rng([SEED, n, *domain.encode()])
    drawn, labels = rng.integers(items, size=(_PEOPLE, n)), rng.choice((-1, 1), (_PEOPLE, n))
    _, item = np.unique(drawn + items * np.arange(_PEOPLE)[:, None], return_inverse=True)
    item = item.reshape(drawn.shape)
    net, times = np.bincount(item.ravel(), labels.ravel())[item], np.bincount(item.ravel())[item]
    best = np.where(net == 0, 1, np.sign(net))
    guess, luck = rng.choice((-1, 1), drawn.shape), rng.random(drawn.shape)
    ranks = (np.arange(100) + 0.5) / 100

    def agreement(recall: float) -> Floats:
        own = (
            scipy.stats.beta.ppf(ranks, alikeness * recall, alikeness * (1 - recall))
            if 0 < recall < 1
            else recall
        )
        recalled = luck < np.resize(own, _PEOPLE)[:, None]
        return np.asarray((labels * np.where(recalled, best, guess)).mean(axis=1))

    def excess(recall: float) -> float:
        return float(2 * np.abs(agreement(recall)).mean() - complexity)

    recall = 0 if excess(0) >= 0 else 1 if excess(1) <= 0 else scipy.optimize.brentq(excess, 0, 1, xtol=1e-4)
    signed = agreement(recall)
    scores = {"fit": 2 * abs(signed), "train_error": (1 - signed) / 2, "test_error": NAN}
    ceiling = 2 * (np.abs(net) / times).mean(axis=1)
    return pd.DataFrame(
        {"domain": domain, "stimulus_set": "", "task": NOISE, "n": n, **scores, "ceiling": ceiling}
    )


def papers_people() -> pd.DataFrame:
    """People of whom the paper's effects are true, under PAPERS_ASSUMPTIONS."""
    noise = [noise_people(*cell, complexity) for cell, complexity in sorted(PAPERS_COMPLEXITY.items())]
    return pd.concat([*noise, published.table1().assign(stimulus_set="")], ignore_index=True)


def stated_people(cells: Iterable[Expected]) -> pd.DataFrame:
    """People with these means and SDs of fit, and no repeated item. A cell that no fits could give is left out."""
    tables = []
    for cell in cells:
        if not np.isnan(cell.mean) and (possible := possible_fits(cell)):
            fit = np.repeat(possible[0], np.rint(possible[1] * _PEOPLE).astype(int))
            scores = {"fit": fit, "train_error": (1 - fit / 2) / 2, "ceiling": MAX_FIT}
            tables.append(pd.DataFrame({"domain": cell.domain, "task": NOISE, "n": cell.n, **scores}))
    people = pd.concat(tables) if tables else pd.DataFrame(columns=["domain", "task", "n"])
    return people.assign(stimulus_set="", test_error=NAN)


class Population:
    """People, from whom studies of any size are drawn with replacement."""

    def __init__(self, people: pd.DataFrame, delta: float, studies: int) -> None:
        usable = people[(people["task"] == NOISE) | people["test_error"].notna()]
        self._people = {ConditionKey(**key): rows for key, rows in grouped(usable, ConditionKey._fields)}
        self._delta, self._studies = delta, studies

    def design(self, m: int) -> dict[ConditionKey, int]:
        """The people of each condition if each cell has m, whom a cell's rule tasks share, rounding up."""
        tasks = Counter((key.curve, key.n) for key in self._people if key.task != NOISE)
        return {
            key: m if key.task == NOISE else math.ceil(m / tasks[key.curve, key.n]) for key in self._people
        }

    def draw(self, design: Mapping[ConditionKey, int]) -> ScoreArrays:
        """Studies of this design. A larger one adds people to the same studies, so power curves are smooth."""
        noise, rules = {}, []
        for index, key in enumerate(sorted(self._people, key=lambda key: key.task != NOISE)):
            if not design.get(key):
                continue
            people, n, rng = self._people[key], int(key.n), np.random.default_rng([SEED, index])
            who = rng.integers(len(people), size=(design[key], self._studies)).T
            names = ("fit", "train_error", "ceiling") if key.task == NOISE else ("train_error", "test_error")
            scores = {name: people[name].to_numpy(float)[who] for name in names}
            if key.task == NOISE:
                noise[key.curve, n] = NoiseScores(key.curve, n, **scores)
            else:
                own = noise.get((key.curve, n))
                complexity = own.fit.mean(axis=1) if own else np.full(self._studies, NAN)
                rules.append(RuleScores(key.curve, n, **scores, complexity=complexity, supplied=False))
        return ScoreArrays(list(noise.values()), rules, self._delta)
