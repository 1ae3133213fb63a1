"""What the report says of dropout in the arms."""

import pandas as pd

from analysis.statistics.intervals import ALPHA
from analysis.writing.report import Finding, View
from analysis.writing.wording import MOST_IN_PROSE, p_is

DROPOUT_VIEW = View(
    "dropout",
    "Dropout in Each Pair of Arms",
    {"arm_a": "Arm A", "arm_b": "Arm B", "begun_a": "Began A", "dropped_a": "Dropped out of A"}
    | {"begun_b": "Began B", "dropped_b": "Dropped out of B", "p": "p", "p_holm": "Holm p"},
    "Fisher's exact test. To drop out is to begin, and to leave no answers that can be scored.",
    is_check=True,
)


def dropout_finding(table: pd.DataFrame) -> list[Finding]:
    """The finding for dropout.csv, if anybody dropped out."""
    pairs = table[table["dropped_a"] + table["dropped_b"] > 0]
    if pairs.empty:
        return []
    several = table["protocol"].nunique() > 1
    sentences = [
        f"{f'Under the protocol {row.protocol}, in' if several else 'In'} the {row.arm_a} arm, "
        f"{row.dropped_a:,} of {row.begun_a:,} dropped out, against {row.dropped_b:,} of "
        f"{row.begun_b:,} in the {row.arm_b} arm, {p_is(row.p_holm, 'p' if len(table) == 1 else 'Holm-adjusted p')}."
        for row in pairs.head(MOST_IN_PROSE).itertuples()
    ]
    is_uneven = bool((pairs["p_holm"] < ALPHA).any())
    warning = "Dropout differed between the arms, so those who remain may differ for that reason alone."
    if is_uneven:
        sentences.append(warning)
    return [Finding("Dropout", " ".join(sentences), is_main=is_uneven, summary=warning if is_uneven else "")]
