"""Exclusion by quality flags, and what became of every session that was begun."""

from collections.abc import Collection, Sequence

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.series import GROUP
from experiment.roster.record import RULES
from plumbing.english import listed
from plumbing.errors import UserError, suggest

BY_FLAG = "quality flag: "
"""How the reason begins when a flag, not the experimenter, excluded a session."""
ANALYZED, INCOMPLETE = "analyzed", "incomplete"
NEVER_BEGAN = ("declined", "screened out", "not begun")
FATES = (*NEVER_BEGAN, "running", "missing", INCOMPLETE, "excluded", *RULES, ANALYZED)
_ALWAYS_SHOWN = ("declined", INCOMPLETE, "excluded", ANALYZED)


def fates(batch: Batch) -> pd.Series:
    """What became of each session, as one of FATES: its record's state, or the rule that left it out.

    A table's rows may yet turn out to be incomplete, and the analysis plan may exclude by a flag.
    """
    sessions = batch.sessions
    fate = sessions["state"].replace({"stopped": INCOMPLETE, "printed": INCOMPLETE})
    fate = fate.mask(fate == "left out", sessions["reason"])
    is_scored = ~sessions.index.isin(batch.left_out)
    has_answers = sessions.index.isin(batch.events["session"].unique())
    fate = fate.mask(has_answers & ~is_scored & (fate != "missing"), INCOMPLETE)
    fate = fate.mask((sessions["state"] == "printed") & (sessions["reason"] != ""), sessions["reason"])
    counts = fate.isin(["done", "partial"])
    return fate.mask(counts & sessions["excluded"], "excluded").mask(counts & ~sessions["excluded"], ANALYZED)


def attrition(batch: Batch) -> pd.DataFrame:
    """The table attrition.csv: how many sessions of each condition were begun, and how many met each fate."""
    sessions, fate = batch.sessions, fates(batch)
    shown = [name for name in FATES if name in _ALWAYS_SHOWN or (fate == name).any()]
    columns = {"begun": sessions["began"], **{name.replace(" ", "_"): fate == name for name in shown}}
    table = (
        sessions[["condition", *GROUP]].assign(**columns).groupby(["condition", *GROUP], as_index=False).sum()
    )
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
