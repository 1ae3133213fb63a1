"""The figure for one hypothesis: the scores on the left, and on the right the effect that was tested."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.statistics.effects import within_cells
from analysis.writing.figures import COLOURS, GREY, MARKERS, literal, points
from analysis.writing.report import Plot
from analysis.zhu2009.own_question import effects
from analysis.zhu2009.own_question.data import SeriesData
from analysis.zhu2009.own_question.hypotheses import Judged
from analysis.zhu2009.own_question.scores import CELL, TASK
from analysis.zhu2009.own_question.terms import CORRELATION, TREND, Term
from analysis.zhu2009.words import Label, domain_in_words, measure_in_words
from experiment.paradigms.analysis_plan import ACCURACY, ARM, DOMAIN, N
from plumbing.english import capitalized, spaced

_SLANTED_FROM = 5


def plot_of(judged: Judged, data: SeriesData, name: str, label: Label) -> Plot:
    """The plot for a hypothesis that has a test."""
    term, measure = judged.term, measure_in_words(judged.hypothesis.measure, label)
    assert term
    left = (
        "Left: each participant, as their distance from the mean of their cell, with the least-squares line."
        if term.kind == CORRELATION
        else "Left: means in each cell, with a dot for each participant."
    )
    band = "Effects in the gray band are too small to matter." if judged.hypothesis.smallest else ""
    cause = {ARM: "Arm", DOMAIN: "Domain", N: "the Number of Studied Items"}.get(term.of) or label(term.of)
    return Plot(
        name,
        spaced(left, "Right: the effect over all cells, with its 95% interval.", band),
        partial(_draw, judged, term, data, label),
        (6.6, 3.3),
        f"{capitalized(measure)} by {cause}",
    )


def _draw(judged: Judged, term: Term, data: SeriesData, label: Label, figure: Figure) -> None:
    left, right = figure.subplots(1, 2, width_ratios=(3, 1))
    measure = capitalized(measure_in_words(judged.hypothesis.measure, label))
    scores = data.scores(judged.hypothesis.measure, term.field)
    if term.kind == CORRELATION:
        _scatter(left, within_cells(scores.beside(data.fields.numbers[term.of])))
        left.set(
            xlabel=f"{literal(label(term.of))}, from the cell's mean",
            ylabel=f"{literal(measure)}, from the cell's mean",
        )
    else:
        _means(left, scores.rows, term)
        left.set_ylabel(literal(measure))
        if judged.hypothesis.measure == ACCURACY:
            left.axhline(0.5, color=GREY, ls="--", lw=0.8, label="Guessing")
        figure.legend(loc="outside upper left", ncols=4)
    estimate, (low, high) = judged.effect.estimate, judged.effect.interval(judged.alpha)
    if smallest := judged.hypothesis.smallest:
        right.axhspan(-smallest, smallest, color="0.9", lw=0)
    right.axhline(0, color=GREY, lw=0.8)
    right.errorbar(
        [0], [estimate], [[estimate - low], [high - estimate]], marker="o", color="black", capsize=3
    )
    right.set_xticks(
        [0],
        [literal(effects.contrast(term)).replace(" for each", "\nfor each").replace(" within", "\nwithin")],
    )
    right.set_ylabel("Correlation" if term.kind == CORRELATION else "Difference")


def _scatter(axes: Axes, people: pd.DataFrame) -> None:
    points(axes, people["x"], people["y"], COLOURS[0], 0, ms=4, alpha=0.55)
    ends = np.array([people["x"].min(), people["x"].max()])
    axes.plot(ends, ends * (people["x"] @ people["y"]) / (people["x"] @ people["x"]), color=COLOURS[1])


def _means(axes: Axes, rows: pd.DataFrame, term: Term) -> None:
    """The compared levels side by side, at each combination of the other factors. For n, a colour is a curve."""
    varying = [name for name in CELL if rows[name].nunique() > 1 and (name != TASK or term.of != DOMAIN)]
    if term.of == N or term.kind == TREND:
        colours, places = [name for name in varying if name != N], [N]
    else:
        colours, places = [term.factor], [name for name in varying if name != term.factor]
    ticks = list(dict(iter(rows.groupby(places)))) if places else [()]
    curves = list(rows.groupby(colours)) if colours else [((), rows)]
    for index, (levels, curve) in enumerate(curves):
        colour, shift = COLOURS[index % len(COLOURS)], 0.6 * ((index + 0.5) / len(curves) - 0.5)
        cells = list(curve.groupby(places)) if places else [((), curve)]
        for key, cell in cells:
            points(axes, np.full(len(cell), ticks.index(key) + shift), cell["score"], colour, 0.05)
        axes.plot(
            [ticks.index(key) + shift for key, _ in cells],
            [cell["score"].mean() for _, cell in cells],
            ls="-" if places == [N] else "",
            marker=MARKERS[index % len(MARKERS)],
            color=colour,
            ms=7,
            label=_named(colours, levels) or "Mean",
        )
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right"} if len(ticks) >= _SLANTED_FROM and places != [N] else {}
    )
    axes.set_xticks(range(len(ticks)), [_named(places, key) for key in ticks], **slant)
    axes.set_xlim(-0.5, len(ticks) - 0.5)


def _named(factors: list[str], levels: tuple[object, ...]) -> str:
    forms = {N: lambda level: f"n = {level}", DOMAIN: domain_in_words}
    return literal(
        ", ".join(forms.get(name, str)(str(level)) for name, level in zip(factors, levels, strict=True))
    )
