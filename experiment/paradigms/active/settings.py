"""The active-learning experiment's conditions, and its part of study.toml."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, field_validator, model_validator

from experiment.paradigms.active.texts import ActiveTexts
from experiment.paradigms.settings import People, Settings
from experiment.paradigms.variables import CONDITION, KNEW_STUDY, Factor, Measure, Trend, Variables
from experiment.routines.wording import fill
from plumbing.errors import suggest
from stimuli.spec import DomainSpec

RANDOM, ACTIVE, YOKED = CONDITIONS = ("random", "active", "yoked")
SHAPE = "shape"


class ActiveSettings(Settings):
    noise: tuple[Annotated[float, Field(ge=0, lt=0.5)], ...] = Field(
        default=(0.0, 0.05, 0.1, 0.2, 0.4),
        max_length=100,
        description="One block for each of these probabilities that an outcome is flipped, in random order.",
    )
    eggs: int = Field(default=45, ge=1, le=1000, description="How many eggs hatch in each block.")
    guess_every: int = Field(default=3, ge=1, description="The boundary is guessed after so many eggs.")
    tell_noise: bool = Field(
        default=True,
        description="Say before each block how often its outcomes are flipped, as the theory assumes is known.",
    )
    design: dict[str, People] = Field(
        default=dict.fromkeys(CONDITIONS, 12),
        description="How many people each condition needs. Eggs are drawn by chance in random, shaped by the "
        "participant in active, and picked by probabilistic bisection in yoked.",
    )
    domains: dict[str, DomainSpec] = Field(
        default={SHAPE: DomainSpec(source="shapes")},
        description="The eggs are the built-in shapes. Leave it.",
    )
    texts: ActiveTexts = Field(default=ActiveTexts(), description="Every text that a participant reads.")

    VARIABLES: ClassVar[Variables] = Variables(
        (
            CONDITION,
            Factor(
                "noise",
                "the noise",
                "at {}",
                other_levels="noise {}",
                trend=Trend("rise of .1 in the noise", 0.1),
            ),
        ),
        (Measure("log_error", "log error"),),
        KNEW_STUDY,
    )

    def cells(self, condition: str) -> list[dict[str, Any]]:
        return [{"condition": condition, "noise": noise} for noise in self.noise]

    def noise_sentence(self, noise: float) -> str:
        """What tells a participant a block's noise."""
        template = self.texts.exceptions if noise else self.texts.no_exceptions
        return fill(template, self.placeholders() | {"percent": f"{100 * noise:g}"})

    @field_validator("noise")
    @classmethod
    def _levels_differ(cls, noise: tuple[float, ...]) -> tuple[float, ...]:
        # The log keeps six decimals.
        if not noise or len({round(level, 6) for level in noise}) < len(noise):
            raise ValueError("give one or more different levels, such as [0, 0.1, 0.4]")
        return noise

    @field_validator("design")
    @classmethod
    def _conditions_exist(cls, design: dict[str, int]) -> dict[str, int]:
        for name in design:
            if name not in CONDITIONS:
                raise ValueError(f"there is no condition {name!r}. {suggest(name, CONDITIONS)}")
        return design

    @field_validator("domains")
    @classmethod
    def _eggs_are_shapes(cls, domains: dict[str, DomainSpec]) -> dict[str, DomainSpec]:
        if {name: spec.source for name, spec in domains.items()} != {SHAPE: "shapes"}:
            raise ValueError('an egg must morph, so keep only [domains.shape], with source = "shapes"')
        return domains

    @model_validator(mode="after")
    def _can_be_run(self) -> "ActiveSettings":
        if self.eggs % self.guess_every:
            raise ValueError(
                f"eggs ({self.eggs}) must be a multiple of guess_every ({self.guess_every}), so that each "
                "block ends with a guess"
            )
        if self.keys.go_on in ("left", "right", "up", "down"):
            raise ValueError("the arrow keys shape the egg, so keys.go_on must be another key, such as space")
        return self
