"""What an experiment gives the analysis: the module `part.py` of its package has one Part, named PART."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from analysis.effects.scoring import CellScores
from analysis.planning.goals import Goals
from analysis.planning.request import Request
from analysis.sample.sample import Sample, Scoring, Series
from analysis.writing.description import Description
from analysis.writing.method import plain_method
from analysis.writing.report import Paragraph, Report
from plumbing.progress import Progress


@dataclass(frozen=True)
class Part:
    """One experiment's share of the work. The rest is the same for all, and is not its concern.

    That rest is reading, who counts, common flags, hypotheses, effects, covariates, groups, sensitivity checks, the
    manuscript's participants, apparatus and references, marking what is simulated, and writing the files.
    """

    title: str
    scoring: Scoring
    cell_scores: CellScores = field(default_factory=CellScores)
    report: Callable[[Sample, Description], Report] = lambda sample, study: Report(
        methods=plain_method(study)
    )
    """Gives its own tables, sentences and functions that draw, for a sample in which some session can be scored.

    It never pools rows that differ in GROUP, and puts those columns in each table. writing/sections.py helps it.
    """
    preregistration: Callable[[Description], Sequence[Paragraph]] = plain_method
    """Gives the Method of a study that is only planned. writing/method.py makes it from the part's template."""
    goals: Callable[[Request, Series | None, Progress], Goals] | None = None
    """Gives what `power` finds sample sizes for beside the hypotheses, from earlier sessions if there are any."""
    takes_complexity: bool = False
    """Whether --complexity applies."""
