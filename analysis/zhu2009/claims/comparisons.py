"""The tables that compare domain with domain, and give the trend with n."""

from itertools import combinations
from typing import Any

import pandas as pd

from analysis.sample.series import GROUP, SERIES
from analysis.statistics.groups import grouped, with_holm
from analysis.statistics.significance import Contrast, Welch, welch
from analysis.zhu2009.claims import decisions
from analysis.zhu2009.claims.arrays import CURVE, Curve, ScoreArrays, noise_scores
from analysis.zhu2009.complexity import noise_of

_SCALED = ["scaled_slope", *(f"scaled_{name}" for name in Contrast._fields[1:])]


def domains(people: pd.DataFrame) -> pd.DataFrame:
    """The test on fit for each pair of domains at each n: word minus shape, in the paper's design.

    It is Welch's or, if people did both, the paired test on those alone. Then `paired` says how many did.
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


def trends(people: pd.DataFrame) -> pd.DataFrame:
    """The change in scaled fit, from guessing to perfect memory, for each doubling of n."""
    rows = []
    for about, curve in grouped(noise_of(people), ["domain", *GROUP]):
        cells = next(iter(ScoreArrays(noise_scores(curve)).curves().values()), {})
        if len(cells) > 1:
            m = len({person for cell in cells.values() for person in cell.people})
            rows.append(
                about | {"m": m} | dict(zip(_SCALED, decisions.trend(cells).of_one_study(), strict=True))
            )
    return pd.DataFrame(rows, columns=["domain", "m", *_SCALED, *GROUP])
