"""What an experiment gives the analysis: the module `part.py` of its package has one Part, named PART."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.planning.goals import Goals
from analysis.planning.request import Request
from analysis.sample.sample import Sample, Scoring, Series
from analysis.writing.report import PreregistrationText, Report
from plumbing.progress import Progress


@dataclass(frozen=True)
class Part:
    """One experiment's share of the work. The rest is the same for all, and is not its concern.

    That rest is reading, who counts, the tables `problems` and `attrition`, the manuscript's participants,
    apparatus and references, marking what is simulated, escaping users' text, and writing the files.
    """

    scoring: Scoring
    report: Callable[[Sample], Report]
    """Gives tables, sentences and functions that draw, for a sample in which some session can be scored.

    It never pools rows that differ in GROUP, and puts those columns in each table. writing/sections.py helps it
    with series and excluded sessions, and writing/arms.py with arms.
    """
    options: Sequence[str] = ()
    """The names of the Options that it honours, besides those of every experiment. Any other is refused."""
    preregistration: Callable[[Any, Mapping[str, str]], PreregistrationText] | None = None
    """Describes a study before it has data, from its settings and each domain's stimulus set."""
    goals: Callable[[Request, Series | None, Progress], Goals] | None = None
    """Gives what `power` is to find sample sizes for, from earlier sessions if there are any."""
