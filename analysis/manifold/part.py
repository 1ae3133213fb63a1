"""The manifold experiment's part of the analysis."""

from analysis.manifold.goals import goals
from analysis.manifold.report import preregistration, report
from analysis.manifold.scores import score
from analysis.part import Part
from analysis.sample.sample import Scoring

PART = Part(Scoring(score), report, preregistration=preregistration, goals=goals)
