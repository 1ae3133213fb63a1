"""The figures of one series."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.sample.series import domain_names
from analysis.writing.figures import (
    COLOURS,
    GREY,
    MANY_POINTS,
    MARKERS,
    legend,
    literal,
    points,
)
from analysis.writing.report import Plot
from analysis.zhu2009.complexity import noise_of
from analysis.zhu2009.estimates import Estimates
from analysis.zhu2009.theory import MAX_FIT, chance_floor

_CURVE = ["domain", "stimulus_set"]

Looks = dict[tuple[str, str], tuple[str, str, str]]


def plots(found: Estimates) -> Iterator[Plot]:
    """The figures that the data allow."""
    looks = _looks(found.people)
    if len(found.cells):
        yield Plot(
            "complexity",
            "Marks are means with 95% intervals, and dots are "
            "participants' fits. Guessing scores above zero, because fit is an absolute value. The ceiling "
            "is the best that one answer for each item could do on the samples drawn.",
            partial(_complexity, found, looks),
            (6.5, 3.9),
            "Complexity by the Number of Studied Items" if found.cells["n"].nunique() > 1 else "Complexity",
        )
    if found.bounds["holds"].notna().any():
        yield Plot(
            "overfitting",
            "Overfitting is test error minus training error. Dots are participants, and marks are each "
            "cell's mean ± 1 standard error, pooled over tasks, beside the most that the bound allows.",
            partial(_overfitting, found, looks),
            (6.0, 3.8),
            "Overfitting Against Complexity",
        )
        yield Plot(
            "bounds",
            "A point above the diagonal is a violation. "
            "A bound in the shaded area is 1 or more, and cannot fail.",
            partial(_bounds, found, looks),
            (6.0, 3.4),
            "Each Participant's Test Error Against Their Bound",
        )


def _looks(people: pd.DataFrame) -> Looks:
    """Each domain's name, colour and marker, the same in every figure."""
    return {
        curve: (literal(name), colour, marker)
        for (curve, name), colour, marker in zip(domain_names(people).items(), cycle(COLOURS), cycle(MARKERS))
    }


def _complexity(found: Estimates, looks: Looks, figure: Figure) -> None:
    axes = figure.add_subplot()
    curves, people = list(found.cells.groupby(_CURVE)), noise_of(found.people).groupby(_CURVE)
    sizes = sorted(set(found.cells["n"]))
    # A single n gets a short level stretch, so that the two kinds of line can be told apart.
    stretch = np.array([-0.35, 0.35] if len(sizes) == 1 else [0])
    floors = np.repeat([chance_floor(n) for n in sizes], len(stretch))
    step = 0.4 / len(curves)
    for index, (key, cells) in enumerate(curves):
        name, colour, marker = looks[key]
        shift, each, mean = step * (index - (len(curves) - 1) / 2), people.get_group(key), cells["complexity"]
        x = np.log2(cells["n"]) + shift
        points(axes, np.log2(each["n"]) + shift, each["fit"], colour, step / 3)
        margins = [mean - cells["ci_low"], cells["ci_high"] - mean]
        axes.errorbar(
            x,
            mean,
            np.clip(margins, 0, None),
            color=colour,
            marker=marker,
            capsize=3,
            zorder=3,
            label=f" {name}",
        )
        if cells["ceiling"].notna().any():
            own = np.array([-0.35, 0.35] if len(cells) == 1 else [0])
            along = np.add.outer(np.log2(cells["n"].to_numpy(float)), own).ravel()
            axes.plot(along, cells["ceiling"].repeat(len(own)), ls=":", color=colour, lw=1, zorder=1)
        if cells["published"].notna().any():
            aside = step / 2 * (1 if shift > 0 else -1) if len(curves) > 1 else 0.2
            axes.plot(x + aside, cells["published"], "*", color=colour, mfc="none", ms=9, mew=0.9, zorder=4)
            axes.plot([], [], "k*", mfc="none", ms=9, mew=0.9, label="Published (2009)")
    if found.cells["ceiling"].notna().any():
        axes.plot([], [], ls=":", color=GREY, label="Ceiling")
    else:
        axes.axhline(MAX_FIT, ls=":", color=GREY, lw=1, zorder=1, label="Highest fit")
    axes.plot(
        np.add.outer(np.log2(sizes), stretch).ravel(), floors, ls="--", color=GREY, label="Chance floor"
    )
    if len(sizes) > 1:
        axes.set_xticks(np.log2(sizes), [str(n) for n in sizes])
    else:
        shifts = step * (np.arange(len(curves)) - (len(curves) - 1) / 2)
        axes.set_xticks(np.log2(sizes[0]) + shifts, [looks[key][0] for key, _ in curves])
    axes.set_yticks([0, 0.5, 1, 1.5, 2])
    across = "Studied items, n" if len(sizes) > 1 else f"Domain, with {sizes[0]} studied items"
    axes.set(xlabel=across, ylabel="Complexity, R", ylim=(-0.06, 2.1))
    axes.set_xlim(np.log2(sizes[0]) - 0.45, np.log2(sizes[-1]) + 0.45)
    legend(figure, "outside right upper")


def _overfitting(found: Estimates, looks: Looks, figure: Figure) -> None:
    axes = figure.add_subplot()
    axes.axhline(0, color="#cccccc", lw=0.8, zorder=0)
    cells = found.overfitting.dropna(subset="complexity")
    people = found.bounds.dropna(subset="complexity").groupby(_CURVE)
    for key, curve in cells.groupby(_CURVE):
        name, colour, marker = looks[key]
        each = people.get_group(key)
        points(axes, each["complexity"], each["overfitting"], colour, 0.015)
        x = curve["complexity"]
        axes.errorbar(
            x, curve["overfitting"], curve["se"], ls="", marker=marker, color=colour, capsize=3, label=name
        )
        axes.plot(
            x,
            curve["overfitting_bound"],
            ls="",
            marker=marker,
            mfc="none",
            color=colour,
            label=f"{name}, bound",
        )
    for n, same_n in cells.groupby("n"):
        # The bound is a straight line in R at each n.
        x, y = same_n["complexity"].to_numpy(), same_n["overfitting_bound"].to_numpy()
        ends = np.array([max(0, x.min() - 0.12), min(2, x.max() + 0.12)])
        line = y[0] + (ends - x[0]) / 2
        axes.plot(ends, line, ls="--", lw=0.8, color=GREY, zorder=0)
        axes.annotate(
            f"n = {n}",
            (ends.mean(), line.mean()),
            (-6, 7),
            textcoords="offset points",
            ha="right",
            color=GREY,
        )
    axes.margins(y=0.08)
    axes.set(xlabel="Complexity, R", ylabel="Test error − training error", xlim=(-0.03, 2.05))
    legend(figure, "outside right upper")


def _bounds(found: Estimates, looks: Looks, figure: Figure) -> None:
    axes = figure.add_subplot()
    people = found.bounds.dropna(subset="holds")
    right = max(1.25, people["bound"].max() + 0.08)
    axes.axvspan(1, right, color="#eeeeee", lw=0, label="Vacuous")
    axes.plot([0, 1], [0, 1], ls="--", lw=0.8, color=GREY, label="Error = bound")
    for key, each in people.groupby(_CURVE):
        name, colour, marker = looks[key]
        size = {} if len(each) > MANY_POINTS else {"ms": 4.5, "alpha": 0.7}
        points(axes, each["bound"], each["test_error"], colour, 0, marker=marker, label=name, **size)
    axes.set(xlabel="Bound on test error", ylabel="Test error", xlim=(0, right), ylim=(-0.03, 1.03))
    legend(figure, "outside right upper")
