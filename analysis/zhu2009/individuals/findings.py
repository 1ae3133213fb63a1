"""The part of the report that is about individuals."""

import pandas as pd

from analysis.writing.report import Finding, View
from analysis.zhu2009.findings import TEXT

_CONDITION = {"domain": "Domain", "task": "Task", "n": "n"}
_CI = {"ci_low..ci_high": "95% CI"}
RELIABILITY_VIEW = View(
    "reliability",
    "Reliability of a Participant's Score",
    {**_CONDITION, "measure": "Measure", "people": "m", "blocks": "Blocks", "reliability": "Alpha", **_CI}
    | {"one_block": "One block's", "blocks_for_80": "Blocks for .80"},
    "Cronbach's alpha of the mean over blocks, among those who did them all.",
    proportions=("reliability", "ci_low..ci_high", "one_block"),
)
PEOPLE_VIEW = View(
    "people",
    "Each Participant's Mean Over Blocks",
    {**_CONDITION, "blocks": "Blocks", "fit": "Fit", "accuracy": "Accuracy"}
    | {"shrunken_accuracy": "Shrunken accuracy", **_CI, "overfitting": "Overfitting"},
    "The shrunken accuracy is drawn towards the others' by as much as chance explains the differences. It is the "
    "better guess at a person's true accuracy, and is not for further statistics.",
    in_manuscript=False,
)


def reliability_finding(table: pd.DataFrame | None) -> list[Finding]:
    """The finding on reliability.csv, if the study has it."""
    rows = None if table is None else table[table["measure"] == "accuracy"].dropna(subset="reliability")
    if rows is None or rows.empty:
        return []
    return [
        Finding(
            "Reliability", TEXT.reliability(list(rows.itertuples())), tables=("reliability", "covariates")
        )
    ]
