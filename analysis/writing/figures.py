"""The look of every figure, the mark on those of simulated data, and the panels that several experiments draw."""

import io
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import matplotlib.image
import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from analysis.writing.report import Plot
from plumbing.english import capitalized

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers repeat the distinction.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
GREY = "#666666"
PANELS_ACROSS = 3
_DPI = 300

_STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})".replace("#", ""),
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
}


def literal(text: str) -> str:
    """Users' text made safe for a title or label, where dollar signs would start a formula."""
    return (text if len(text) <= 60 else text[:59] + "…").replace("$", r"\$")


def panels(figure: Figure, how_many: int) -> list[Axes]:
    """So many new axes, in rows."""
    across = min(how_many, PANELS_ACROSS)
    return [figure.add_subplot(-(-how_many // across), across, i + 1) for i in range(how_many)]


def legend(figure: Figure, place: Any, **style: Any) -> None:
    """Add a legend with one entry for each label, from whichever panel has it. A leading space puts it first."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    order = sorted(entries, key=lambda label: not label.startswith(" "))
    figure.legend(
        [entries[label] for label in order],
        [label.removeprefix(" ") for label in order],
        loc=place,
        columnspacing=1.4,
        **style,
    )


def render(plot: Plot, simulated: bool) -> dict[str, bytes]:
    """The figure as {"png": ..., "pdf": ...}. Neither pyplot nor the user's own settings are involved."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=plot.size, layout="constrained")
        plot.draw(figure)
        if simulated:
            _mark(figure)
        return as_files(figure)


def as_files(figure: Figure) -> dict[str, bytes]:
    """The figure, laid out once and saved in both formats. The PNG is compressed while the PDF is drawn."""
    png, pdf, canvas = io.BytesIO(), io.BytesIO(), FigureCanvasAgg(figure)
    figure.set_dpi(_DPI)
    canvas.draw()  # type: ignore[no-untyped-call]
    figure.set_layout_engine("none")
    pixels = np.array(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    with ThreadPoolExecutor(1) as thread, _fonts_without_layout_tables():
        saving = thread.submit(matplotlib.image.imsave, png, pixels, format="png", dpi=_DPI)
        figure.savefig(pdf, format="pdf", dpi=_DPI, metadata={"CreationDate": None})
        saving.result()
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


@contextmanager
def _fonts_without_layout_tables() -> Iterator[None]:
    """Have fontTools drop, from the fonts that matplotlib embeds, the tables by which text is laid out.

    A PDF places each glyph itself, and trimming those tables takes half of a figure's time. matplotlib has no
    setting for this, so the options that it asks fontTools for are given another default.
    """
    from fontTools import subset

    usual = subset.Options
    subset.Options = partial(
        usual, drop_tables=[*usual().drop_tables, "GSUB", "GPOS", "GDEF", "MATH", "kern"]
    )
    try:
        yield
    finally:
        subset.Options = usual


def _mark(figure: Figure) -> None:
    """Say that the data are simulated, in a strip along the bottom where it can cover none."""
    strip = 0.2 / figure.get_figheight()
    figure.set_layout_engine("constrained", rect=(0, strip, 1, 1 - strip))
    figure.text(
        0.995,
        strip / 2,
        "SIMULATED DATA, not people",
        ha="right",
        va="center",
        color="#B3261E",
        weight="bold",
    )


MANY_POINTS = 500
_LONG_TICK = 4


def size_for(how_many: int) -> tuple[float, float]:
    """The inches that so many panels take."""
    return 7.0 if how_many > 1 else 5.0, 0.6 + 2.7 * min(-(-how_many // PANELS_ACROSS), 10)


def points(axes: Axes, x: Any, y: Any, colour: str, spread: float, **more: Any) -> None:
    """Draw everybody, spread sideways so that equal scores do not hide each other."""
    shift: NDArray[np.float64] = np.random.default_rng(0).uniform(-spread, spread, len(y))
    many = len(y) > MANY_POINTS
    style: dict[str, Any] = {
        "ms": 2 if many else 3.2,
        "alpha": 0.15 if many else 0.4,
        "mew": 0,
        "marker": "o",
    }
    axes.plot(
        np.asarray(x, float) + shift,
        np.asarray(y, float),
        ls="",
        color=colour,
        rasterized=many,
        **style | more,
    )


def side_by_side(people: pd.DataFrame, across: str, figure: Figure) -> None:
    """Draw a panel for each `panel`, with the values of `x` along the axis that `across` names.

    Each row of `people` also has a `group`, `measure` and `score`, and its group's `ci_low` and `ci_high` there.
    It may have a chance `floor`.
    """
    names, parts = sorted(set(people["group"])), list(people.groupby("panel", sort=False))
    scales: dict[str, Axes] = {}
    for axes, (title, own) in zip(panels(figure, len(parts)), parts, strict=True):
        if (first := scales.setdefault(own["measure"].iloc[0], axes)) is not axes:
            axes.sharey(first)
        places = {x: place for place, x in enumerate(sorted(set(own["x"])))}
        for (name, x), cell in own.groupby(["group", "x"]):
            i, mean = names.index(name), cell["score"].mean()
            at, colour = places[x] + 0.6 * ((i + 0.5) / len(names) - 0.5), COLOURS[i % len(COLOURS)]
            points(axes, np.full(len(cell), at), cell["score"], colour, 0.04)
            margin = np.clip([[mean - cell["ci_low"].iloc[0]], [cell["ci_high"].iloc[0] - mean]], 0, None)
            marker, label = MARKERS[i % len(MARKERS)], f" {literal(name)}"
            axes.errorbar([at], [mean], margin, ls="", marker=marker, color=colour, capsize=2, label=label)
        if "floor" in own and len(floors := own.groupby("x")["floor"].first().dropna()):
            middle = floors.index.map(places).to_numpy(float)
            axes.hlines(floors, middle - 0.35, middle + 0.35, GREY, "--", lw=0.8, label="Chance floor")
        ticks = [literal(x if isinstance(x, str) else f"{x:g}") for x in places]
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if max(map(len, ticks)) > _LONG_TICK else {}
        axes.set_xticks(range(len(ticks)), ticks, **slant)
        axes.set(title=literal(title), xlabel=across, ylabel=capitalized(own["measure"].iloc[0]))
        axes.set_xlim(-0.5, len(ticks) - 0.5)
    legend(figure, "outside upper center", ncols=4)
