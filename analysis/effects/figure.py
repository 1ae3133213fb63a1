"""The figure for one hypothesis or question: the scores on the left, and on the right the effect that was tested."""

import textwrap
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.effects.hypotheses import Decision
from analysis.effects.scores import Scores
from analysis.effects.terms import CORRELATION, Term, column_of
from analysis.effects.wording import TEXT, contrast_in_words
from analysis.statistics.effects import within_cells
from analysis.writing.description import Description
from analysis.writing.figures import COLOURS, GREY, MARKERS, literal, points
from analysis.writing.report import Plot
from analysis.writing.wording import in_title_case
from experiment.paradigms.variables import MEDIUM
from plumbing.english import capitalized

_SLANTED_FROM = 4


def plot_of(decision: Decision, scores: Scores, name: str, study: Description) -> Plot:
    """The plot for a hypothesis that has a test."""
    term, hypothesis = decision.term, decision.hypothesis
    assert term
    is_pooled = term.of != MEDIUM.name and scores.rows[MEDIUM.name].nunique() > 1
    return Plot(
        name,
        TEXT.caption(term, hypothesis, study, is_pooled, decision.tests),
        partial(_draw, decision, term, scores, study),
        (6.6, 3.3),
        in_title_case(f"{study.measure(hypothesis.measure)} by {study.cause(term.of).removeprefix('the ')}"),
    )


def _wrapped(text: str, width: int) -> str:
    return "\n".join(map(literal, textwrap.wrap(text, width, max_lines=4, placeholder="…")))


def _draw(decision: Decision, term: Term, scores: Scores, study: Description, figure: Figure) -> None:
    left, right = figure.subplots(1, 2, width_ratios=(3, 1))
    name = decision.hypothesis.measure
    measure = capitalized(study.measure(name).removeprefix("the "))
    if term.kind == CORRELATION:
        _scatter(left, within_cells(scores.beside(term.of, name)))
        left.set_xlabel(f"{literal(capitalized(study.cause(term.of)))}, from the cell's mean")
        left.set_ylabel(_wrapped(f"{measure}, from the cell's mean", 36))
    else:
        _means(left, scores.having(name, term.of), term, scores, study)
        left.set_ylabel(_wrapped(measure, 36))
        if (chance := scores.measure(name).chance) is not None:
            left.axhline(chance, color=GREY, ls="--", lw=0.8, label="Guessing")
        figure.legend(loc="outside upper left", ncols=3)
    estimate, (low, high) = decision.effect.estimate, decision.effect.interval(decision.alpha)
    if smallest := decision.hypothesis.smallest:
        right.axhspan(-smallest, smallest, color="0.9", lw=0)
    right.axhline(0, color=GREY, lw=0.8)
    right.errorbar(
        [0], [estimate], [[estimate - low], [high - estimate]], marker="o", color="black", capsize=3
    )
    right.set_xticks([0], [_wrapped(contrast_in_words(term, study), 20)])
    right.set_ylabel("Correlation" if term.kind == CORRELATION else "Difference")


def _scatter(axes: Axes, people: pd.DataFrame) -> None:
    points(axes, people["x"], people["y"], COLOURS[0], 0, ms=4, alpha=0.55)
    ends = np.array([people["x"].min(), people["x"].max()])
    axes.plot(ends, ends * (people["x"] @ people["y"]) / (people["x"] @ people["x"]), color=COLOURS[1])


def _means(axes: Axes, rows: pd.DataFrame, term: Term, scores: Scores, study: Description) -> None:
    """The compared levels side by side, at each combination of the other factors. For a trend, a colour is a curve."""
    rows = rows.assign(**{term.of: rows[column_of(term.of, scores)]})
    rows = rows[rows[term.of] != ""]
    held = [name for name in scores.variables.held_constant(term.of) if name != MEDIUM.name]
    others, factor = (
        [name for name in held if rows[name].nunique() > 1],
        scores.variables.factors.get(term.of),
    )
    is_along = bool(factor and factor.trend) or not others
    colours, places = (others, [term.of]) if is_along else ([term.of], others)
    ticks = list(dict(iter(rows.groupby(places))))

    def named(factors: list[str], levels: tuple[object, ...]) -> str:
        return capitalized(", ".join(study.level(*pair) for pair in zip(factors, levels, strict=True)))

    curves = list(rows.groupby(colours)) if colours else [((), rows)]
    for index, (levels, curve) in enumerate(curves):
        colour, shift = COLOURS[index % len(COLOURS)], 0.6 * ((index + 0.5) / len(curves) - 0.5)
        cells = list(curve.groupby(places))
        for key, cell in cells:
            points(axes, np.full(len(cell), ticks.index(key) + shift), cell["score"], colour, 0.05)
        axes.plot(
            [ticks.index(key) + shift for key, _ in cells],
            [cell["score"].mean() for _, cell in cells],
            ls="-" if factor and factor.trend else "",
            marker=MARKERS[index % len(MARKERS)],
            color=colour,
            ms=7,
            label=literal(named(colours, levels)) or "Mean",
        )
    labels = [literal(named(places, key)) for key in ticks]
    is_slanted = len(ticks) >= _SLANTED_FROM and max(map(len, labels)) * len(ticks) > 60
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if is_slanted else {}
    axes.set_xticks(
        range(len(ticks)), labels if is_slanted else [textwrap.fill(text, 24) for text in labels], **slant
    )
    axes.set_xlim(-0.5, len(ticks) - 0.5)
