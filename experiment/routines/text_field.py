"""A box that takes a typed answer, exactly as the keyboard's layout gives it."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

from experiment.display.events import ERASE, SUBMIT, Typed
from experiment.display.scene import MUTED, Box, Panel, Scene, Text
from experiment.routines.stage import Stage

NUMBER_FIELD, TEXT_FIELD = "number field", "text field"
"""The roles of the field's frame."""

_MOST_DIGITS = 6
_REFUSED = "#b3261e"
# A double press of Enter must not leave the next question unanswered.
_IGNORED_SECONDS = 0.5


@dataclass
class TextField:
    """A box to type in. `text` holds what has been typed so far, also when the session is stopped."""

    box: Box
    size: int
    digits: bool = False
    point: bool = False
    """With `digits`: take a decimal point, which a comma types too."""
    lines: bool = False
    accepts: Callable[[str], bool] = lambda text: True
    text: str = ""
    hint: Text | None = None
    """What may be typed. It stands out once an answer has been refused."""

    def take(self, stage: Stage, name: str, around: Scene) -> float:
        """Show the screen until an acceptable answer is submitted; return when that was."""
        stage.show(name, around + self._scene())
        events = (event for event in stage.events() if isinstance(event, Typed))
        while (event := next(events)).text != SUBMIT or not self._ready(event.time - stage.onset):
            if self.hint and event.text == SUBMIT and self.text:
                self.hint = replace(self.hint, color=_REFUSED, bold=True)
            self._edit(event.text)
            stage.redraw(around + self._scene())
        return event.time

    def _ready(self, seconds: float) -> bool:
        return self.accepts(self.text) and (bool(self.text) or seconds >= _IGNORED_SECONDS)

    def _edit(self, typed: str) -> None:
        for char in typed:
            if char == ERASE:
                self.text = self.text[:-1]
            elif self.digits:
                if char.isdecimal() and len(self.text) < _MOST_DIGITS:
                    self.text += str(unicodedata.decimal(char))
                elif self.point and char in ".," and "." not in self.text:
                    self.text += "."
            elif char != SUBMIT and (self.lines or char != "\n"):
                self.text += char

    def _scene(self) -> Scene:
        inner, shown = self.box.inset(self.size // 3), self.text + "|"
        if self.lines:
            typed = Text(inner, shown, self.size, "start", "top", scroll=True)
        else:
            typed = Text(inner, shown, self.size, scroll=True)
        role = NUMBER_FIELD if self.digits else TEXT_FIELD
        return (Panel(self.box, outline=MUTED, thickness=2, role=role), typed, *filter(None, [self.hint]))
