"""Exclusion by quality flags, and what became of every session that was begun."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.series import GROUP
from experiment.log.columns import NEVER_BEGAN
from plumbing.english import listed
from plumbing.errors import UserError, suggest

BY_FLAG = "quality flag: "
"""How the reason begins when a flag, not the experimenter, excluded a session."""
FATES = ["declined", "screened_out", "incomplete", "excluded", "analyzed"]


def fates(batch: Batch, sessions: pd.DataFrame) -> pd.Series:
    """The one fate of each of these sessions. An excluded session that cannot be scored is incomplete."""
    unscored = sessions.index.isin(batch.left_out)
    tests = [
        *(unscored & (sessions["status"] == status) for status in NEVER_BEGAN),
        unscored,
        sessions["excluded"],
    ]
    return pd.Series(np.select(tests, FATES[:-1], FATES[-1]), sessions.index)


def attrition(batch: Batch) -> pd.DataFrame:
    """The table attrition.csv: how many sessions of each condition met each fate."""
    sessions, fate = batch.sessions, fates(batch, batch.sessions)
    counted = sessions[["condition", *GROUP]].assign(begun=1, **{name: fate == name for name in FATES})
    table = counted.groupby(["condition", *GROUP], as_index=False).sum()
    if not table["screened_out"].any():
        table = table.drop(columns="screened_out")
    # Padding the numbers puts shape/noise/5 before shape/noise/10.
    order = table["condition"].str.replace(r"\d+", lambda digits: digits[0].zfill(9), regex=True)
    return table.loc[order.sort_values(kind="stable").index].reset_index(drop=True)


ON_THE_OUTCOME = "near-perfect score"
"""A flag for the sensitivity checks alone."""


def known_flags(wanted: Sequence[str], flags: Collection[str]) -> list[str]:
    """These flags' proper names. Letter case, spacing and underscores make no difference."""
    names = [" ".join(name.replace("_", " ").casefold().split()) for name in wanted]
    for typed, name in zip(wanted, names, strict=True):
        if name == ON_THE_OUTCOME:
            raise UserError(
                f"Nobody is excluded for a {name}: that would bias the estimate downwards. The sensitivity checks give "
                "the results without the flagged."
            )
        if name not in flags:
            raise UserError(f"There is no quality flag {typed!r} to exclude by. {suggest(name, flags)}")
    return list(dict.fromkeys(names))


def exclude_flagged(batch: Batch, scores: pd.DataFrame, names: Collection[str]) -> None:
    """Mark the sessions that have one of these flags as excluded, both in `scores` and in the batch."""
    raised = scores["flags"].map(lambda cell: listed(flag for flag in cell.split("; ") if flag in names))
    reasons = BY_FLAG + raised[(raised != "") & ~scores["excluded"]]
    by_session = reasons.groupby(scores["session"]).first()
    for table, why in ((scores, reasons), (batch.sessions, by_session)):
        table.loc[why.index, "excluded"] = True
        table.loc[why.index, "exclusion_reason"] = why
