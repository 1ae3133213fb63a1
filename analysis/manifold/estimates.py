"""What the people of each condition did together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis.manifold.agreement import OTHER, TIED, accuracies
from analysis.manifold.published import SHARES
from analysis.manifold.tally import KINDS, Tally
from analysis.sample.series import GROUP
from analysis.statistics.groups import grouped
from analysis.statistics.intervals import exact_interval, t_interval
from experiment.learners.manifold import MODELS
from experiment.paradigms.manifold.settings import CONDITIONS
from stimuli.domain import LETTERS

_COLUMNS = {
    "conditions": [
        "m",
        "vote_model",
        "vote_accuracy",
        "graph_people",
        "graph_share",
        "graph_ci_low",
        "graph_ci_high",
        "leaps",
        "leaps_ci_low",
        "leaps_ci_high",
        "moves",
        "seconds_median",
        "vertical_people",
        "horizontal_people",
        "single_people",
    ],
    "vote_accuracy": ["m", *MODELS, "tied_cards"],
    "shares": ["m", *MODELS, OTHER, "tied_people"],
    "published_shares": ["m", "kind", "share", "published"],
    "votes": ["m", "item", "x1", "x2", "label", "share_a", "vote"],
}
_LETTERS = {**LETTERS, 0: ""}


@dataclass(frozen=True)
class Estimates:
    tables: dict[str, pd.DataFrame]
    tallies: dict[str, Tally]
    """By condition, so only of use for one series."""


def estimate(people: pd.DataFrame) -> Estimates:
    """Each condition's vote, the models' accuracy on it, and the shares of people credited to each."""
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in _COLUMNS}
    order, tallies = list(CONDITIONS), {}
    cells = grouped(people, ["condition", *GROUP])
    for about, cell in sorted(
        cells, key=lambda pair: (pair[0]["protocol"], order.index(pair[0]["condition"]))
    ):
        condition = about["condition"]
        tallies[condition] = Tally.of(condition, np.array(cell["classes"].tolist()), cell["model"].tolist())
        for name, found in _summarize(condition, cell, tallies[condition]).items():
            rows[name] += [about | {"m": len(cell)} | row for row in found]
    return Estimates(
        {name: pd.DataFrame(rows[name], columns=["condition", *_COLUMNS[name], *GROUP]) for name in rows},
        tallies,
    )


def _summarize(condition: str, people: pd.DataFrame, tally: Tally) -> dict[str, list[dict[str, Any]]]:
    deck, m = CONDITIONS[condition].deck, len(people)
    total = np.sum(people["classes"].tolist(), axis=0)
    vote = np.sign(total)
    scores = accuracies(vote, deck)
    credits = [models.split(TIED) for models in people["model"]]
    shares = {model: sum(1 / len(tie) for tie in credits if model in tie) / m for model in (*MODELS, OTHER)}
    followers, leaps = tally.graph_people, people["leaps"].dropna().astype(float)
    graph_low, graph_high = map(float, exact_interval(followers, m))
    leaps_low, leaps_high = t_interval(leaps)
    summary = {
        "vote_model": tally.vote_model,
        "vote_accuracy": max(scores.values()),
        "graph_people": followers,
        "graph_share": followers / m,
        "graph_ci_low": graph_low,
        "graph_ci_high": graph_high,
        "leaps": leaps.mean(),
        "leaps_ci_low": leaps_low,
        "leaps_ci_high": leaps_high,
        "moves": people["moves"].dropna().astype(float).mean(),
        "seconds_median": people["seconds"].median(),
        "vertical_people": tally.vertical_people,
        "horizontal_people": tally.horizontal_people,
        "single_people": tally.single_people,
    }
    cards = zip(deck.ids, deck.points, deck.labels, (1 + total / m) / 2, vote, strict=True)
    return {
        "conditions": [summary],
        "vote_accuracy": [scores | {"tied_cards": int((vote == 0).sum())}],
        "shares": [shares | {"tied_people": int(people["tied"].sum())}],
        "published_shares": [
            {
                "kind": kind,
                "share": sum(shares[model] for model in KINDS.get(kind, [kind])),
                "published": share,
            }
            for kind, share in SHARES.items()
            if CONDITIONS[condition].labels == 2 and CONDITIONS[condition].arrangement != "permuted"
        ],
        "votes": [
            {
                "item": card,
                "x1": x1,
                "x2": x2,
                "label": _LETTERS[label],
                "share_a": share,
                "vote": _LETTERS[side],
            }
            for card, (x1, x2), label, share, side in cards
        ],
    }
