"""Draws all that chance decides for one participant of the active-learning experiment."""

from dataclasses import dataclass

import numpy as np

from experiment.paradigms.active.settings import RANDOM, ActiveSettings

THRESHOLDS = (1 / 16, 15 / 16)
_PRACTICE_EGGS = 3


@dataclass(frozen=True)
class Block:
    """One planet: its noise, its threshold, and what chance decides for each egg."""

    number: int
    """0 is the practice."""
    noise: float
    threshold: float
    guess_every: int
    flips: tuple[bool, ...]
    """For each egg in turn, whether its outcome is reversed, whichever egg it turns out to be."""
    eggs: tuple[int, ...]
    """Only in the random condition: elsewhere an egg depends on those before it."""


@dataclass(frozen=True)
class SessionPlan:
    condition: str
    blocks: tuple[Block, ...]


def draw_plan(condition: str, count: int, settings: ActiveSettings, rng: np.random.Generator) -> SessionPlan:
    """One participant's plan. `count` is the number of shapes."""

    def block(number: int, noise: float, eggs: int, guess_every: int) -> Block:
        # Rounded as the log rounds it, so that the log alone gives every outcome exactly.
        threshold = round(float(rng.uniform(*THRESHOLDS)), 6)
        flips = tuple((rng.random(eggs) < noise).tolist())
        drawn = tuple(rng.integers(count, size=eggs).tolist()) if condition == RANDOM else ()
        return Block(number, noise, threshold, guess_every, flips, drawn)

    blocks = [
        block(number, noise, settings.eggs, settings.guess_every)
        for number, noise in enumerate(rng.permutation(settings.noise).tolist(), 1)
    ]
    practice = [block(0, 0.0, _PRACTICE_EGGS, _PRACTICE_EGGS)] if settings.practice else []
    return SessionPlan(condition, (*practice, *blocks))
