"""The 2009 experiment's part of the analysis."""

import pandas as pd

from analysis.part import Part
from analysis.reading.batch import Batch
from analysis.sample.sample import Scoring
from analysis.zhu2009.flags import FLAGS, with_flags
from analysis.zhu2009.goals.collect import goals
from analysis.zhu2009.preregistration import preregistration
from analysis.zhu2009.report import report
from analysis.zhu2009.scores import score


def _score_with_flags(batch: Batch) -> pd.DataFrame:
    blocks, answers = score(batch)
    return blocks if blocks.empty else with_flags(batch, blocks, answers)


PART = Part(
    Scoring(_score_with_flags, FLAGS),
    report,
    options=("complexity", "by", "exclude_flags", "covariates", "hypotheses"),
    preregistration=preregistration,
    goals=goals,
)
