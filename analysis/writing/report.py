"""A report as data: its tables, findings, figures and paragraphs, before any file is written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from analysis.statistics.claims import Claim, Judgement

if TYPE_CHECKING:
    from matplotlib.figure import Figure


PARTICIPANTS, APPARATUS, MATERIALS, PROCEDURE = "Participants", "Apparatus", "Materials", "Procedure"
DEPARTURES, ANALYSIS = "Departures from the original study", "Data analysis"
HEADINGS = (PARTICIPANTS, APPARATUS, MATERIALS, PROCEDURE, DEPARTURES, ANALYSIS)
"""Of the manuscript's Method section, in order."""


class Paragraph(str):
    """A paragraph of the Method section, with the one of HEADINGS that it stands under."""

    heading: str

    def __new__(cls, text: str, heading: str = ANALYSIS) -> "Paragraph":
        paragraph = super().__new__(cls, text)
        paragraph.heading = heading
        return paragraph


@dataclass(frozen=True)
class PreregistrationText:
    """What a part says of a study before it has data, for the preregistration. Each text is a paragraph."""

    title: str
    hypotheses: Sequence[str]
    procedure: Sequence[str]
    tests: Sequence[str]
    sample_size: Sequence[str] = ()
    """What the design's numbers of people can show."""
    exclusions: Sequence[str] = ()
    """Beyond the rules that every experiment has."""


@dataclass(frozen=True)
class Finding:
    """One statement at the top of the report, and one paragraph of the manuscript's Results.

    Findings with the same `series` share a heading. The manuscript alone adds `details` to the evidence, and
    refers to the `tables` and `plots` of these names.
    """

    claim: str
    evidence: str
    verdict: str = ""
    published: str = ""
    series: str = ""
    details: str = ""
    tables: Sequence[str] = ()
    plots: Sequence[str] = ()

    @classmethod
    def of_claim(cls, claim: Claim[Any, Any], judgement: Judgement) -> "Finding":
        return cls(
            claim.title,
            judgement.evidence,
            judgement.verdict,
            claim.published,
            details=judgement.details,
            tables=claim.tables,
            plots=claim.plots,
        )


@dataclass(frozen=True)
class Plot:
    """A figure, saved as figures/NAME.png and .pdf. `draw` fills an empty figure of `size` inches."""

    name: str
    caption: str
    draw: Callable[["Figure"], None]
    size: tuple[float, float] = (7.0, 3.4)


@dataclass(frozen=True)
class View:
    """How the page shows `Report.tables[table]`.

    `columns` maps a column to its heading; one that is absent or empty throughout is not shown. The key
    "low..high" shows two columns as an interval. A column named `p`, `p_*` or `*_p` is shown as a p value.
    The arm, and those of source, medium and protocol that differ, are added. `rows` replaces the table.
    """

    table: str
    title: str
    columns: Mapping[str, str]
    note: str = ""
    digits: int = 2
    rows: pd.DataFrame | None = None
    in_terminal: int | None = None
    """How many of `columns` to print in the terminal, if not all."""
    with_excluded: bool = False
    """Whether to show NAME_with_excluded after it, where there is such a table."""
    unrounded: Sequence[str] = ()
    """The columns to which `digits` does not apply: a level that is a name, or a published figure."""
    in_manuscript: bool = True
    """Whether the manuscript has it too. It never has a table that names participants."""


@dataclass(frozen=True)
class Report:
    """All that a report holds.

    Each of `tables` becomes NAME.csv. The first of `views` with any rows is also printed in the terminal.

    A view whose table does not exist is passed over.
    `cautions` stand above the findings. `methods` are paragraphs: a plain one goes under Procedure if it
    describes one series, and otherwise under Data analysis.
    """

    title: str = ""
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    findings: Sequence[Finding] = ()
    plots: Sequence[Plot] = ()
    views: Sequence[View] = ()
    cautions: Sequence[str] = ()
    methods: Sequence[str] = ()
    lead: str = ""
    """A few sentences under the title that say what is measured."""
    plan_statement: str = ""
    """Which analysis plan was followed. `analyze` fills this in, as it does `references`."""
    references: Sequence[str] = ()
    """In full, with the part in italics between asterisks."""

    def with_section_first(self, other: "Report") -> "Report":
        """This report with all that `other` holds, whose findings and figures come first. The main table stays."""
        leading = [text for text in other.methods if isinstance(text, Paragraph)]
        return replace(
            self,
            tables={**self.tables, **other.tables},
            findings=[*other.findings, *self.findings],
            plots=[*other.plots, *self.plots],
            views=[*self.views[:1], *other.views, *self.views[1:]],
            cautions=[*self.cautions, *other.cautions],
            methods=[*leading, *self.methods, *(text for text in other.methods if text not in leading)],
        )
