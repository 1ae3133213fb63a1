"""How the report shows the tables."""

from collections.abc import Mapping

import pandas as pd

from analysis.manifold.agreement import OTHER
from analysis.manifold.published import OTHER_WEIGHTS
from analysis.writing.report import View
from experiment.learners.manifold import MODELS
from plumbing.english import listed

_MODELS = {model: model.replace("-", " ").capitalize().replace(" l", " L") for model in MODELS}
_CELL = {"condition": "Condition", "m": "m"}
_CONDITIONS = {
    **_CELL,
    "vote_model": "The vote follows",
    "vote_accuracy": "Accuracy",
    "graph_share": "Graph share",
    "graph_ci_low..graph_ci_high": "Its 95% CI",
    "leaps": "Leaps",
    "leaps_ci_low..leaps_ci_high": "Their 95% CI",
    "moves": "Moves",
}

_VIEWS = (
    View(
        "conditions",
        "Conditions",
        _CONDITIONS,
        "The graph share counts the participants credited to the graph model alone. Leaps of faith and moves are means. "
        "Models joined by = fit equally well.",
        in_terminal=6,
        is_checked=True,
    ),
    View(
        "vote_accuracy",
        "Each Model's Accuracy on the Majority Vote",
        _CELL | _MODELS | {"tied_cards": "Tied cards"},
        "Over the unlabeled cards. A tied card counts half. The vote on each card is in votes.csv.",
    ),
    View(
        "shares",
        "The Share of Participants Credited to Each Model",
        _CELL | _MODELS | {OTHER: "Other", "tied_people": "People tied"},
        "A participant who fits several models equally is divided among them. With two labels, the single and "
        "the multiple boundaries make the same predictions, so they always tie.",
    ),
    View(
        "published_shares",
        "Shares With Two Labels, Beside the Published Ones",
        _CELL | {"kind": "Credited to", "share": "Ours", "published": "Published"},
        "Vertical and horizontal join the single and the multiple boundaries. We could not tell which "
        "condition with two labels the published shares are of, so they stand beside each. They "
        "have sampling error too.",
    ),
    View(
        "evidence",
        "Evidence for Each Kernel on the Moons, and Its Mean Weight in the Optimal Mixtures",
        {
            "kernel": "Kernel",
            **{
                f"{origin}{measure}_{count}": "Published"
                if origin
                else f"{measure.capitalize()}, {count} labels"
                for measure in ("evidence", "weight")
                for count in (2, 4)
                for origin in ("", "published_")
            },
        },
        "Independent labels would give 0.25 and 0.0625. Our hyperparameters were not tuned to the published "
        "figures. The published mixtures name only the graph kernel; with two labels, the other six have the "
        f"weights {listed(f'{weight:g}' for weight in OTHER_WEIGHTS)}. Our optimal mixtures are in optima.csv, and "
        "every setting tried is in hyperparameters.csv.",
        unrounded=[f"published_{measure}_{count}" for measure in ("evidence", "weight") for count in (2, 4)],
        digits=4,
    ),
    View(
        "twins",
        "Each Gaussian-Process Twin's Agreement With Its Model",
        {"cards": "Cards"} | _MODELS,
        "The share of unlabeled cards given the same class. The graph kernel also rests on how alike cards "
        "look, which the harmonic function ignores; so the two can part, above all on the permuted graph.",
        in_manuscript=False,
    ),
    View(
        "attribution",
        "Participants",
        {
            "condition": "Condition",
            "model": "Best model",
            "accuracy": "Accuracy",
            "leaps": "Leaps",
            "moves": "Moves",
            "excluded": "Left out",
            "interview_rule": "Their own words",
        },
        "Models joined by = are tied. For other, the accuracy is that of the best model, which is under 0.75.",
        in_manuscript=False,
    ),
)


def views(tables: Mapping[str, pd.DataFrame]) -> list[View]:
    return [view for view in _VIEWS if view.table in tables]
