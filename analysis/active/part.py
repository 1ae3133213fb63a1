"""The active-learning experiment's part of the analysis."""

from analysis.active.goals import goals
from analysis.active.report import preregistration, report
from analysis.active.scores import score
from analysis.part import Part
from analysis.sample.sample import Scoring
from analysis.sample.series import GROUP

# All conditions show the same shapes, so other shapes make another series.
PART = Part(Scoring(score, series_columns=GROUP), report, preregistration=preregistration, goals=goals)
