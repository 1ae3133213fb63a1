"""What an experiment tells this package about its scores, beside the factors and measures in its settings."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from analysis.effects.scores import Scores
from analysis.sample.sample import Sample
from analysis.statistics.intervals import t_interval
from analysis.writing.description import Description


@dataclass(frozen=True)
class Spread:
    """How scores are taken to vary, where power is planned without data."""

    between_people: float
    """The variance of people's own levels, which are the same in all of their cells."""
    in_a_cell: float
    """The further variance of one score. For a measure that counts answers, that of one answer."""
    in_words: str = ""
    """As it would follow "assuming that". Empty if the variances are only shares of one SD."""


@dataclass(frozen=True)
class CellScores:
    """An experiment with one row of scores for each person needs none of this."""

    by_cell: Callable[[pd.DataFrame], pd.DataFrame] = lambda scores: scores
    """From rows of the sample's scores, a row for each person and cell. It has `session`, GROUP and a column for
    each of the experiment's factors and measures, and `answers` if a measure counts them."""
    left_to_claims: Callable[[Description], Collection[str]] = lambda description: ()
    """The factors that the original study's claims are about, so that no question of their own is asked."""
    asked_about: Callable[[Description], str] = lambda description: ""
    """The measure that a study's questions are about, if not the main one."""
    described: Sequence[str] = ()
    """The measures whose means arms.csv and groups.csv give, if not the main one."""
    interval: Callable[[pd.DataFrame], tuple[float, float]] = lambda cell: t_interval(cell["score"])
    """For the mean `score` of one cell, whose `measure` is one of those."""
    in_complexity: Mapping[str, str] = field(default_factory=dict)
    """For a measure, the one that gives the same effect in R."""
    spreads: Mapping[str, Spread] = field(default_factory=dict)
    """By measure."""
    further_on_covariates: Callable[[pd.DataFrame, Mapping[str, Sequence[Scores]], Sample], pd.DataFrame] = (
        lambda table, samples, sample: table
    )
    """Adds the experiment's own columns to covariates.csv. It is given the series of each sample."""
