"""A page for the assistant: boxes to fill in, the station's checks, messages, and a row of buttons."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from experiment.assistant.listing import Listing
from experiment.display.base import Display
from experiment.display.events import ERASE, SUBMIT, Event, Key, Mouse, Typed
from experiment.display.scene import ALERT, INK, LINE, MUTED, PAPER, Box, Panel, Scene, Text
from experiment.routines.layout import Layout
from experiment.session.checks import CheckResult
from experiment.session.messages import Message

ENTER, ESCAPE = "return", "escape"

_KEY_CAPTIONS = {ENTER: "Enter", ESCAPE: "Esc"}
_COLOURS = {"ok": "#1b6e35", "warning": "#8a5a00", "FAILED": "#c0281e"}
_OFFERED = "#dbe9ff"
_ROWS = 4
"""So many boxes show at once. More scroll."""
_LONGEST = 200
# A double press must not pass through two pages.
_IGNORED_SECONDS = 0.3


@dataclass
class Blank:
    """A box to fill in. An `offered` text gives way to the first thing that is typed."""

    label: str
    text: str = ""
    choices: Sequence[str] = ()
    offered: bool = False
    optional: bool = False
    _after_cursor: int = 0

    @property
    def with_cursor(self) -> str:
        return "|".join(self._parts())

    def type(self, typed: str) -> None:
        """Add or erase text. Where there are choices, a letter picks the next one that starts with it."""
        if self.choices and typed == ERASE and self.optional:
            self.text = ""
        elif self.choices:
            start = self.choices.index(self.text) + 1 if self.text in self.choices else 0
            turn = (*self.choices[start:], *self.choices[:start])
            self.text = next(
                (each for each in turn if each.casefold().startswith(typed.casefold())), self.text
            )
        elif typed == ERASE:
            before, after = self._parts()
            self.text = before[:-1] + after
        elif typed.isprintable():
            before, after = ("", "") if self.offered else self._parts()
            self.text = (before + typed + after)[:_LONGEST]
        self.offered = False

    def step(self, by: int) -> None:
        """Take the next choice, or the one before; or move the cursor."""
        if self.choices:
            place = self.choices.index(self.text) + by if self.text in self.choices else min(by, 0)
            self.text = self.choices[place % len(self.choices)]
        else:
            self._after_cursor, self.offered = min(max(self._after_cursor - by, 0), len(self.text)), False

    def _parts(self) -> tuple[str, str]:
        cursor = max(len(self.text) - self._after_cursor, 0)
        return self.text[:cursor], self.text[cursor:]


@dataclass
class Page:
    """One page. `buttons` gives each one's caption by the name of its key."""

    title: str
    buttons: Mapping[str, str]
    lead: str = ""
    blanks: Sequence[Blank] = ()
    checks: Sequence[CheckResult] = ()
    messages: Sequence[Message] = ()
    hint: str = ""
    refusal: str = ""
    """Why the last button did nothing."""
    focus: int = 0
    listing: Listing | None = None
    _targets: dict[str | int, Box] = field(default_factory=dict)
    """Where each button and each blank was last drawn."""

    def ask(self, display: Display, shown: Callable[[], None]) -> str:
        """Show the page until a button is pressed, and return the name of that button's key."""
        layout = Layout.within(display.size)
        onset = display.show(self.scene(layout))
        shown()
        while True:
            event = display.next_event()
            if (
                event
                and (pressed := self._act(event)) in self.buttons
                and event.time >= onset + _IGNORED_SECONDS
            ):
                return pressed
            display.redraw(self.scene(layout))

    def scene(self, layout: Layout) -> Scene:
        whole = layout.area.centered(layout.px(984), layout.px(748))
        scene: Scene = (
            Text(whole.rows(0, 0.07), self.title, layout.type(30), "start", bold=True),
            Text(whole.rows(0.07, 0.12), self.lead, layout.type(20), "start"),
            Text(whole.rows(0.945, 1), self.hint, layout.type(16), color=MUTED),
        )
        self._targets.clear()
        middle, below = whole.rows(0.14, 0.58), 0.59 if self.blanks or self.checks else 0.14
        if self.listing:
            scene, below = scene + self.listing.scene(layout, whole.rows(0.13, 0.73)), 0.73
        scene += self._blanks(layout, middle.columns(0, 0.6)) + self._checks(layout, middle.columns(0.66, 1))
        return (
            scene
            + self._messages(layout, whole.rows(below, 0.85))
            + self._buttons(layout, whole.rows(0.86, 0.945))
        )

    def _act(self, event: Event) -> str:
        """Apply an event to the blanks, and return the name of the key that it stands for, if any."""
        blank = self.blanks[self.focus] if self.blanks else Blank("")
        if self.listing:
            self.listing.take(event)
        match event:
            case Typed(text=text) if text == SUBMIT:
                # Enter goes through the empty blanks first.
                empty = [
                    place
                    for place, each in enumerate(self.blanks)
                    if not (each.text or each.optional) and place != self.focus
                ]
                if not ((blank.text or blank.optional) and empty):
                    return ENTER
                self.focus = empty[0]
            case Typed():
                blank.type(event.text)
            case Key(name="tab" | "down" | "up") if self.blanks:
                self.focus = (self.focus + (-1 if event.name == "up" else 1)) % len(self.blanks)
            case Key(name="left" | "right"):
                blank.step(-1 if event.name == "left" else 1)
            case Key() if event.name != ENTER:
                return event.name
            case Mouse(action="release"):
                hit = next(
                    (what for what, box in self._targets.items() if box.contains(event.x, event.y)), ""
                )
                if isinstance(hit, str):
                    return hit
                self.focus = hit
                if self.blanks[hit].choices:
                    self.blanks[hit].step(1)
        return ""

    def _blanks(self, layout: Layout, area: Box) -> Scene:
        scene: Scene = ()
        first = max(0, self.focus - _ROWS + 1)
        for row, blank in enumerate(self.blanks[first : first + _ROWS]):
            band, focused = area.rows(row / _ROWS, (row + 1) / _ROWS), first + row == self.focus
            box = self._targets[first + row] = band.rows(0.4, 0.92)
            label = blank.label + (
                f" ({first + row + 1} of {len(self.blanks)})" if len(self.blanks) > _ROWS else ""
            )
            shown = (
                f"< {blank.text or 'choose with the left and right arrows'} >"
                if blank.choices
                else blank.text
            )
            inner = box._replace(x=box.x + layout.px(10), w=box.w - layout.px(20))
            scene += (
                Text(band.rows(0, 0.4), label, layout.type(18), "start"),
                Panel(box, _OFFERED if blank.offered else None, INK if focused else LINE, 1 + focused),
                Text(
                    inner,
                    blank.with_cursor if focused and not blank.choices else shown,
                    layout.type(22),
                    "start",
                    color=INK if blank.text else MUTED,
                    scroll=True,
                ),
            )
        return scene

    def _checks(self, layout: Layout, area: Box) -> Scene:
        scene: Scene = ()
        rows = max(len(self.checks), 11)
        for row, check in enumerate(self.checks):
            line = area.rows(row / rows, (row + 1) / rows)
            scene += (
                Text(line.columns(0, 0.68), check.subject.capitalize(), layout.type(17), "start"),
                Text(
                    line.columns(0.68, 1),
                    check.level,
                    layout.type(17),
                    "start",
                    color=_COLOURS[check.level],
                    bold=True,
                ),
            )
        return scene

    def _messages(self, layout: Layout, area: Box) -> Scene:
        if not (self.messages or self.refusal):
            return ()
        urgent, roomy = (
            any(message.urgent for message in self.messages),
            not (self.blanks or self.checks or self.listing),
        )
        text = ("\n\n" if roomy else "\n").join(message.text for message in self.messages)
        inner, size = area.inset(layout.px(10)), layout.type(22 if roomy else 17)
        split = 0 if not self.refusal else 0.42 if text else 1
        scene: Scene = (Panel(area, ALERT if urgent or self.refusal else None),)
        if split > 0:
            scene += (Text(inner.rows(0, split), self.refusal, size, "start", "top", _COLOURS["FAILED"]),)
        if split < 1:
            scene += (Text(inner.rows(split, 1), text, size, "start", "top"),)
        return scene

    def _buttons(self, layout: Layout, area: Box) -> Scene:
        scene: Scene = ()
        columns = max(len(self.buttons), 4)
        for column, (key, caption) in enumerate(self.buttons.items()):
            box = area.columns(column / columns, (column + 1) / columns)
            box = self._targets[key] = box._replace(w=box.w - (layout.px(8) if column < columns - 1 else 0))
            main = key == ENTER
            caption += f"\n{_KEY_CAPTIONS.get(key, key.upper())}"
            scene += (
                Panel(box, INK if main else "#f2f2f2"),
                Text(box, caption, layout.type(18), color=PAPER if main else INK),
            )
        return scene
