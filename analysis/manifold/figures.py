"""The figures: two for each series of sessions, and one on the kernels."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from analysis.manifold.agreement import OTHER, predictions
from analysis.manifold.estimates import Estimates
from analysis.manifold.published import SHARES
from analysis.manifold.selection import GRAPH_WEIGHTS, LENGTH_SCALES
from analysis.manifold.tally import KINDS
from analysis.writing.figures import COLOURS, GREY
from analysis.writing.report import Plot
from analysis.writing.wording import number
from experiment.learners.manifold import MODELS
from experiment.paradigms.manifold.settings import CONDITIONS
from stimuli.crosshairs.decks import Deck, Labels

_CLASSES = {1: ("A", COLOURS[0], "o"), -1: ("B", COLOURS[1], "^"), 0: ("tied", GREY, "X")}
_SHARES = dict(zip((*MODELS, OTHER), (*COLOURS, "#cccccc"), strict=True))
_ORDERING = {True: ("#cfe6f5", "published ordering"), False: ("#fbd9bf", "another ordering")}
_PITCH = (1.25, 1.42)


def plots(found: Estimates) -> list[Plot]:
    tables = found.tables
    rows = len(tables["conditions"])
    return [
        Plot(
            "votes",
            "A card is drawn where its lines "
            "cross; the large ones were labeled, and a single boundary gets two of four wrong. "
            "Beneath each model is its accuracy on the vote, and the best "
            "is framed. In the permuted control, the graph model follows the graph that was highlighted.",
            partial(_votes, tables["votes"], tables["vote_accuracy"]),
            (7.6, 0.95 + 0.95 * rows),
            "The Majority Vote Beside Each Model's Prediction",
        ),
        Plot(
            "shares",
            "A participant who fits several models equally is divided "
            "among them; other means that no model reached an accuracy of 0.75. Any published shares are divided in the "
            "same way between the single and the multiple boundaries.",
            partial(_shares, tables["shares"]),
            (7.0, 1.73 + 0.28 * rows),
            "Participants by Their Best Model",
        ),
    ]


def of_kernels(grid: pd.DataFrame) -> Plot:
    return Plot(
        "hyperparameters",
        "Each cell shows the graph kernel's evidence minus "
        "that of the best other kernel, in thousandths: with two labels above, with four below. Bold figures "
        "mark the settings whose twins agree best with their models. The framed one is ours. No participant's "
        "answers enter here.",
        partial(_hyperparameters, grid),
        (7.6, 3.3),
        "Which Hyperparameters Give the Published Ordering",
    )


def _votes(votes: pd.DataFrame, accuracy: pd.DataFrame, figure: Figure) -> None:
    """Draw the vote and each model as maps. They share one Axes, as 56 of them would take seconds to lay out."""
    axes = figure.add_subplot()
    for row, cell in enumerate(accuracy.to_dict("records")):
        deck, y = CONDITIONS[cell["condition"]].deck, -row * _PITCH[1]
        vote = np.sign(votes.loc[votes["condition"] == cell["condition"], "share_a"].to_numpy() - 0.5)
        axes.text(-0.2, y + 0.5, f"{cell['condition']}\nm = {cell['m']}", ha="right", va="center", size=8)
        _map(axes, deck, vote, (0, y), framed=False)
        best = max(cell[model] for model in MODELS)
        for column, (model, classes) in enumerate(predictions(deck).items(), 1):
            x, is_best = column * _PITCH[0], cell[model] == best
            _map(axes, deck, classes, (x, y), is_best)
            weight = "bold" if is_best else "normal"
            axes.text(x + 0.5, y - 0.08, number(cell[model]), ha="center", va="top", size=7.5, weight=weight)
    for column, name in enumerate(("majority-vote", *MODELS)):
        axes.text(
            column * _PITCH[0] + 0.5,
            1.1,
            name.replace("-l", "-L").replace("-", "\n"),
            ha="center",
            va="bottom",
            size=8,
        )
    axes.set(xlim=(-1.5, len(MODELS) * _PITCH[0] + 1.15), ylim=(y - 0.35, 1.55), aspect="equal")
    axes.set_axis_off()
    keys = [
        Line2D([], [], ls="", color=colour, marker=mark, label=name)
        for name, colour, mark in _CLASSES.values()
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys))


def _map(axes: Axes, deck: Deck, classes: Labels, corner: tuple[float, float], framed: bool) -> None:
    edge, width = ("black", 1.2) if framed else ("#cccccc", 0.5)
    axes.add_patch(Rectangle((corner[0] - 0.08, corner[1] - 0.03), 1.16, 1.06, fill=False, ec=edge, lw=width))
    for side in np.unique(classes):
        (_, colour, mark), here = _CLASSES[side], classes == side
        labelled = deck.labels[here] != 0
        x, y = (deck.points[here] + corner).T
        axes.scatter(x, y, np.where(labelled, 26, 7), colour, marker=mark, ec="black", lw=labelled * 0.7)


def _shares(shares: pd.DataFrame, figure: Figure) -> None:
    axes = figure.add_subplot()
    names = [f"{condition} (m = {m})" for condition, m in zip(shares["condition"], shares["m"], strict=True)]
    if shares["condition"].str.endswith("/2").any():
        # With two labels, a single boundary always ties with the multiple ones.
        halves = {model: SHARES[kind] / 2 for kind, models in KINDS.items() for model in models}
        row = pd.DataFrame([{model: halves.get(model, SHARES.get(model, 0.0)) for model in _SHARES}])
        shares, names = pd.concat([row, shares]), ["published, two labels", *names]
    left = np.zeros(len(shares))
    for model, colour in _SHARES.items():
        hatch = "||" if "vertical" in model else "--" if "horizontal" in model else None
        axes.barh(names, shares[model], left=left, color=colour, ec="white", hatch=hatch, label=model)
        left = left + shares[model].to_numpy()
    axes.set(xlim=(0, 1), xlabel="Share of participants")
    axes.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=4)


def _hyperparameters(grid: pd.DataFrame, figure: Figure) -> None:
    panels = grid.groupby(["variance", "intercept"], sort=False)
    for axes, ((variance, intercept), panel) in zip(
        figure.subplots(1, len(panels), sharey=True), panels, strict=True
    ):
        for cell in panel.itertuples():
            x, y = GRAPH_WEIGHTS.index(cell.graph_weight), LENGTH_SCALES.index(cell.length_scale)
            colour, edge = _ORDERING[cell.published_ordering][0], "black" if cell.chosen else "white"
            axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=colour, ec=edge, zorder=1 + cell.chosen))
            margins = f"{number(1000 * cell.margin_2, 1)}\n{number(1000 * cell.margin_4, 1)}"
            weight = "bold" if cell.agreement == grid["agreement"].max() else "normal"
            axes.text(x, y, margins, ha="center", va="center", size=5.8, weight=weight)
        axes.set_xticks(range(len(GRAPH_WEIGHTS)), [f"$10^{np.log10(c):.0f}$" for c in GRAPH_WEIGHTS])
        axes.set_yticks(range(len(LENGTH_SCALES)), [f"{scale:g}" for scale in LENGTH_SCALES])
        axes.set(xlim=(-0.52, len(GRAPH_WEIGHTS) - 0.48), ylim=(-0.52, len(LENGTH_SCALES) - 0.48))
        axes.set_title(f"variance {variance:g}, intercept {intercept:g}", size=8.5)
        axes.set_xlabel("Graph weight c")
    figure.axes[0].set_ylabel("Length scale")
    keys = [Patch(color=colour, label=name) for colour, name in _ORDERING.values()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))
