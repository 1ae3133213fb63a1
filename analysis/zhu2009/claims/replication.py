"""Each estimate against the value that the paper published."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from analysis.sample.series import GROUP, series
from analysis.statistics.intervals import ALPHA
from analysis.writing.report import THE_ORIGINALS_VALUES, Finding
from analysis.writing.wording import so_many_of, with_interval
from analysis.zhu2009.claims import published
from analysis.zhu2009.estimates import Estimates
from analysis.zhu2009.theory import fit_interval
from analysis.zhu2009.words import domain_in_words

CAVEAT = (
    f"The published values rest on {published.PEOPLE_A_CELL} people each and have error too, which the first "
    "interval ignores. The second allows for it, with the published spread where there is one, and "
    "otherwise with the spread found here."
)
_COLUMNS = [
    "measure",
    "domain",
    "n",
    "m",
    "estimate",
    "published",
    "difference",
    "ci_low",
    "ci_high",
    *("both_low", "both_high", *GROUP),
]


def differences(found: Estimates) -> pd.DataFrame:
    """The table replication.csv: ours minus the paper's, with an interval for our error and one for both."""
    rows = []
    for measure, row, their_low, their_high in _comparable(found):
        ours, theirs = getattr(row, measure), row.published
        both_low, both_high = with_both_errors(
            (ours, row.ci_low, row.ci_high), (theirs, their_low, their_high)
        )
        rows.append(
            {
                "measure": measure,
                "domain": row.domain,
                "n": row.n,
                "m": row.m,
                "estimate": ours,
                "published": theirs,
                "difference": ours - theirs,
                "ci_low": row.ci_low - theirs,
                "ci_high": row.ci_high - theirs,
                "both_low": both_low,
                "both_high": both_high,
                **{name: getattr(row, name) for name in GROUP},
            }
        )
    return pd.DataFrame(rows, columns=_COLUMNS)


def with_both_errors(ours: Sequence[Any], theirs: Sequence[Any]) -> tuple[Any, Any]:
    """The interval for a difference of two estimates, each a value with its limits. Margins add in squares."""
    (a, a_low, a_high), (b, b_low, b_high) = ours, theirs
    return a - b - np.hypot(a - a_low, b_high - b), a - b + np.hypot(a_high - a, b - b_low)


def _comparable(found: Estimates) -> Iterator[tuple[str, Any, float, float]]:
    """Each estimate that the paper has too, with the 95% interval of the paper's."""
    m, table1 = published.PEOPLE_A_CELL, published.table1()
    errors = (table1["test_error"] - table1["train_error"]).groupby([table1["domain"], table1["n"]]).sem()
    for measure, table in (("complexity", found.cells), ("overfitting", found.overfitting)):
        for row in table.dropna(subset="published").itertuples():
            if measure == "complexity":
                low, high = fit_interval(row.published, row.sd, m, row.n)
                yield measure, row, float(low), float(high)
            else:
                margin = special.stdtrit(m - 1, 1 - ALPHA / 2) * errors[row.domain, row.n]
                yield measure, row, row.published - margin, row.published + margin


def finding(table: pd.DataFrame) -> list[Finding]:
    """What the rows of that table show, if any has an interval."""
    known = table.dropna(subset="both_low")
    if known.empty:
        return []
    apart = known[(known["both_low"] > 0) | (known["both_high"] < 0)]
    places = {
        index: f" {name}".rstrip()
        for name, piece in series(known.assign(session=""))
        for index in piece.index
    }
    which = "; ".join(
        dict.fromkeys(
            f"{row.measure} for {domain_in_words(row.domain)} at n = {row.n}{places[row.Index]}, "
            f"{'higher' if row.both_low > 0 else 'lower'} here, with a difference of "
            f"{with_interval(row.difference, row.both_low, row.both_high)}"
            for row in apart.itertuples()
        )
    )
    evidence = (
        f"Allowing for the sampling error of both studies, the result differed from the published one in "
        f"{so_many_of(len(apart), len(known), 'comparison')}{f' ({which})' if which else ''}."
    )
    if apart.empty:
        evidence = "Allowing for the sampling error of both studies, no result differed reliably from the published one."
    if len(apart) < len(known):
        evidence += " An interval that includes zero does not show that the values are equal."
    return [Finding("Replication", evidence, tables=("replication",), heading=THE_ORIGINALS_VALUES)]
