"""`--covariate NAME`: a number that is known of each person, against their scores in each condition."""

from collections.abc import Mapping

import pandas as pd
import scipy

from analysis.sample.fields import Covariates
from analysis.sample.series import GROUP, SERIES
from analysis.statistics.groups import grouped, with_holm
from analysis.zhu2009.individuals import formulas
from analysis.zhu2009.individuals.formulas import Correlation, Estimate
from analysis.zhu2009.individuals.tables import measures, reliability, with_overfitting
from analysis.zhu2009.scores import CONDITION, by_person, first_blocks

_COLUMNS = [
    *("covariate", "domain", "task", "n", "measure", "people", *Correlation._fields, "reliability"),
    *("r_corrected", "corrected_low", "corrected_high", "people_first_block", "r_first_block", *GROUP),
]


def with_values(people: pd.DataFrame, values: pd.Series, measure: str) -> pd.DataFrame:
    """Those who have both, with the covariate as `x` and the measure as `y`."""
    scores = with_overfitting(people)
    return scores.assign(x=scores["session"].map(values), y=scores[measure]).dropna(subset=["x", "y"])


def correlations(blocks: pd.DataFrame, covariates: Covariates) -> pd.DataFrame:
    """The table covariates.csv. Holm's family is one measure's rows of a series."""
    alphas = {
        (*(row[name] for name in CONDITION), row["measure"]): row
        for row in reliability(blocks).to_dict("records")
    }
    rows, first = [], dict(iter(first_blocks(blocks).groupby(CONDITION)))
    for name, values in covariates.items():
        for about, cell in grouped(by_person(blocks), CONDITION):
            key = tuple(about.values())
            for measure in measures(about["task"]):
                people = with_values(cell, values, measure)
                found, of_mean = _correlation(people), _reliability(people, alphas.get((*key, measure)))
                corrected = formulas.corrected(Estimate(found.r, found.ci_low, found.ci_high), of_mean)
                early = with_values(first.get(key, cell.iloc[:0]), values, measure)
                rows.append(
                    {
                        **about,
                        "covariate": name,
                        "measure": measure,
                        "people": len(people),
                        **found._asdict(),
                        "reliability": of_mean.value,
                        "r_corrected": corrected.value,
                        "corrected_low": corrected.low,
                        "corrected_high": corrected.high,
                        "people_first_block": len(early),
                        "r_first_block": _correlation(early).r,
                    }
                )
    return with_holm(pd.DataFrame(rows, columns=_COLUMNS), [*SERIES, "measure"])


def _correlation(people: pd.DataFrame) -> Correlation:
    return formulas.correlation(people["x"].to_numpy(float), people["y"].to_numpy(float))


def _reliability(people: pd.DataFrame, alpha: Mapping[str, float] | None) -> Estimate:
    """That of these people's means. Some may have fewer blocks than alpha is for: the harmonic mean counts."""
    if alpha is None or people.empty:
        return Estimate()
    times = scipy.stats.hmean(people["blocks"]) / alpha["blocks"]
    return Estimate(
        *(formulas.lengthened(alpha[name], times) for name in ("reliability", "ci_low", "ci_high"))
    )
