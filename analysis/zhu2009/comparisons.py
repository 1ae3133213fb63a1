"""The tables that compare domain with domain, and give the trend with n."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from analysis.sample.series import GROUP, SERIES
from analysis.statistics.groups import grouped, with_holm
from analysis.statistics.intervals import NAN
from analysis.statistics.significance import Contrast, Slope, Welch, slope, welch
from analysis.zhu2009 import decisions
from analysis.zhu2009.arrays import CURVE, Curve, ScoreArrays, noise_scores
from analysis.zhu2009.complexity import noise_of
from plumbing.english import listed

_SCALED = ["scaled_slope", *(f"scaled_{name}" for name in Contrast._fields[1:])]


def domains(people: pd.DataFrame) -> pd.DataFrame:
    """The test on fit for each pair of domains at each n: word minus shape, in the paper's design.

    It is Welch's or, if people did both, paired. Then `paired` says how many did.
    """
    rows = []
    for about, at_n in grouped(noise_of(people), [*SERIES, "n"]):
        for (second, b), (first, a) in combinations(at_n.groupby(CURVE), 2):
            test = welch(a["fit"], b["fit"], [a["session"].tolist(), b["session"].tolist()])
            people_in = {
                "m_first": len(a),
                "m_second": len(b),
                "paired": int(a["session"].isin(b["session"]).sum()),
            }
            rows.append(about | _pair(first, second) | people_in | test._asdict())
    columns = [
        "n",
        "first",
        "second",
        "m_first",
        "m_second",
        *Welch._fields,
        *SERIES,
        "stimulus_set",
        "paired",
    ]
    table = with_holm(pd.DataFrame(rows, columns=columns), SERIES)
    return table if table["paired"].any() else table.drop(columns="paired")


def _pair(first: Curve, second: Curve) -> dict[str, Any]:
    """The columns that name two domains and their stimulus sets."""
    (first_domain, first_set), (second_domain, second_set) = first, second
    return {
        "first": first_domain,
        "second": second_domain,
        "stimulus_set": " / ".join(dict.fromkeys((first_set, second_set))),
    }


def over_all_n(people: pd.DataFrame) -> pd.DataFrame:
    """One test for each pair of domains, of their difference averaged over the n that they are compared at."""
    rows = []
    for about, series in grouped(people, SERIES):
        study = ScoreArrays(noise_scores(series))
        for first, second in combinations(sorted(study.curves(), reverse=True), 2):
            if sizes := decisions.compared_at(study, (first, second)):
                test = decisions.difference(study, (first, second)).of_one_study()
                rows.append(about | _pair(first, second) | {"at_n": listed(sizes)} | test._asdict())
    columns = ["first", "second", "at_n", *Welch._fields, *SERIES, "stimulus_set"]
    return with_holm(pd.DataFrame(rows, columns=columns), SERIES)


def trends(people: pd.DataFrame) -> pd.DataFrame:
    """The change in fit for each doubling of n: raw, corrected for the floor, and scaled to the ceiling too."""
    rows = []
    for about, curve in grouped(noise_of(people).dropna(subset="corrected"), ["domain", *GROUP]):
        if curve["n"].nunique() < 2:
            continue
        row = about | {
            "m": curve["session"].nunique(),
            "raw_slope": slope(np.log2(curve["n"]), curve["fit"]).slope,
        }
        row |= _corrected_slope(curve)._asdict()
        cells = next(iter(ScoreArrays(noise_scores(curve)).curves().values()), {})
        if len(cells) > 1:
            scaled = decisions.trend(cells).of_one_study()._asdict()
            row |= {"scaled_slope": scaled.pop("difference")} | {
                f"scaled_{name}": value for name, value in scaled.items()
            }
        rows.append(row)
    return with_holm(
        pd.DataFrame(rows, columns=["domain", "m", "raw_slope", *Slope._fields, *_SCALED, *GROUP]), SERIES
    )


def _corrected_slope(curve: pd.DataFrame) -> Slope:
    plain = slope(np.log2(curve["n"]), curve["corrected"])
    if not curve["session"].duplicated().any():
        return plain
    cells = dict(iter(curve.groupby("n")))
    if min(map(len, cells.values())) < 2:
        return Slope(plain.slope, NAN, NAN, NAN)
    paired = decisions.slope_of_means(
        [np.log2(n) for n in cells],
        [cell["corrected"].to_numpy(float)[None, :] for cell in cells.values()],
        [cell["session"].tolist() for cell in cells.values()],
    )
    return Slope(plain.slope, paired.ci_low[0], paired.ci_high[0], paired.p[0])
