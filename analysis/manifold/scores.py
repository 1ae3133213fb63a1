"""Reads each session's finished sort from the log, and credits it to a model."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.manifold.agreement import TIED, accuracies, credit, leaps_of_faith
from analysis.reading.batch import BOOK_COLUMNS, Batch
from analysis.sample.series import GROUP
from experiment.paradigms.manifold.columns import RESULT
from experiment.paradigms.manifold.settings import CONDITIONS
from stimuli.crosshairs.decks import Deck

_CLASSES = {"A": 1, "B": -1, "": 0}
_RESTORE = "Restore the log as it was written."


class _Unscorable(Exception):
    pass


def score(batch: Batch) -> pd.DataFrame:
    """One row for each session that can be scored. `classes` holds its sort, in the order of the deck."""
    events = batch.events
    wanted = (events["phase"] == RESULT) | ((events["phase"] == "sort") & (events["action"] == "drop"))
    rows = dict(list(events.loc[wanted, ["session", "phase", "item", "response", "rt"]].groupby("session")))
    about = [
        "excluded",
        "exclusion_reason",
        "status",
        "session",
        *GROUP,
        "file",
        *batch.field_columns,
        *BOOK_COLUMNS,
    ]
    people = []
    for session, who in batch.sessions.to_dict("index").items():
        try:
            scores = _score(rows.get(session, events.iloc[:0]), _deck(who["condition"], who["stimulus_set"]))
        except _Unscorable as reason:
            batch.leave_out(session, str(reason))
        else:
            if scores["leaps"] is None:
                batch.problems.warning(
                    who["file"],
                    f"Its drops do not lead to its result, so its leaps of faith are not counted. {_RESTORE}",
                )
            lead = {name: who[name] for name in ("participant", "condition")}
            people.append(lead | scores | {name: who[name] for name in about})
    return pd.DataFrame(people).astype({"leaps": "Int64", "moves": "Int64"} if people else {})


def _deck(condition: str, stimulus_set: str) -> Deck:
    if condition not in CONDITIONS:
        raise _Unscorable(f"there is no condition {condition!r}. {_RESTORE}")
    if (deck := CONDITIONS[condition].deck).stimulus_set != stimulus_set:
        raise _Unscorable(
            f"the cards were {stimulus_set}, and this release knows {condition} as {deck.stimulus_set}. "
            "Analyze the log with the release that ran it."
        )
    return deck


def _score(rows: pd.DataFrame, deck: Deck) -> dict[str, Any]:
    cards = {card: row for row, card in enumerate(deck.ids)}
    results: list[tuple[int, int]] = []
    drops: list[tuple[int, int]] = []
    for phase, card, response in zip(
        *(rows[name].tolist() for name in ("phase", "item", "response")), strict=True
    ):
        if card not in cards or response not in _CLASSES:
            raise _Unscorable(f"a row has the card {card!r} with the response {response!r}. {_RESTORE}")
        (results if phase == RESULT else drops).append((cards[card], _CLASSES[response]))
    if not results:
        raise _Unscorable("the sort was not finished.")
    unlabelled = np.flatnonzero(deck.labels == 0).tolist()
    answers = sorted(result for result in results if result[1])
    if [card for card, _ in answers] != unlabelled:
        raise _Unscorable(f"the result does not have one answer for each of the {len(unlabelled)} cards.")
    classes = deck.labels.copy()
    classes[unlabelled] = [given for _, given in answers]
    scores = accuracies(classes, deck)
    # A log whose drops do not lead to its result has lost rows, and would give a wrong count.
    leaps, moves = leaps_of_faith(drops, deck) if sorted(dict(drops).items()) == answers else (None, None)
    return {
        "model": TIED.join(models := credit(scores)),
        "accuracy": max(scores.values()),
        "tied": len(models) > 1,
        **scores,
        "leaps": leaps,
        "moves": moves,
        "seconds": rows["rt"].iloc[-1],
        "classes": classes,
    }
