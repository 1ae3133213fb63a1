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
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from analysis.writing.report import Plot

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
