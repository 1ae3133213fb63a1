"""The table effects.csv."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis.sample.series import GROUP, SERIES, series, without_arms
from analysis.statistics.effects import Effect
from analysis.statistics.groups import with_holm
from analysis.statistics.intervals import ALPHA
from analysis.zhu2009.own_question.data import Fields, SeriesData
from analysis.zhu2009.own_question.terms import CORRELATION, TREND, Term, every_term
from experiment.paradigms.analysis_plan import ACCURACY, FIT, OVERFITTING, N

ESTIMATE = ["people", "estimate", "ci_low", "ci_high", "statistic", "df", "p"]
COMPLEXITY = ["complexity_difference", "complexity_low", "complexity_high"]
UNFLAGGED = [f"{name}_unflagged" for name in ("people", "estimate", "ci_low", "ci_high", "p")]
_COLUMNS = ["term", "measure", "level_a", "level_b", "contrast", *ESTIMATE, *COMPLEXITY, *UNFLAGGED, *GROUP]


def each_series(people: pd.DataFrame, fields: Fields) -> Iterator[tuple[str, SeriesData]]:
    """Each series with its arms together, and its name. The largest comes first."""
    for name, piece in series(without_arms(people)):
        yield name, SeriesData(people.loc[piece.index], fields)


def origin(data: SeriesData) -> dict[str, str]:
    """The columns GROUP, for a row that is about the whole series."""
    first = without_arms(data.people.head(1)).iloc[0]
    return {**first[SERIES], "stimulus_set": " / ".join(sorted(data.people["stimulus_set"].unique()))}


def effects(people: pd.DataFrame, fields: Fields) -> pd.DataFrame:
    """One row for each term and series. Holm's family is the pairs of levels of one term."""
    rows = []
    for _, data in each_series(people, fields):
        unflagged, about = data.without_flagged(), origin(data)
        for measure in (ACCURACY, OVERFITTING):
            for term in every_term(data, measure):
                if not math.isnan((found := term.test(data, measure)).estimate):
                    levels = dict(zip(("level_a", "level_b"), term.levels or ("", ""), strict=True))
                    rows.append(
                        {"term": term.name, "measure": measure, **levels, "contrast": contrast(term)}
                        | columns_of(found)
                        | complexity_columns(in_complexity(term, data, measure))
                        | unflagged_columns(found if unflagged is data else term.test(unflagged, measure))
                        | about
                    )
    return with_holm(pd.DataFrame(rows, columns=_COLUMNS), [*SERIES, "term", "measure"])


def contrast(term: Term) -> str:
    """What a term's estimate is, in a few words."""
    if term.kind == CORRELATION:
        return "correlation within cells"
    if term.kind == TREND:
        return "for each doubling of n"
    difference = " − ".join(map(str, term.levels))
    if term.across == N:
        return f"{difference}, change for each doubling of n"
    return f"{difference}, {' minus '.join(term.across_levels)}" if term.across else difference


def in_complexity(term: Term, data: SeriesData, measure: str) -> Effect:
    """The same difference in R, where it is one in accuracy."""
    return term.test(data, FIT) if measure == ACCURACY and term.kind != CORRELATION else Effect()


def columns_of(found: Effect, alpha: float = ALPHA) -> dict[str, Any]:
    low, high = found.interval(alpha)
    about = {"people": found.people, "estimate": found.estimate, "ci_low": low, "ci_high": high}
    return about | {"statistic": found.statistic, "df": found.df, "p": found.p}


def complexity_columns(found: Effect) -> dict[str, float]:
    return dict(zip(COMPLEXITY, (found.estimate, *found.interval()), strict=True))


def unflagged_columns(found: Effect) -> dict[str, Any]:
    return {f"{name}_unflagged": value for name, value in columns_of(found).items()}
