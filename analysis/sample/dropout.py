"""Whether people drop out of one arm more than of another, which would undo the random assignment."""

from itertools import combinations

import pandas as pd
import scipy

from analysis.reading.batch import Batch
from analysis.sample.exclusions import INCOMPLETE, fates
from analysis.sample.series import GROUP, SERIES, with_arm_column, without_arms
from analysis.statistics.groups import grouped, with_holm
from experiment.roster.record import RULES

_COLUMNS = [
    "arm_a",
    "arm_b",
    "begun_a",
    "begun_b",
    "dropped_a",
    "dropped_b",
    "excluded_a",
    "excluded_b",
    "p",
    *GROUP,
]


def dropout(batch: Batch) -> pd.DataFrame:
    """The table dropout.csv: for each pair of arms, Fisher's exact test on those who began and cannot be scored.

    Of those who withdrew nothing is kept, not even the arm.
    """
    sessions = without_arms(with_arm_column(batch.sessions.assign(fate=fates(batch))))
    sessions = sessions[sessions["began"] & (sessions["arm"] != "")]
    rows = []
    for about, own in grouped(sessions, SERIES):
        for pair in combinations(own.groupby("arm")["fate"], 2):
            row = about | {"stimulus_set": " / ".join(sorted(own["stimulus_set"].unique()))}
            counts = []
            for side, (name, fate) in zip("ab", pair, strict=True):
                dropped, excluded = (fate == INCOMPLETE).sum(), fate.isin(["excluded", *RULES]).sum()
                row |= {f"arm_{side}": name, f"begun_{side}": len(fate)}
                row |= {f"dropped_{side}": dropped, f"excluded_{side}": excluded}
                counts.append([dropped, len(fate) - dropped])
            is_any = any(dropped for dropped, _ in counts)
            rows.append(row | {"p": scipy.stats.fisher_exact(counts).pvalue if is_any else 1.0})
    return with_holm(pd.DataFrame(rows, columns=_COLUMNS), SERIES)
