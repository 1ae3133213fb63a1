"""The manifold experiment's conditions, and its part of study.toml."""

from typing import Any, ClassVar, NamedTuple

from pydantic import Field, model_validator

from experiment.paradigms.manifold.texts import ManifoldTexts
from experiment.paradigms.settings import People, Settings
from experiment.paradigms.variables import KNEW_STUDY, Factor, Measure, Variables
from plumbing.errors import suggest
from stimuli.crosshairs import decks
from stimuli.spec import DomainSpec

_DECKS = {"grid": decks.grid, "moons": decks.moons, "highlighted": decks.moons, "permuted": decks.permuted}


class Condition(NamedTuple):
    """How the cards are arranged, and how many are labelled."""

    arrangement: str
    labels: int

    @property
    def deck(self) -> decks.Deck:
        return _DECKS[self.arrangement](self.labels)

    @property
    def highlighting(self) -> bool:
        return self.arrangement in ("highlighted", "permuted")


CONDITIONS = {f"{name}/{labels}": Condition(name, labels) for labels in (2, 4) for name in _DECKS}
_CARDS = {
    "grid": "grid",
    "moons": "plain moons",
    "highlighted": "highlighted moons",
    "permuted": "permuted control",
}
CONDITION = Factor(
    "condition",
    "the condition",
    "on the {}",
    {
        name: f"{_CARDS[cards]} with {'two' if labels == 2 else 'four'} labels"
        for name, (cards, labels) in CONDITIONS.items()
    },
)
# Agreement changes by about a quarter if a person follows another model.
GRAPH_AGREEMENT = Measure("graph_agreement", "agreement with the graph model", is_share=True, step=0.25)


class ManifoldSettings(Settings):
    lapse_rate: float = Field(
        default=0.05, ge=0, le=0.5, description="For pilots only: the share of cards put into the other bin."
    )
    design: dict[str, People] = Field(
        # The paper had 139 people in its six main conditions.
        default={name: 23 for name in CONDITIONS if name != "permuted/2"},
        description="How many people each condition needs: grid, moons, highlighted (moons with highlighting) "
        "or permuted (the control), with 2 or 4 labelled cards.",
    )
    domains: dict[str, DomainSpec] = Field(default={})
    texts: ManifoldTexts = Field(default=ManifoldTexts(), description="Every text that a participant reads.")

    NO_EFFECT: ClassVar[dict[str, Any]] = {**Settings.NO_EFFECT, "lapse_rate": True}
    VARIABLES: ClassVar[Variables] = Variables((CONDITION,), (GRAPH_AGREEMENT,), KNEW_STUDY)
    OF_PILOTS: ClassVar[set[str]] = {"lapse_rate"}

    @model_validator(mode="after")
    def _fits_this_experiment(self) -> "ManifoldSettings":
        if self.domains:
            raise ValueError("this experiment draws its own cards, so remove [domains]")
        for name in self.design:
            if name not in CONDITIONS:
                raise ValueError(f"in [design], there is no condition {name!r}. {suggest(name, CONDITIONS)}")
        return self
