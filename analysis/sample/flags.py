"""The quality flags of every experiment: signs that a session went wrong. By themselves they exclude nobody."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.reading.batch import Batch
from experiment.log.columns import USED_AIDS

OF_EVERY_EXPERIMENT = {
    "suspended": "the program stood still at some point, as under a closed lid",
    "shared id": "a session of another study has the same participant id",
    "admitted aids": "the participant said that they had used notes, photographs or the like",
}
"""Each flag's name, and when it is raised."""


def flags_from(signs: Mapping[str, ArrayLike], sessions: pd.Series) -> list[str]:
    """The column `flags`, for rows of these sessions. A sign in any of a session's rows flags them all."""
    names, raised = np.array(list(signs)), np.column_stack(list(signs.values())).astype(bool)
    raised = pd.DataFrame(raised).groupby(sessions.to_numpy()).transform("any").to_numpy()
    return ["; ".join(names[row]) for row in raised]


def recorded(batch: Batch, sessions: pd.Series, key: str) -> list[bool]:
    """Whether each session's .json has this total, which is written only when it is above zero."""
    return [key in batch.sidecars[session].texts for session in sessions]


def with_common_flags(batch: Batch, scores: pd.DataFrame) -> pd.DataFrame:
    """The scores, with these flags after any of the experiment's own."""
    first = scores.drop_duplicates("session")
    sessions = first["session"]
    signs = {
        "suspended": recorded(batch, sessions, "suspended_seconds"),
        "shared id": batch.sessions.loc[sessions, "shared_id"],
        "admitted aids": [batch.sidecars[session].interview.get(USED_AIDS) == "yes" for session in sessions],
    }
    own = first["flags"] if "flags" in first else [""] * len(first)
    both = zip(sessions, own, flags_from(signs, sessions), strict=True)
    flags = {session: "; ".join(filter(None, cells)) for session, *cells in both}
    for session, raised in flags.items():
        if raised:
            who = batch.sessions.loc[session]
            batch.problems.note(who["file"], f"Participant {who['participant']} is flagged: {raised}.")
    return scores.assign(flags=scores["session"].map(flags))
