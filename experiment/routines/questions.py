"""Typed questions whose answers go into the JSON: the interview, and a lab's participant fields."""

import math
from typing import Annotated, Literal

from pydantic import Field, model_validator

from experiment.display.base import Stopped
from experiment.display.scene import MUTED, Box, Panel, Scene, Text
from experiment.routines.stage import Stage
from experiment.routines.text_field import TextField
from experiment.routines.wording import Section
from plumbing.errors import UserError, suggest

SPAN = "span"
"""The role of the limits that stand under a number's field."""


class Question(Section):
    """A participant field: one table under [fields]."""

    question: str = Field(min_length=1, description="What the participant is asked.")
    choices: tuple[Annotated[str, Field(min_length=1)], ...] = Field(
        default=(), description="If given, one of these must be chosen."
    )
    number: bool = Field(default=False, description="Take only a number, of up to six digits.")
    minimum: float | None = Field(
        default=None, ge=0, le=999_999, description="The smallest number that is taken."
    )
    maximum: float | None = Field(
        default=None, ge=0, le=999_999, description="The largest number that is taken."
    )
    scale: int = Field(default=0, ge=0, le=11, description="A rating scale from 1 to this number.")
    ends: tuple[str, ...] = Field(
        default=(), description="The words under a scale's lowest and highest point."
    )
    when: Literal["before", "after", "assistant"] = Field(
        default="before",
        description='"before" or "after" the task; or "assistant", who fills it in, and the participant never sees it.',
    )
    label: str = Field(default="", description='Its name in reports, such as "Age".')

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "Question":
        has_limits = (self.minimum, self.maximum) != (None, None)
        if has_limits and (self.choices or not self.number):
            raise ValueError("minimum and maximum need number = true, and no choices")
        if self.limits[0] > self.limits[1]:
            raise ValueError("the minimum is above the maximum")
        if self.scale == 1 or (self.scale and (self.choices or has_limits)):
            raise ValueError("a scale has 2 to 11 points, and takes no choices, minimum or maximum")
        if self.ends and not (self.scale and len(self.ends) == 2):
            raise ValueError('ends needs a scale, and two texts, such as ["not at all", "very much"]')
        return self

    @property
    def limits(self) -> tuple[float, float]:
        """The smallest and the largest number that is taken."""
        if self.scale:
            return 1, self.scale
        return self.minimum or 0, math.inf if self.maximum is None else self.maximum

    @property
    def span(self) -> str:
        """The limits in figures, which need no translation; empty if there are none."""
        low, high = self.limits
        return f"{low:g} – {high:g}" if high < math.inf else f"≥ {low:g}" if low else ""

    def takes(self, number: str) -> bool:
        """Whether this is a number within the limits and, on a scale, a whole one."""
        is_number = (number if self.scale else number.replace(".", "", 1)).isdecimal()
        return is_number and self.limits[0] <= float(number) <= self.limits[1]

    def checked(self, name: str, given: str) -> str:
        """A value that the assistant gives for this field, as it is stored. Raises UserError if it is not allowed."""
        value = given.strip()
        if self.choices:
            if value not in self.choices:
                raise UserError(f"The field {name} cannot be {value!r}. {suggest(value, self.choices)}")
        elif self.number or self.scale:
            if not self.takes(value := value.replace(",", ".")):
                wanted = f"({self.span})" if self.span else "such as 7 or 7.5"
                raise UserError(
                    f"The field {name} needs a {'whole number' if self.scale else 'number'} {wanted}."
                )
        elif not value:
            raise UserError(f"The field {name} needs a value.")
        return value


def interview(stage: Stage, name: str, question: str) -> None:
    """Ask an open question, and keep what was typed even if the session stops."""
    layout = stage.layout
    typed = TextField(layout.column.rows(0.36, 0.92), layout.type(23), lines=True)
    around = (
        Text(layout.column.rows(0.04, 0.34), stage.say(question), layout.type(25), "start"),
        layout.footnote(stage.say(stage.texts.submit_long)),
    )
    try:
        typed.take(stage, "interview", around)
    except Stopped:
        if typed.text:
            stage.log.note_answer("interview", name, typed.text)
        raise
    stage.log.note_answer("interview", name, typed.text)


def ask_field(stage: Stage, name: str, field: Question) -> None:
    """Ask for a participant field on screen, and keep the answer."""
    layout = stage.layout
    numbered = {str(number): choice for number, choice in enumerate(field.choices, 1)}
    question = stage.say(field.question)
    if numbered:
        question += "\n" + "".join(f"\n{number}   {choice}" for number, choice in numbered.items())
    digits = field.number or bool(numbered or field.scale)

    def accepts(text: str) -> bool:
        if numbered:
            return text in numbered
        return not digits or field.takes(text) or not (text or field.scale)

    box = layout.column.rows(0.72, 0.9).centered(layout.px(200 if digits else 700), layout.px(64))
    typed = TextField(box, layout.type(27), digits, point=not (numbered or field.scale), accepts=accepts)
    place = layout.column.rows(0.04, 0.44 if field.scale else 0.72)
    around: Scene = (
        Text(place, question, layout.type(25), "start" if numbered else "center"),
        layout.footnote(
            stage.say(stage.texts.submit_choice if numbered or field.scale else stage.texts.submit)
        ),
    )
    if field.scale:
        around += rating_scale(layout.column.rows(0.46, 0.7), field, layout.type(22))
    if field.span:
        typed.hint = Text(layout.column.rows(0.89, 0.97), field.span, layout.type(22), color=MUTED, role=SPAN)
    typed.take(stage, f"field {name}", around)
    stage.log.note_answer("fields", name, numbered.get(typed.text, typed.text))


def rating_scale(place: Box, field: Question, size: int) -> Scene:
    """A row of numbered boxes, with the words for its two ends beneath."""
    pitch = min(place.w // field.scale, 5 * size)
    row = place.centered(pitch * field.scale, place.h)
    boxes = [
        Box(row.x + pitch * k, row.y, pitch, 2 * size).centered(2 * size, 2 * size)
        for k in range(field.scale)
    ]
    scene: Scene = tuple(
        part for k, box in enumerate(boxes, 1) for part in (Panel(box), Text(box, str(k), size))
    )
    width = min(boxes[-1].x - boxes[0].x, 2 * (boxes[0].center[0] - place.x) + 2 * size, 12 * size)
    for box, end in zip((boxes[0], boxes[-1]), field.ends, strict=False):
        below = Box(box.center[0] - width // 2, box.y + box.h + size // 3, width, place.h - box.h - size // 3)
        scene += (Text(below, end, size, valign="top"),)
    return scene
