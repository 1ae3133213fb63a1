"""What an experiment gives the analysis: the module `part.py` of its package has one Part, named PART."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analysis.planning.goals import Goals
from analysis.planning.request import Request
from analysis.sample.sample import Sample, Scoring, Series
from analysis.writing.description import Description
from analysis.writing.report import PreregistrationText, Report
from plumbing.progress import Progress


@dataclass(frozen=True)
class Part:
    """One experiment's share of the work. The rest is the same for all, and is not its concern.

    That rest is reading, who counts, the tables `problems` and `attrition`, the manuscript's participants,
    apparatus, references and pooled protocols, marking what is simulated, escaping users' text, and writing the files.
    """

    scoring: Scoring
    report: Callable[[Sample], Report]
    """Gives tables, sentences and functions that draw, for a sample in which some session can be scored.

    It never pools rows that differ in GROUP, and puts those columns in each table. writing/sections.py helps it
    with series and excluded sessions, and writing/arms.py with arms.
    """
    options: Sequence[str] = ()
    """The names of the Options that it honours, besides those of every experiment. Any other is refused."""
    preregistration: Callable[[Description], PreregistrationText] | None = None
    """Gives the Method of a study that is only planned. writing/method.py makes it from the part's template."""
    goals: Callable[[Request, Series | None, Progress], Goals] | None = None
    """Gives what `power` is to find sample sizes for, from earlier sessions if there are any."""
