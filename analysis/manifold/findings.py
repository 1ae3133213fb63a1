"""What the model selection gives, in words. It is a computation about the cards, so it has no verdict."""

from analysis.manifold import published
from analysis.manifold.mixtures import TIE, Optima
from analysis.manifold.selection import Selection
from analysis.manifold.words import condition_in_words, model_in_words
from analysis.writing.report import Finding
from analysis.writing.wording import number, serial
from experiment.learners.manifold import GRAPH, MODELS


def about_kernels(selection: Selection) -> list[Finding]:
    grid, twins = selection.tables["hyperparameters"], selection.tables["twins"].set_index("cards")
    ours, faithful = grid[grid["chosen"]].iloc[0], grid[grid["agreement"] == grid["agreement"].max()]
    standings = " ".join(
        f"With {word} labels the graph kernel's evidence is {number(ours[f'graph_{count}'], 4)}, "
        f"{_standing(ours[f'margin_{count}'])}; {_optimal(selection.optima[count])}."
        for count, word in ((2, "two"), (4, "four"))
    )
    departures = [
        f"{model_in_words(model)} on the {condition_in_words(cards)} ({share:.0%})"
        for cards, shares in twins.iterrows()
        for model, share in shares.items()
        if share < 1
    ]
    return [
        Finding(
            "Which kernel the labeled cards favor",
            f"Our reconstruction {'gives' if ours.published_ordering else 'does not give'} the published "
            "ordering, in which the graph kernel is preferred with four labels and not with two. "
            f"{standings} The ordering depends on the hyperparameters, which we had to reconstruct: it holds for "
            f"{grid['published_ordering'].sum()} of the {len(grid)} settings tried, and for "
            f"{faithful['published_ordering'].sum()} of the {len(faithful)} whose twins agree best with their models.",
            published=f"with two labels {published.EVIDENCE[2][GRAPH]}, just under the best, "
            f"{published.EVIDENCE[2]['best mixture']}, which many mixtures reach. With four "
            f"{published.EVIDENCE[4][GRAPH]}, above every other mixture.",
            tables=("evidence",),
            plots=("hyperparameters",),
        ),
        Finding(
            "How well the Gaussian-process twins match their models",
            "On the moons, where the evidence is computed, the worst twin gives its model's class to "
            f"{ours.agreement:.0%} of the unlabeled cards. "
            + (
                f"Over all sets of cards that the software offers, agreement falls short of 100% "
                f"only for {serial(departures)}."
                if departures
                else ""
            ),
        ),
    ]


def _standing(margin: float) -> str:
    if abs(margin) <= TIE:
        return "level with the best other kernel (a tie, where the paper has a difference)"
    return f"{number(abs(margin), 4)} {'above' if margin > 0 else 'below'} the best other kernel"


def _optimal(optima: Optima) -> str:
    used = [
        model_in_words(model) for model, column in zip(MODELS, optima.weights.T, strict=True) if column.any()
    ]
    if len(used) == 1:
        return f"no mixture does as well as {used[0]} alone"
    if optima.whole_face:
        return f"every mixture of {serial(used)} is optimal"
    return f"the optimal mixtures, listed in optima.csv, draw on {serial(used)}"
