"""The manifold experiment's part of the analysis."""

from analysis.effects.scoring import CellScores
from analysis.manifold.goals import goals
from analysis.manifold.report import TITLE, preregistration, report
from analysis.manifold.scores import score
from analysis.part import Part
from analysis.sample.sample import Scoring
from experiment.learners.manifold import GRAPH

PART = Part(
    TITLE,
    Scoring(score),
    CellScores(lambda sorts: sorts.assign(graph_agreement=sorts[GRAPH]), lambda study: ("condition",)),
    report,
    preregistration,
    goals,
)
