"""Asks the assistant to press a key, to learn what the keyboard backend calls it."""

from experiment.display.events import Key
from experiment.display.scene import Text
from experiment.routines.stage import Stage

TIMEOUT_SECONDS = 8


def key_test(stage: Stage, role: str) -> str | None:
    """The name of the key that arrived when the key for `role` was asked for; None if none did."""
    prompt = stage.say(f"Keyboard check: press {{key_{role}}}")
    stage.show(f"key {role}", (Text(stage.layout.column, prompt, stage.layout.type(32)),))
    return next((event.name for event in stage.events(TIMEOUT_SECONDS) if isinstance(event, Key)), None)
