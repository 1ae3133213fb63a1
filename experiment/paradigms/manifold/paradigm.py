"""Sort 82 crosshair cards from two or four labelled ones (Gibson, Zhu, Rogers, Kalish & Harrison, 2010)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from experiment.display.events import Responder
from experiment.display.typesetter import Typesetter
from experiment.learners.manifold import MODELS
from experiment.log.columns import Value
from experiment.paradigms.base import Paradigm
from experiment.paradigms.manifold.bins import SIDES, Bins
from experiment.paradigms.manifold.columns import COLUMNS, RESULT
from experiment.paradigms.manifold.participant import RELUCTANT, Sorter
from experiment.paradigms.manifold.settings import CONDITIONS, ManifoldSettings
from experiment.paradigms.manifold.sorting import BinCaptions, Deal, Sorting
from experiment.routines.asking import interview
from experiment.routines.layout import Layout
from experiment.routines.pages import page, yes_or_no
from experiment.routines.stage import Stage
from stimuli.crosshairs.decks import MOON_CARDS, Deck, stars
from stimuli.crosshairs.listing import as_domain
from stimuli.domain import Domain


@dataclass(frozen=True)
class SessionPlan:
    """One participant's sides and orders of cards."""

    condition: str
    a_side: int
    """Drawn for each person: with the left-hand line always in the left bin, one model would be favoured."""
    practice: tuple[str, ...]
    order: tuple[str, ...]


def _shuffled(deck: Deck, rng: np.random.Generator) -> tuple[str, ...]:
    return tuple(deck.ids[row] for row in rng.permutation(len(deck.ids)))


def _bins(layout: Layout) -> Bins:
    return Bins.fitting(2 * MOON_CARDS, layout)


class Manifold(Paradigm[ManifoldSettings, SessionPlan]):
    """The manifold experiment."""

    settings_type = ManifoldSettings
    columns = COLUMNS
    learners = (RELUCTANT, *MODELS)
    answer_phase = "sort"

    def distinct_conditions(self) -> list[str]:
        return self.settings.conditions[:1]

    def catalogue(self, scratch: Path) -> Iterable[Domain]:
        for name in self.settings.conditions:
            yield as_domain(name.replace("/", "-"), CONDITIONS[name].deck, self.stimuli(name)[1], scratch)

    def draw(self, condition: str, rng: np.random.Generator, turn: int = 0) -> SessionPlan:
        a_side, order = int(rng.choice((-1, 1))), _shuffled(CONDITIONS[condition].deck, rng)
        return SessionPlan(
            condition, a_side, _shuffled(stars(), rng) if self.settings.practice else (), order
        )

    def welcome(self, stage: Stage) -> None:
        page(stage, "welcome", self._say(stage)(self.settings.texts.welcome))

    def run(self, stage: Stage, plan: SessionPlan) -> None:
        texts, condition, bins = self.settings.texts, CONDITIONS[plan.condition], _bins(stage.layout)
        say = self._say(stage)
        names = {-1: texts.left_bin, 0: texts.middle_bin, 1: texts.right_bin}
        captions = BinCaptions(names, say(texts.hint), texts.button)

        page(stage, "highlighting", say(texts.highlighting))
        if plan.practice:
            page(stage, "before practice", say(texts.practice))
            Sorting(stage, "practice", Deal(stars(), plan.practice, plan.a_side, True), bins, captions).run()
        page(stage, "before sort", say(texts.sort))
        deal = Deal(condition.deck, plan.order, plan.a_side, condition.highlighting)
        Sorting(stage, "sort", deal, bins, captions).run(RESULT)
        if not self.settings.closing_questions:
            return
        interview(stage, "rule", say(texts.interview))
        yes_or_no(stage, "knew_study", texts.knew_study)

    def simulate(self, learner: str, condition: str, rng: np.random.Generator) -> Responder:
        return Sorter(
            rng, self.settings.keys, learner, self.settings.lapse_rate, CONDITIONS[condition].deck.epsilon
        )

    @staticmethod
    def complete(rows: Sequence[Mapping[str, str]]) -> bool:
        return str(sum(row["phase"] == RESULT for row in rows)) == rows[0]["cards"]

    def stimuli(self, condition: str) -> tuple[str, str]:
        note = "Crosshair cards after Gibson et al. (2010); the unlabelled points are reconstructed."
        return CONDITIONS[condition].deck.stimulus_set, note

    def item_sizes(self, layout: Layout, typesetter: Typesetter) -> dict[str, int]:
        return {"card": _bins(layout).card_px}

    def constants(self, plan: SessionPlan) -> dict[str, Value]:
        return dict(CONDITIONS[plan.condition]._asdict())

    def opening(self, plan: SessionPlan, layout: Layout, typesetter: Typesetter) -> dict[str, Value]:
        return {"a_bin": SIDES[plan.a_side], "cards": len(plan.order), "item_px": _bins(layout).card_px}

    def _say(self, stage: Stage) -> Callable[[str], str]:
        """`stage.say`, with the names of the bins and the button filled in too."""
        texts = self.settings.texts
        return partial(stage.say, left=texts.left_bin, right=texts.right_bin, button=texts.button)
