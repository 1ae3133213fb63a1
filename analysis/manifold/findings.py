"""What the model selection gives, in words. It is a computation about the cards, so it has no verdict."""

from analysis.manifold import published
from analysis.manifold.mixtures import TIE, Optima
from analysis.manifold.selection import Selection
from analysis.manifold.words import condition_in_words, model_in_words
from analysis.writing.prose import Prose
from analysis.writing.report import Finding
from experiment.learners.manifold import MODELS

_TEXT = Prose("analysis.manifold", "selection.txt")


def about_kernels(selection: Selection) -> list[Finding]:
    grid, twins = selection.tables["hyperparameters"], selection.tables["twins"].set_index("cards")
    ours, faithful = grid[grid["chosen"]].iloc[0], grid[grid["agreement"] == grid["agreement"].max()]
    standings = [
        _standing(labels, ours[f"graph_{labels}"], ours[f"margin_{labels}"], selection.optima[labels])
        for labels in (2, 4)
    ]
    departures = [
        (model_in_words(model), condition_in_words(cards), share)
        for cards, shares in twins.iterrows()
        for model, share in shares.items()
        if share < 1
    ]
    return [
        Finding(
            "Which kernel the labeled cards favor",
            _TEXT.ordering(ours, standings, grid, faithful),
            published=_TEXT.published_evidence(published.EVIDENCE),
            tables=("evidence",),
            plots=("hyperparameters",),
        ),
        Finding(
            "How well the Gaussian-process twins match their models",
            _TEXT.twins(ours.agreement, departures),
        ),
    ]


def _standing(labels: int, evidence: float, margin: float, optima: Optima) -> str:
    used = [
        model_in_words(model) for model, column in zip(MODELS, optima.weights.T, strict=True) if column.any()
    ]
    return _TEXT.standing(labels, evidence, margin, TIE, used, optima.whole_face)
