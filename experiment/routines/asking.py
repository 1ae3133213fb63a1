"""The screens whose answers go into the JSON: the interview, and a lab's participant fields."""

import math
import re
from collections.abc import Callable
from functools import partial

from experiment.display.base import Stopped
from experiment.display.events import SUBMIT
from experiment.display.scene import INK, LINE, MUTED, Box, Panel, Scene, Text
from experiment.routines.layout import Layout
from experiment.routines.questions import BETWEEN_CHOICES, Question
from experiment.routines.stage import Stage
from experiment.routines.text_field import TextField

QUESTION, SPAN = "question", "span"
"""The roles of a field's question, and of the limits that stand under a number's box."""

_CHOSEN, _BUTTON, _REFUSED = "#dbe9ff", "#f2f2f2", "#b3261e"
_IN_A_COLUMN = 8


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


def ask_field(stage: Stage, name: str, field: Question) -> str:
    """Ask for a participant field on screen, and return the answer as it is stored."""
    layout, texts = stage.layout, stage.texts
    options = _option_boxes(layout, field)
    digits = field.number or bool(options)
    width = 700 if not digits else 320 if field.several else 200
    box = layout.column.rows(0.76, 0.87).centered(layout.px(width), layout.px(60))
    ok = box._replace(x=box.x + box.w + layout.px(12), w=layout.px(96))
    foot = texts.submit_several if field.several else texts.submit_choice if options else texts.submit
    around: Scene = (
        Text(
            layout.column.rows(0.02, _top_of(field)),
            stage.say(field.question),
            layout.type(25),
            role=QUESTION,
        ),
        Panel(ok, _BUTTON),
        Text(ok, stage.say(texts.ok), layout.type(22)),
        layout.footnote(stage.say(foot)),
    )
    if field.scale:
        around += scale_ends(layout.column.rows(0.46, 0.72), field, layout.type(22))
    if field.span and not field.scale:
        around += (Text(layout.column.rows(0.87, 0.93), field.span, layout.type(22), color=MUTED, role=SPAN),)
    buttons: dict[Box, Callable[[str], str]] = {
        each: partial(_clicked, field, number) for number, each in enumerate(options, 1)
    }
    typed = TextField(
        box,
        layout.type(27),
        digits,
        point=not options,
        accepts=lambda text: (answer := _stored(field, text)) is not None and field.allows(answer),
        several=field.several,
        beside=partial(_changing, stage, field, options),
        buttons=buttons | {ok: lambda text: SUBMIT},
    )
    stage.display.show_pointer(True)
    typed.take(stage, f"field {name}", around)
    stage.display.show_pointer(False)
    return _stored(field, typed.text) or ""


def what_to_type(field: Question, answer: str) -> str:
    """What a participant types to give this answer."""
    if not field.choices:
        return answer
    return ",".join(
        str(field.choices.index(each) + 1)
        for each in (answer.split(BETWEEN_CHOICES) if field.several else [answer])
    )


def scale_boxes(place: Box, field: Question, size: int) -> list[Box]:
    """A row of boxes, one for each point of the scale."""
    pitch = min(place.w // field.scale, 5 * size)
    row = place.centered(pitch * field.scale, place.h)
    return [
        Box(row.x + pitch * k, row.y, pitch, 2 * size).centered(2 * size, 2 * size)
        for k in range(field.scale)
    ]


def scale_ends(place: Box, field: Question, size: int) -> Scene:
    """The words for a scale's two ends, beneath its boxes."""
    boxes = scale_boxes(place, field, size)
    width = min(boxes[-1].x - boxes[0].x, 2 * (boxes[0].center[0] - place.x) + 2 * size, 12 * size)
    scene: Scene = ()
    for box, end in zip((boxes[0], boxes[-1]), field.ends, strict=False):
        below = Box(box.center[0] - width // 2, box.y + box.h + size // 3, width, place.h - box.h - size // 3)
        scene += (Text(below, end, size, valign="top"),)
    return scene


def rating_scale(place: Box, field: Question, size: int) -> Scene:
    """A scale as it is printed."""
    boxes = enumerate(scale_boxes(place, field, size), 1)
    return (
        *(part for k, box in boxes for part in (Panel(box), Text(box, str(k), size))),
        *scale_ends(place, field, size),
    )


def _top_of(field: Question) -> float:
    """Where the question ends, as a share of the column's height."""
    if field.choices:
        return max(0.2, 0.72 - 0.085 * min(len(field.choices), _IN_A_COLUMN))
    return 0.44 if field.scale else 0.72


def _option_boxes(layout: Layout, field: Question) -> list[Box]:
    if field.scale:
        return scale_boxes(layout.column.rows(0.46, 0.72), field, layout.type(22))
    if not field.choices:
        return []
    area, columns = (
        layout.column.rows(_top_of(field), 0.74),
        min(math.ceil(len(field.choices) / _IN_A_COLUMN), 3),
    )
    rows = math.ceil(len(field.choices) / columns)
    places = (divmod(index, rows) for index in range(len(field.choices)))
    return [
        area.columns(column / columns, (column + 1) / columns)
        .rows(row / rows, (row + 1) / rows)
        .inset(layout.px(3))
        for column, row in places
    ]


def _numbers(text: str) -> list[int]:
    return sorted({int(number) for number in re.findall("[0-9]{1,6}", text)})


def _stored(field: Question, text: str) -> str | None:
    """The answer that this text stands for; None if it has a number that is no choice."""
    if not field.choices:
        return text
    if not all(1 <= number <= len(field.choices) for number in _numbers(text)):
        return None
    return BETWEEN_CHOICES.join(field.choices[number - 1] for number in _numbers(text))


def _clicked(field: Question, number: int, text: str) -> str:
    """The text after a click on this option. A second click takes it back."""
    chosen = set(_numbers(text))
    chosen = chosen ^ {number} if field.several or chosen == {number} else {number}
    return ", ".join(map(str, sorted(chosen)))


def _changing(stage: Stage, field: Question, options: list[Box], text: str, was_refused: bool) -> Scene:
    """The options, with the chosen ones marked, and the message after a wrong entry."""
    layout, chosen = stage.layout, _numbers(text)
    scene: Scene = ()
    for number, box in enumerate(options, 1):
        scene += (Panel(box, _CHOSEN, INK, 3) if number in chosen else Panel(box, None, LINE),)
        if field.scale:
            scene += (Text(box, str(number), layout.type(22)),)
        else:
            inner = box._replace(x=box.x + layout.px(14), w=box.w - layout.px(20))
            scene += (Text(inner, f"{number}   {field.choices[number - 1]}", layout.type(23), "start"),)
    if was_refused:
        message = stage.texts.answer_refused if text.strip() else stage.texts.answer_needed
        scene += (
            Text(layout.column.rows(0.93, 1), stage.say(message), layout.type(20), color=_REFUSED, bold=True),
        )
    return scene
