"""The active-learning experiment's part of the analysis."""

from analysis.active.goals import goals
from analysis.active.report import TITLE, preregistration, report
from analysis.active.scores import FLAGS, by_block, score
from analysis.effects.scoring import CellScores
from analysis.part import Part
from analysis.sample.sample import Scoring
from analysis.sample.series import GROUP

# All conditions show the same shapes, so other shapes make another series.
PART = Part(
    TITLE,
    Scoring(score, FLAGS, GROUP),
    CellScores(by_block, lambda study: ("condition", "noise")),
    report,
    preregistration,
    goals,
)
