"""What every part does alike: a section for each series, and the tables again with the excluded sessions."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from analysis.reading.batch import Batch
from analysis.sample.series import SERIES, series
from analysis.writing.apparatus import apparatus
from analysis.writing.figures import literal
from analysis.writing.participants import participants
from analysis.writing.report import APPARATUS, PARTICIPANTS, PROCEDURE, Finding, Paragraph, Plot, Report, View
from plumbing.english import capitalized

# Enough for a pilot of each of an experiment's learners.
MOST_SHOWN = 8
_WITH_EXCLUDED = "_with_excluded"


def by_series(
    batch: Batch,
    rows: pd.DataFrame,
    citation: str,
    describe: Callable[[pd.DataFrame], Report],
    alike: Sequence[str] = SERIES,
) -> Report:
    """The findings, plots and methods that `describe` gives for each series of `rows`, under its name.

    `rows` has the columns `session` and `alike`, and no excluded session.
    """
    pieces = series(rows, alike)
    findings: list[Finding] = []
    plots: list[Plot] = []
    methods: dict[str, list[Paragraph]] = {}
    for index, (name, piece) in enumerate(pieces[:MOST_SHOWN]):
        own, title = describe(piece), capitalized(name)
        findings += [
            replace(finding, series=title, plots=[_numbered(plot, index) for plot in finding.plots])
            for finding in own.findings
        ]
        plots += [_titled(plot, title, index) if title else plot for plot in own.plots]
        methods[title] = [
            *(Paragraph(text, PARTICIPANTS) for text in participants(batch, piece, alike, citation)),
            Paragraph(apparatus(batch, piece), APPARATUS),
            *(text if isinstance(text, Paragraph) else Paragraph(text, PROCEDURE) for text in own.methods),
        ]
    too_many = f"Findings, figures and methods cover the {MOST_SHOWN} largest sets. The CSVs have them all."
    return Report(
        findings=findings,
        plots=plots,
        methods=list(said_once(methods)),
        cautions=[too_many] if len(pieces) > MOST_SHOWN else [],
    )


def _numbered(name: str, index: int) -> str:
    return f"{name}-{index + 1}" if index else name


def _titled(plot: Plot, title: str, index: int) -> Plot:
    """The plot with its series' name in the caption and in the picture, whose file travels alone."""

    def draw(figure: Figure) -> None:
        plot.draw(figure)
        figure.supxlabel(literal(title), x=0.005, ha="left", fontsize="medium", style="italic")

    return Plot(_numbered(plot.name, index), f"{title}. {plot.caption}", draw, plot.size)


def with_and_without_excluded(
    rows: pd.DataFrame, summarize: Callable[[pd.DataFrame], Mapping[str, pd.DataFrame]]
) -> dict[str, pd.DataFrame]:
    """Each summary without the excluded sessions and, if there are any, with them as NAME_with_excluded."""
    tables = dict(summarize(rows[~rows["excluded"]]))
    if rows["excluded"].any():
        tables |= {name + _WITH_EXCLUDED: table for name, table in summarize(rows).items()}
    return tables


def views_to_show(report: Report) -> Iterator[View]:
    """The views whose tables exist, each followed by its twin with the excluded sessions if it asks for one."""
    for view in report.views:
        if view.table in report.tables:
            yield view
        if view.with_excluded and (twin := view.table + _WITH_EXCLUDED) in report.tables:
            yield replace(view, table=twin, title=f"{view.title}, with the excluded sessions", note="")


_SENTENCE_END = re.compile(r"(?<=[.\]]) (?=[A-Z\[])")


def said_once(series: Mapping[str, Sequence[Paragraph]]) -> Iterator[Paragraph]:
    """Each series' paragraphs under its title. What all share has none, and a near copy gives only what differs."""
    first_title, first = next(iter(series.items()), ("", ()))
    if len(series) < 2 or len({tuple(text.heading for text in own) for own in series.values()}) > 1:
        yield from (_with_title(title, text) for title, own in series.items() for text in own)
        return
    kind = "arm" if all(title.startswith("Arm ") for title in series) else "set of sessions"
    first_procedure = next((text for text in first if text.heading == PROCEDURE), None)
    for model, texts in zip(first, zip(*series.values(), strict=True), strict=True):
        if model.heading != PARTICIPANTS and len(set(texts)) == 1:
            # Any count in it is one series', not the study's.
            yield (
                Paragraph(f"This holds for each {kind}. {model}", PROCEDURE)
                if model is first_procedure
                else model
            )
            continue
        for title, text in zip(series, texts, strict=True):
            is_whole = title == first_title or model.heading == PARTICIPANTS
            yield _with_title(title, text if is_whole else _beside(text, model, first_title))


def _with_title(title: str, text: Paragraph) -> Paragraph:
    return Paragraph(f"{title}. {text}", text.heading) if title else text


def _beside(text: Paragraph, model: Paragraph, models_title: str) -> Paragraph:
    ours, theirs = _SENTENCE_END.split(text), _SENTENCE_END.split(model)
    differing = [own for own, other in zip(ours, theirs, strict=False) if own != other]
    if len(ours) != len(theirs) or sum(map(len, differing)) > len(text) / 2:
        return text
    rest = f", except for this. {' '.join(differing)}" if differing else "."
    return Paragraph(f"As for {models_title[:1].lower()}{models_title[1:]}{rest}", text.heading)
