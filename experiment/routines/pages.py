"""Pages of text that one key answers: instructions, yes or no, consent, the debrief."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from experiment.display.scene import MUTED, Box, Panel, Scene, Text
from experiment.display.typesetter import LEADING, Typesetter
from experiment.log.columns import DATA_USE
from experiment.log.data_use import NO, UNCONFIRMED, YES
from experiment.routines.markup import pages_of
from experiment.routines.stage import Stage

GO_ON, YES_OR_NO, CONSENT, CONFIRM = "go on", "yes or no", "consent", "confirm"
"""The roles of a page's footnote, which says how to answer."""

# A habit of pressing, left from the screen before, must not turn a page that nobody has read.
_IGNORED_SECONDS = 0.3
_BACK = "left"
_BUTTON = "#f2f2f2"
_BETWEEN_ANSWERS = re.compile(r"\s{2,}|\n|\s[/|]\s|[,;]\s")


class Foot(NamedTuple):
    """The foot of a page, and the keys that leave it, each with its button if it has one."""

    scene: Scene
    buttons: dict[str, Box | None]


def _foot(stage: Stage, template: str, role: str) -> Foot:
    """A foot that offers two answers, each with its key, becomes two buttons."""
    layout, keys = stage.layout, stage.keys
    if role == GO_ON:
        return Foot((layout.footnote(stage.say(template), role),), {keys.go_on: None})
    answers = {"{key_stop}": keys.stop.lower(), "{key_go_on}": keys.go_on}
    if role != CONFIRM:
        template = template.replace("{key_a}", "{key_yes}").replace("{key_b}", "{key_no}")
        answers = {"{key_yes}": keys.for_yes, "{key_no}": keys.for_no}
    captions = (
        _BETWEEN_ANSWERS.split(template.strip())
        if "  " not in template
        else re.split(r"\s{2,}", template.strip())
    )
    named = [[key for name, key in answers.items() if name in caption] for caption in captions]
    if sorted(named) != sorted([key] for key in answers.values()):
        return Foot((layout.footnote(stage.say(template), role),), dict.fromkeys(answers.values()))
    row = layout.foot.centered(layout.px(960), layout.foot.h)
    boxes = (row.columns(0, 0.49), row.columns(0.51, 1))
    scene: Scene = ()
    for box, caption in zip(boxes, captions, strict=True):
        scene += (Panel(box, _BUTTON), Text(box, stage.say(caption), layout.type(20), role=role))
    return Foot(scene, {key: box for (key,), box in zip(named, boxes, strict=True)})


def _one_page(
    stage: Stage, name: str, text: str, foot: str, role: str, meanwhile: Callable[[], None] | None = None
) -> str:
    layout, below = stage.layout, _foot(stage, foot, role)
    stage.show(
        name,
        (Text(layout.column, text, layout.type(25), "start" if len(text) > 120 else "center"), *below.scene),
    )
    if meanwhile:
        meanwhile()
    # Escape and then the stop key is how a session is stopped, and must never confirm anything.
    return stage.choose(below.buttons | ({"escape": None} if role == CONFIRM else {}), _IGNORED_SECONDS)


def page(
    stage: Stage, name: str, text: str, foot: str | None = None, meanwhile: Callable[[], None] | None = None
) -> None:
    """Show a text until the go-on key is pressed. `meanwhile` is slow work to do while it is being read."""
    _one_page(stage, name, text, foot or stage.texts.go_on, GO_ON, meanwhile)


def yes_or_no(stage: Stage, name: str, question: str) -> None:
    """Ask a question, and keep the answer among the interview's."""
    key = _one_page(stage, name, stage.say(question), stage.texts.yes_no, YES_OR_NO)
    stage.log.note_answer("interview", name, "yes" if key == stage.keys.for_yes else "no")


def long_text(stage: Stage, name: str, text: str, foot: str, role: str = GO_ON, markup: bool = False) -> str:
    """Show a text of any length, over pages if it needs them; return the key that left the last one.

    `foot` and `role` are the last page's. The left arrow goes back, unless it is a response key.
    """
    layout, keys, typesetter = stage.layout, stage.keys, stage.display.typesetter
    if not markup and typesetter.fits_unshrunk(Text(layout.column, text, layout.type(20))):
        return _one_page(stage, name, text, foot, role)
    box, size = layout.column.rows(0.08, 1), layout.type(23)
    if markup:
        pages = pages_of(text, box, size, typesetter)
    else:
        pages = [(Text(box, each, size, "start", "top"),) for each in _paginated(text, box, size, typesetter)]
    number = 1
    while True:
        is_last = number == len(pages)
        can_go_back = number > 1 and _BACK not in (keys.a, keys.b, keys.go_on, keys.for_yes, keys.for_no)
        head = stage.say(stage.texts.page_of, page=number, pages=len(pages)) if len(pages) > 1 else ""
        if can_go_back:
            head += f"      {stage.say(stage.texts.go_back)}"
        below = _foot(stage, foot, role) if is_last else _foot(stage, stage.texts.go_on, GO_ON)
        above = Text(layout.column.rows(0, 0.07), head, layout.type(18), color=MUTED)
        stage.show(name if is_last else f"{name} {number}", (above, *pages[number - 1], *below.scene))
        key = stage.choose(below.buttons | ({_BACK: None} if can_go_back else {}), _IGNORED_SECONDS)
        if can_go_back and key == _BACK:
            number -= 1
        elif is_last:
            return key
        else:
            number += 1


def consent(stage: Stage, notice: str, text: str, markup: bool = False) -> bool:
    """Show the content notice and the consent text, where there are any; return whether to go on."""
    if notice:
        long_text(stage, "notice", stage.say(notice), stage.texts.go_on, markup=markup)
    if not text:
        return True
    agreed = (
        long_text(stage, "consent", stage.say(text), stage.texts.consent_keys, CONSENT, markup)
        == stage.keys.for_yes
    )
    stage.log.note(consent="agreed" if agreed else "declined")
    return agreed


def ask_about_data(stage: Stage, question: str) -> None:
    """Ask whether the data may still be used, and note the answer. A no erases a session, so it must be confirmed."""
    texts, answer = stage.texts, YES
    while long_text(stage, "data use", stage.say(question), texts.yes_no, CONSENT) != stage.keys.for_yes:
        stage.log.note(**{DATA_USE: UNCONFIRMED})
        key = _one_page(stage, "confirm", stage.say(texts.confirm_erase), texts.confirm_keys, CONFIRM)
        if key == stage.keys.stop.lower():
            answer = NO
            break
    stage.log.note(**{DATA_USE: answer})
    page(stage, "thanks", stage.say(texts.data_erased if answer == NO else texts.data_kept), texts.finish)


@lru_cache(maxsize=8)
def _paginated(text: str, box: Box, size: int, typesetter: Typesetter) -> list[str]:
    """The text's pages. They break between paragraphs, unless one is longer than a page."""
    room = int(box.h / (size * LEADING))

    def pieces() -> Iterator[tuple[str, int]]:
        for paragraph in text.split("\n\n"):
            lines = typesetter.lines(Text(box, paragraph, size), size)
            for start in range(0, len(lines), room):
                yield "\n".join(part := lines[start : start + room]), len(part)

    pages: list[str] = []
    used = room
    for piece, height in pieces():
        if used + 1 + height <= room:
            pages[-1], used = f"{pages[-1]}\n\n{piece}", used + 1 + height
        elif piece.strip():
            pages, used = [*pages, piece], height
    return pages
