"""The figures of one set of sessions."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from analysis.active.estimates import Estimates
from analysis.active.theory import FLOOR, FLOOR_TEXT, STEP, active_upper_bound, passive_lower_bound
from analysis.writing.figures import COLOURS, GREY, MARKERS
from analysis.writing.report import Plot
from experiment.paradigms.active.settings import CONDITIONS

_ACROSS = 3
_LOOKS = {name: (colour, marker) for name, colour, marker in zip(CONDITIONS, COLOURS, MARKERS, strict=False)}
_BOUNDS = {
    "passive lower bound": (passive_lower_bound, "--"),
    "active upper bound": (active_upper_bound, ":"),
}
_SHADE = "#eeeeee"
_PLAIN = FuncFormatter(lambda value, _: f"{value:g}")


def plots(found: Estimates) -> list[Plot]:
    tables = found.tables
    errors = tables["errors"]
    size = (7.0, 0.3 + 2.3 * (errors["noise"].nunique() // _ACROSS + 1))
    return [
        Plot(
            "error-log",
            "Error is on a log axis, where exponential decay is a straight "
            "line. Bands are 95% bootstrap intervals. Open markers come once the mean has reached the floor, "
            "and are not fitted. Both bounds are for the worst threshold, so a mean over thresholds can lie "
            "under the passive one; the active one ignores the spacing of the shapes.",
            partial(_errors, errors, False),
            size,
            "Mean Error by the Number of Eggs",
        ),
        Plot(
            "error-loglog",
            "A power law such as 1/n is a straight line here.",
            partial(_errors, errors, True),
            size,
            "Mean Error on Log-Log Axes",
        ),
        Plot(
            "decay",
            "Bars are 95% intervals, beside the constant of the active upper bound. Higher is "
            "faster. The bound is a guarantee for one algorithm, and a learner can beat it. An interval allows for "
            "a rare participant who never learns, so it reaches far down where the error soon meets the floor.",
            partial(_decay, tables["decay"]),
            (6.0, 3.2),
            "Decay Constants by Noise Level",
        ),
    ]


def _errors(errors: pd.DataFrame, loglog: bool, figure: Figure) -> None:
    levels = errors.groupby("noise")
    across = min(len(levels) + 1, _ACROSS)
    panels = figure.subplots(len(levels) // _ACROSS + 1, across, squeeze=False).ravel()
    lowest = min(STEP / 4, max(0.8 * errors["mean_error"].min(), STEP / 100))
    for index, (noise, curves) in enumerate(levels):
        axes = panels[index]
        _panel(axes, noise, curves, loglog)
        axes.set(ylim=(lowest, 2.5), title=f"Noise {noise:g}", xlabel="Eggs hatched, n")
        axes.set_ylabel("Mean |guess − threshold|" if index % across == 0 else "")
    for axes in panels[len(levels) :]:
        axes.set_axis_off()
    handles, labels = panels[0].get_legend_handles_labels()
    for name, curve in reversed(list(errors.groupby("condition", sort=False))):
        handles.insert(0, Line2D([], [], color=_LOOKS[name][0], marker=_LOOKS[name][1], markersize=4))
        labels.insert(0, f"{name} (m = {curve['m'].iloc[0]})")
    panels[len(levels)].legend(handles, labels, loc="center")


def _panel(axes: Axes, noise: float, curves: pd.DataFrame, loglog: bool) -> None:
    axes.set(yscale="log", xscale="log" if loglog else "linear")
    n = np.linspace(0.9 * curves["n"].min(), 1.04 * curves["n"].max(), 200)
    for label, (bound, style) in _BOUNDS.items():
        axes.plot(n, bound(n, noise), style, color="black", linewidth=1, label=label)
    axes.axhspan(STEP / 1000, FLOOR, color=_SHADE, zorder=0, label=f"floor: {FLOOR_TEXT} or less")
    for name, curve in curves.groupby("condition", sort=False):
        colour, marker = _LOOKS[name]
        axes.fill_between(
            curve["n"], curve["ci_low"], curve["ci_high"], color=colour, alpha=0.15, linewidth=0
        )
        axes.plot(curve["n"], curve["mean_error"], color=colour, linewidth=1)
        for fitted, part in curve.groupby("fitted"):
            face = colour if fitted else "white"
            axes.plot(part["n"], part["mean_error"], marker, color=colour, mfc=face, markersize=3, mew=0.7)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)) if loglog else MaxNLocator(5, integer=True))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(_PLAIN)
        axis.set_minor_formatter(NullFormatter())


def _decay(decay: pd.DataFrame, figure: Figure) -> None:
    axes = figure.add_subplot()
    theory = decay.groupby("noise")["theory_decay"].first()
    places = np.arange(len(theory))
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.hlines(theory, places - 0.36, places + 0.36, "black", ":", label="active upper bound")
    for name, rows in decay.groupby("condition", sort=False):
        colour, marker = _LOOKS[name]
        x = places + 0.2 * (CONDITIONS.index(name) - 1)
        axes.vlines(x, rows["ci_low"], rows["ci_high"], colour)
        axes.plot(x, rows["decay"], marker, color=colour, label=name)
    axes.set_xticks(places, [f"{noise:g}" for noise in theory.index])
    axes.set(xlabel="Noise", ylabel="Decay constant (per egg)")
    figure.legend(loc="outside right center")
