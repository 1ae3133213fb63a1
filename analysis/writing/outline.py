"""The manuscript's sections, numbering and typography, which the page and the Word document share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from analysis.statistics.claims import NOT_SUPPORTED, SUPPORTED, TOO_LITTLE
from analysis.writing.report import (
    ANALYSIS,
    HEADINGS,
    THE_ORIGINALS_CLAIMS,
    Finding,
    Paragraph,
    Plot,
    Report,
)
from analysis.writing.views import FormattedTable, show
from analysis.writing.wording import BLANK, serial, uncapitalized
from plumbing.english import plural, spaced

MOST_ROWS = 100
"""Of a table in the manuscript."""
AS_A_VERB = {
    SUPPORTED: "was supported",
    NOT_SUPPORTED: "was not supported",
    TOO_LITTLE: "had too little data",
}
"""A verdict on one of the original's claims, as it follows that claim."""

_SYMBOL = re.compile(r"(?<![\w'])([rt](?=\()|(?:[bdgmnprtMNR]|SD)(?= [=<>] ))")


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[str]


class Outline(NamedTuple):
    """The manuscript. It has the tables and figures that its Results refer to, in that order."""

    method: Sequence[Section]
    results: Sequence[Section]
    tables: Sequence[FormattedTable]
    plots: Sequence[Plot]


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


def outline(report: Report) -> Outline:
    """The Method and Results sections. Each table and figure is referred to once, where it first matters."""
    paragraphs = [
        text if isinstance(text, Paragraph) else Paragraph(text, ANALYSIS) for text in report.methods
    ]
    method = [
        Section(heading, [text for text in paragraphs if text.heading == heading]) for heading in HEADINGS
    ]
    findings = [finding for finding in report.findings if finding.in_manuscript]
    if not findings:
        everything = [view.key for view in report.views], [plot.name for plot in report.plots]
        findings = [Finding("", "", tables=everything[0], plots=everything[1])]
    views = {view.key: view for view in report.views if view.in_manuscript}
    shown = (
        show(views[name], report) for name in _mentioned(each.tables for each in findings) if name in views
    )
    tables = [table for table in shown if table and table.total <= MOST_ROWS]
    named = {plot.name: plot for plot in report.plots}
    plots = [named[name] for name in _mentioned(each.plots for each in findings) if name in named]
    table_numbers = {table.view.key: number for number, table in enumerate(tables, 1)}
    plot_numbers = {plot.name: number for number, plot in enumerate(plots, 1)}
    results = [
        Section(heading, [_paragraph(finding, table_numbers, plot_numbers) for finding in own])
        for heading, own in groupby(findings, key=_heading)
    ]
    return Outline([section for section in method if section.paragraphs], results, tables, plots)


def claim_as_a_subject(title: str) -> str:
    """As in "Claim 1, that complexity falls as n grows,", from the title "1. Complexity falls as n grows"."""
    number, _, text = title.partition(". ")
    return f"Claim {number}, that {uncapitalized(text)},"


def _mentioned(names: Iterable[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(name for own in names for name in own))


def _heading(finding: Finding) -> str:
    heading = finding.heading or finding.claim
    return f"{heading} ({uncapitalized(finding.series)})" if finding.series else heading


def _paragraph(finding: Finding, tables: dict[str, int], plots: dict[str, int]) -> str:
    """The finding's paragraph. It takes the tables and plots that it refers to out of the two mappings."""
    references = [*_take("Table", finding.tables, tables), *_take("Figure", finding.plots, plots)]
    verdict = ""
    if finding.heading == THE_ORIGINALS_CLAIMS and finding.verdict in AS_A_VERB:
        but = f", but {finding.qualification}" if finding.qualification else ""
        verdict = f"{claim_as_a_subject(finding.claim)} {AS_A_VERB[finding.verdict]}{but}."
    return spaced(verdict, finding.evidence, f"See {' and '.join(references)}." if references else "")


def _take(kind: str, names: Sequence[str], numbers: dict[str, int]) -> list[str]:
    taken = [numbers.pop(name) for name in dict.fromkeys(names) if name in numbers]
    return [f"{plural(len(taken), kind)} {serial(taken)}"] if taken else []
