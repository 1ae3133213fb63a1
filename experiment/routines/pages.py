"""Pages of text that one key answers: instructions, yes or no, consent, the debrief."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from experiment.display.scene import MUTED, Box, Text
from experiment.display.typesetter import LEADING, Typesetter
from experiment.routines.stage import Stage

GO_ON, YES_OR_NO, CONSENT = "go on", "yes or no", "consent"
"""The roles of a page's footnote, which says how to answer."""

# A habit of pressing, left from the screen before, must not turn a page that nobody has read.
_IGNORED_SECONDS = 0.3
_BACK = "left"


def _show_page(stage: Stage, name: str, text: str, foot: str, role: str) -> None:
    layout = stage.layout
    body = Text(layout.column, text, layout.type(25), "start" if len(text) > 120 else "center")
    stage.show(name, (body, layout.footnote(stage.say(foot), role)))


def _says_yes(stage: Stage) -> bool:
    return stage.press(stage.keys.a, stage.keys.b, not_before=_IGNORED_SECONDS).name == stage.keys.a


def page(
    stage: Stage, name: str, text: str, foot: str | None = None, meanwhile: Callable[[], None] | None = None
) -> None:
    """Show a text until the go-on key is pressed. `meanwhile` is slow work to do while it is being read."""
    _show_page(stage, name, text, foot or stage.texts.go_on, GO_ON)
    if meanwhile:
        meanwhile()
    stage.press(stage.keys.go_on, not_before=_IGNORED_SECONDS)


def yes_or_no(stage: Stage, name: str, question: str) -> None:
    """Ask a question, and keep the answer among the interview's."""
    _show_page(stage, name, stage.say(question), stage.texts.yes_no, YES_OR_NO)
    stage.log.note_answer("interview", name, "yes" if _says_yes(stage) else "no")


def long_text(stage: Stage, name: str, text: str, foot: str, role: str = GO_ON) -> str:
    """Show a text of any length, over pages if it needs them; return the key that left the last one.

    `foot` and `role` are the last page's. The left arrow goes back, unless it is a response key.
    """
    layout, keys, typesetter = stage.layout, stage.keys, stage.display.typesetter
    last_keys = (keys.go_on,) if role == GO_ON else (keys.a, keys.b)
    if typesetter.fits_unshrunk(Text(layout.column, text, layout.type(20))):
        _show_page(stage, name, text, foot, role)
        return stage.press(*last_keys, not_before=_IGNORED_SECONDS).name
    box, size = layout.column.rows(0.08, 1), layout.type(23)
    pages, number = _paginated(text, box, size, typesetter), 1
    while True:
        is_last = number == len(pages)
        back = [_BACK] if number > 1 and _BACK not in (keys.a, keys.b, keys.go_on) else []
        head = stage.say(stage.texts.page_of, page=number, pages=len(pages))
        if back:
            head += f"      {stage.say(stage.texts.go_back)}"
        scene = (
            Text(layout.column.rows(0, 0.07), head, layout.type(18), color=MUTED),
            Text(box, pages[number - 1], size, "start", "top"),
            layout.footnote(stage.say(foot if is_last else stage.texts.go_on), role if is_last else GO_ON),
        )
        stage.show(name if is_last else f"{name} {number}", scene)
        key = stage.press(*(last_keys if is_last else (keys.go_on,)), *back, not_before=_IGNORED_SECONDS).name
        if is_last and key not in back:
            return key
        number += -1 if key in back else 1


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


def consent(stage: Stage, notice: str, text: str) -> bool:
    """Show the content notice and the consent text, where there are any; return whether to go on."""
    if notice:
        long_text(stage, "notice", stage.say(notice), stage.texts.go_on)
    if not text:
        return True
    agreed = long_text(stage, "consent", stage.say(text), stage.texts.consent_keys, CONSENT) == stage.keys.a
    stage.log.note(consent="agreed" if agreed else "declined")
    return agreed
