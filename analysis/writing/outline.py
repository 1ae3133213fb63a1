"""The manuscript's sections and typography, which the page and the Word document share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from analysis.statistics.claims import NOT_SUPPORTED, SUPPORTED, TOO_LITTLE
from analysis.writing.report import ANALYSIS, HEADINGS, Finding, Paragraph, Report, View
from analysis.writing.views import FormattedTable, show
from analysis.writing.wording import BLANK

MOST_ROWS = 100
"""Of a table in the manuscript."""

_SYMBOL = re.compile(r"(?<![\w'])([rt](?=\()|(?:[bdgmnprtMNR]|SD)(?= [=<>] ))")
_NUMBERING = re.compile(r"^\d+\. ")
_VERDICTS = {
    SUPPORTED: "The data support this claim.",
    NOT_SUPPORTED: "The data do not support this claim.",
    TOO_LITTLE: "The data are too few to judge this claim.",
}


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[str]


class Outline(NamedTuple):
    method: Sequence[Section]
    results: Sequence[Section]


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    italic: bool = False
    blank: bool = False


def runs(text: str, is_reference: bool = False) -> Iterator[Run]:
    """The text in stretches, with blanks marked and, as APA style has it, statistical symbols in italics."""
    if is_reference:
        yield from (Run(part, bool(index % 2)) for index, part in enumerate(text.split("*")))
        return
    for index, part in enumerate(re.split(f"({BLANK.pattern})", text)):
        if index % 2:
            yield Run(part, blank=True)
        else:
            yield from (Run(piece, bool(i % 2)) for i, piece in enumerate(_SYMBOL.split(part)) if piece)


def is_for_manuscript(view: View) -> bool:
    """Whether the view is meant for the manuscript, and free of participants' ids."""
    return view.in_manuscript and "participant" not in view.columns


def is_in_manuscript(table: FormattedTable) -> bool:
    """Whether the table is meant for the manuscript, and short enough."""
    return is_for_manuscript(table.view) and table.total <= MOST_ROWS


def numbered_tables(report: Report) -> list[FormattedTable]:
    """The tables that have rows. The manuscript's come first, so that it and the page number them alike."""
    tables = filter(None, (show(view, report.tables) for view in report.views))
    return sorted(tables, key=lambda table: not is_in_manuscript(table))


def outline(report: Report, tables: Sequence[FormattedTable]) -> Outline:
    """The Method and Results sections, which refer to `tables` and to the plots by their numbers."""
    paragraphs = [
        text if isinstance(text, Paragraph) else Paragraph(text, ANALYSIS) for text in report.methods
    ]
    method = [
        Section(heading, [text for text in paragraphs if text.heading == heading]) for heading in HEADINGS
    ]
    ours = list(enumerate(filter(is_in_manuscript, tables), 1))
    table_numbers = {table.view.table: number for number, table in reversed(ours)}
    plot_numbers = {plot.name: number for number, plot in enumerate(report.plots, 1)}
    opening = [
        f"{_range('Table', len(ours))} and {_range('Figure', len(plot_numbers))} give the results in full."
    ]
    return Outline(
        [section for section in method if section.paragraphs],
        [
            Section("", opening if ours and plot_numbers else []),
            *(_result(finding, table_numbers, plot_numbers) for finding in report.findings),
        ],
    )


def _range(kind: str, last: int) -> str:
    return f"{kind} 1" if last == 1 else f"{kind}s 1 {'and' if last == 2 else 'to'} {last}"


def _result(finding: Finding, tables: Mapping[str, int], plots: Mapping[str, int]) -> Section:
    shown = [
        *(f"Table {tables[name]}" for name in finding.tables if name in tables),
        *(f"Figure {plots[name]}" for name in finding.plots if name in plots),
    ]
    sentences = (
        finding.evidence,
        finding.details,
        _VERDICTS.get(finding.verdict, ""),
        (f"See {' and '.join(shown)}." if shown else ""),
    )
    claim = _NUMBERING.sub("", finding.claim)
    heading = (f"{finding.series}. " if finding.series else "") + (
        f"Claim: {claim}" if finding.verdict else claim
    )
    return Section(heading, [" ".join(filter(None, sentences))])
