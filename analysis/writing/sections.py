"""What every part does alike: a section for each series, and the tables again with the excluded sessions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from analysis.sample.series import SERIES, series, without_arms
from analysis.statistics.claims import TOO_LITTLE
from analysis.writing.figures import literal
from analysis.writing.outline import AS_A_VERB, claim_as_a_subject
from analysis.writing.report import (
    THE_ORIGINALS_CLAIMS,
    Finding,
    Plot,
    Report,
    View,
)
from analysis.writing.wording import serial, uncapitalized
from plumbing.english import capitalized

# Enough for a pilot of each of an experiment's learners.
MOST_SHOWN = 8
_WITH_EXCLUDED = "_with_excluded"


def by_series(
    rows: pd.DataFrame, describe: Callable[[pd.DataFrame], Report], alike: Sequence[str] = SERIES
) -> Report:
    """The findings and plots that `describe` gives for each series of `rows`.

    `rows` has the columns `session` and `alike`, and no excluded session. With several series, the manuscript gets one
    finding for each claim, and the page keeps each series' own.
    """
    pieces = series(rows, alike)
    if len(pieces) == 1 and not pieces[0][0]:
        return describe(pieces[0][1])
    findings: list[Finding] = []
    plots: list[Plot] = []
    for index, (name, piece) in enumerate(pieces[:MOST_SHOWN]):
        own = describe(piece)
        findings += [
            replace(
                each,
                series=capitalized(name),
                plots=[numbered(plot, index) for plot in each.plots],
                in_manuscript=False,
            )
            for each in own.findings
        ]
        plots += [titled(plot, name, index) for plot in own.plots]
    are_arms = len(series(without_arms(rows), alike)) == 1
    claims = dict.fromkeys(
        each.claim for each in findings if each.heading == THE_ORIGINALS_CLAIMS and each.verdict
    )
    merged = [
        _over_all_series([each for each in findings if each.claim == claim], are_arms)
        for claim in sorted(claims)
    ]
    too_many = f"Findings, figures and methods cover the {MOST_SHOWN} largest sets. The CSVs have them all."
    return Report(
        findings=[*merged, *findings], plots=plots, cautions=[too_many] if len(pieces) > MOST_SHOWN else []
    )


def _over_all_series(own: Sequence[Finding], are_arms: bool) -> Finding:
    """One claim's verdicts in one sentence. Unless the series are arms, the largest one's evidence follows."""
    places: dict[str, list[str]] = {}
    for each in own:
        said = AS_A_VERB[each.verdict] + (" with a caveat" if each.qualification else "")
        name = uncapitalized(each.series)
        places.setdefault(said, []).append(f"the {name}" if are_arms else f"the set “{name}”")
    verdicts = "; it ".join(f"{said} in {serial(names)}" for said, names in places.items())
    if len(places) == 1 and len(own) > 1:
        (said,) = places
        verdicts = (
            f"{said} in {'any' if ' not ' in said else 'every'} {'arm' if are_arms else 'set of sessions'}"
        )
    sentences = [f"{claim_as_a_subject(own[0].claim)} {verdicts}."]
    sentences += [
        f"The caveat is that {text}." for text in dict.fromkeys(each.qualification for each in own) if text
    ]
    if not are_arms and own[0].verdict != TOO_LITTLE:
        sentences.append(
            f"The evidence in the set “{uncapitalized(own[0].series)}” was as follows. {own[0].evidence}"
        )
    plots = [name for each in (own if are_arms else own[:1]) for name in each.plots]
    return Finding(
        own[0].claim,
        " ".join(sentences),
        published=own[0].published,
        tables=own[0].tables,
        plots=plots,
        summary=f"It {verdicts}.",
        heading=THE_ORIGINALS_CLAIMS,
    )


def claims_first(findings: Sequence[Finding]) -> list[Finding]:
    """The findings, with the original's claims as the study's own question."""
    return [
        replace(each, is_main=True)
        if each.in_manuscript and each.claim[:1].isdigit() and each.heading == THE_ORIGINALS_CLAIMS
        else each
        for each in findings
    ]


def numbered(name: str, index: int) -> str:
    """A plot's name in the series with this index."""
    return f"{name}-{index + 1}" if index else name


def titled(plot: Plot, title: str, index: int) -> Plot:
    """The plot with its series' name in the title and in the picture, whose file travels alone."""

    def draw(figure: Figure) -> None:
        plot.draw(figure)
        figure.supxlabel(literal(capitalized(title)), x=0.005, ha="left", fontsize="medium", style="italic")

    return Plot(numbered(plot.name, index), plot.caption, draw, plot.size, f"{plot.title} ({title})")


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
            yield replace(
                view,
                table=twin,
                name="",
                title=f"{view.title}, With the Excluded Sessions",
                note="",
                is_check=True,
            )
