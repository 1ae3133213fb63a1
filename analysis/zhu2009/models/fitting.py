"""The exemplar model fitted to one domain's people: to all of them, and with each fifth held out in turn."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.zhu2009.models import likelihood
from analysis.zhu2009.models.catalogue import Model
from analysis.zhu2009.models.features import AttachedDomain, item_rows
from analysis.zhu2009.models.monte_carlo import Cell
from analysis.zhu2009.scores import BLOCK_ID
from experiment.learners.distances import distances
from experiment.learners.exemplar import Exemplar, Parameters
from plumbing.progress import Progress
from stimuli.domain import Domain

FOLDS = 5


def with_known_items(answers: pd.DataFrame, domain: Domain) -> pd.DataFrame:
    """The answers of the blocks whose items the domain all has, with each item's row as `item`."""
    rows = answers["item"].map(item_rows(domain))
    return answers.assign(item=rows)[rows.notna().groupby(answers[BLOCK_ID]).transform("all")]


class ExemplarFit:
    """The fits to the features of a cell's domain.

    `people` are the domain's blocks, and `answers` those of at least one of them, as `with_known_items` gives.
    """

    def __init__(self, cell: Cell, people: pd.DataFrame, answers: pd.DataFrame, jobs: int | None) -> None:
        self._domain, features = cell.domain, cell.features
        self._blocks = {}
        for block, own in answers.groupby(BLOCK_ID):
            items, studied = own["item"].to_numpy(dtype=int), (own["role"] == "train").to_numpy()
            labels, said = (np.where(own[column] == "A", 1, -1) for column in ("label", "response"))
            self._blocks[block] = (distances(features, items, items[studied]), labels[studied], said)
        # The search's limits suit features from 0 to 1, and a lab's table may have any unit.
        spread = math.sqrt(2 * features.var(axis=0).sum())
        self._unit = spread if spread and isinstance(cell.domain, AttachedDomain) else 1.0

        # Dealt round by cell, so that every fold has some of each.
        known = people.index.isin(list(self._blocks))
        order = people.assign(unknown=~known).sort_values(["unknown", "task", "n"], kind="stable")["session"]
        self._people = answers["session"].nunique()
        count, place = min(FOLDS, self._people), pd.factorize(order)[0]
        self.folds = [order.index[place % count == fold] for fold in range(count)] if count > 1 else []
        """The blocks that each further fit leaves out, always all of a person's. One person makes no folds."""
        self._best, *self._without = Parallel(jobs or -1, backend="threading")(
            delayed(likelihood.fit)(self._answer_sets(each for each in self._blocks if each not in held_out))
            for held_out in ((), *self.folds)
        )

    def model(self, name: str, fold: int | None = None) -> Model:
        """With the parameters of all sessions, or of those outside one fold."""
        fitted = self._best if fold is None else self._without[fold]
        return Model(name, partial(Exemplar, parameters=self._in_features_unit(fitted)))

    @property
    def held_out_log_likelihood(self) -> float:
        """The sum over folds of the log likelihood of the answers that each fit did not see."""
        each = (
            likelihood.log_likelihood(self._answer_sets(fold), fitted)
            for fold, fitted in zip(self.folds, self._without, strict=True)
        )
        return sum(each) if self.folds else math.nan

    def table(self, recoveries: int, seed: int, jobs: int | None, progress: Progress) -> pd.DataFrame:
        """The domain's rows of exemplar_fit.csv."""
        answer_sets, best = self._answer_sets(self._blocks), self._best
        what = f"Recovering parameters ({self._domain.name})"
        recovered = likelihood.recover(answer_sets, best, recoveries, seed, jobs, progress, what)
        low, median, high = np.quantile(
            list(map(self._in_features_unit, recovered)), [0.05, 0.5, 0.95], axis=0
        )
        answers = sum(each.answers.size for each in answer_sets)
        return pd.DataFrame(
            {
                "domain": self._domain.name,
                "parameter": Parameters._fields,
                "estimate": self._in_features_unit(best),
                "at_limit": np.isclose(best, likelihood.LOWEST) | np.isclose(best, likelihood.HIGHEST),
                "recovered_median": median,
                "recovered_low": low,
                "recovered_high": high,
                "recoveries": recoveries,
                "sessions": self._people,
                "answers": answers,
                "log_likelihood": likelihood.log_likelihood(answer_sets, best),
                "guessing_log_likelihood": answers * math.log(0.5),
                "stimulus_set": self._domain.stimulus_set,
                "held_out_log_likelihood": self.held_out_log_likelihood,
            }
        )

    def _in_features_unit(self, parameters: Parameters) -> Parameters:
        return parameters._replace(sensitivity=parameters.sensitivity / self._unit)

    def _answer_sets(self, blocks: Iterable[str]) -> list[likelihood.AnswerSet]:
        alike: dict[tuple[int, ...], list[tuple[np.ndarray, ...]]] = {}
        for apart, labels, said in (self._blocks[each] for each in blocks if each in self._blocks):
            alike.setdefault(apart.shape, []).append((apart / self._unit, labels, said))
        return [likelihood.AnswerSet(*map(np.stack, zip(*people, strict=True))) for people in alike.values()]
