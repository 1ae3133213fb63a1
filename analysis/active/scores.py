"""From events to one row a guess, one row a block and one row a person."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.active.theory import STEP
from analysis.reading.batch import BOOK_COLUMNS, Batch
from analysis.sample.series import GROUP
from experiment.paradigms.active.settings import CONDITIONS
from plumbing.english import count, listed

START = 0.5
FLAGS = {"unmoved guesses": "most guesses were left at the starting egg"}
WHO = ["participant", "condition"]

# So that the logarithm is finite. Rounding to the nearest shape alone costs this much on average.
_LEAST_ERROR = STEP / 4


def score(batch: Batch) -> pd.DataFrame:
    """The guesses of the sessions that can be scored, with their errors. The other sessions are left out."""
    events = batch.events
    columns = ["session", "row", "block", "noise", "threshold", "n", "guess", "rt"]
    guesses = events.loc[events["phase"] == "guess", columns]
    for check in (_wrong_counts, _wrong_cells, _wrong_designs):
        for session, reason in check(batch, guesses).items():
            batch.leave_out(session, reason)
        guesses = guesses[~guesses["session"].isin(batch.left_out)]
    guesses = guesses.assign(error=(guesses["guess"] - guesses["threshold"]).abs())
    guesses = guesses.join(batch.sessions[[*WHO, "excluded", *GROUP]], on="session")
    is_idle = (guesses["guess"] == START).groupby(guesses["session"]).transform("mean") > 0.5
    return guesses.assign(flags=np.where(is_idle, "unmoved guesses", "")).astype({"n": int, "block": int})


def _wrong_counts(batch: Batch, guesses: pd.DataFrame) -> dict[str, str]:
    found = guesses["session"].value_counts()
    planned = batch.events.groupby("session")["guesses"].first()
    reasons = {}
    for session, condition in batch.sessions["condition"].items():
        has, due = found.get(session, 0), planned.get(session)
        if condition not in CONDITIONS:
            reasons[session] = f"the condition {condition!r} is not {listed(CONDITIONS, 'or')}. Correct it."
        elif pd.isna(due):
            reasons[session] = "no start row says how many guesses were due. Restore the original log."
        elif has != due or not has:
            reasons[session] = f"{count(has, 'guess', 'guesses')} instead of {due:.0f}."
    return reasons


def _wrong_cells(batch: Batch, guesses: pd.DataFrame) -> dict[str, str]:
    in_block = guesses.groupby(["session", "noise"])["threshold"]
    faults = {
        "guess is not a number from 0 to 1": ~guesses["guess"].between(0, 1),
        "threshold is not a number from 0 to 1": ~guesses["threshold"].between(0, 1),
        "noise is not a number from 0 to under 0.5": ~guesses["noise"].between(0, 0.5, inclusive="left"),
        "n or block is not 1 or more": ~((guesses["n"] >= 1) & (guesses["block"] >= 1)),
        "threshold differs from its block's": guesses["threshold"] != in_block.transform("first"),
        "guess is given twice": guesses.duplicated(["session", "noise", "n"]),
    }
    reasons: dict[str, str] = {}
    for fault, where in faults.items():
        for session, row in guesses.loc[where, ["session", "row"]].itertuples(index=False):
            reasons.setdefault(session, f"in row {row}, the {fault}. Restore the original log.")
    return reasons


def _wrong_designs(batch: Batch, guesses: pd.DataFrame) -> dict[str, str]:
    """The reason for each session whose noise levels or values of n are not those of its protocol."""
    reasons = {}
    for _, sessions in batch.sessions.groupby(GROUP):
        own = guesses[guesses["session"].isin(sessions.index)]
        designs = own.groupby("session")[["noise", "n"]]
        grids = pd.Series({session: _grid(rows.to_numpy()) for session, rows in designs}, dtype=object)
        usual = grids.dropna().value_counts().index[:1]
        for session in grids.index[~grids.isin(usual)]:
            reasons[session] = (
                "the noise levels, or the values of n, are not those of its protocol. Restore the original log."
            )
    return reasons


def _grid(pairs: NDArray[np.float64]) -> str | None:
    levels, ns = (np.unique(column).tolist() for column in pairs.T)
    return f"{levels}{ns}" if len(levels) * len(ns) == len(pairs) else None


def log_error(mean_errors: ArrayLike) -> NDArray[np.float64]:
    """The logarithm of a block's mean error, on which conditions and noise levels are compared."""
    return np.asarray(np.log(np.maximum(mean_errors, _LEAST_ERROR)))


def by_block(guesses: pd.DataFrame) -> pd.DataFrame:
    """One row for each person and noise level."""
    ordered = guesses.sort_values("n", kind="stable").groupby(["session", "noise"], sort=False)
    blocks = ordered[[*WHO, "block", "threshold", "flags", "excluded", *GROUP]].first()
    blocks["mean_error"], blocks["last_error"] = ordered["error"].mean(), ordered["error"].last()
    blocks["log_error"] = log_error(blocks["mean_error"])
    scores = ["block", "noise", "threshold", "mean_error", "last_error", "log_error"]
    return blocks.reset_index()[[*WHO, *scores, "flags", "excluded", "session", *GROUP]]


def by_person(batch: Batch, guesses: pd.DataFrame) -> pd.DataFrame:
    """One row a person, with the share of guesses left at the starting egg, which may be no guesses at all."""
    own = guesses.assign(unmoved=guesses["guess"] == START).groupby("session")
    events = batch.events.groupby(["phase", "session"])["rt"].median()
    people = batch.sessions.drop(index=list(batch.left_out)).assign(
        mean_error=own["error"].mean(),
        flags=own["flags"].first(),
        unmoved_share=own["unmoved"].mean(),
        **{f"{phase}_rt_median": events.get(phase, np.nan) for phase in ("egg", "outcome", "guess")},
    )
    scores = ["mean_error", "unmoved_share", "egg_rt_median", "outcome_rt_median", "guess_rt_median"]
    return people[
        [
            *WHO,
            *scores,
            "flags",
            "status",
            "excluded",
            "exclusion_reason",
            "session",
            *GROUP,
            "file",
            *batch.field_columns,
            *BOOK_COLUMNS,
        ]
    ]
