"""What every routine works with: the screen, the participant's input, and the log."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from experiment.display.base import Display, Stopped
from experiment.display.events import Event, Key, Mouse, Typed
from experiment.display.scene import ALERT, INK, Box, Panel, Scene, Text
from experiment.log.columns import Value
from experiment.log.writer import SessionLog
from experiment.routines.layout import Layout
from experiment.routines.wording import Keys, Texts, fill

STUDY = "study"
"""The name of a screen whose viewing time is part of the design. Its lapses are totalled apart."""
STOP_QUESTION = "stop question"
"""The role of the banner that Escape brings up."""

# A window manager takes the focus for a moment as it switches the keyboard's layout, for one.
SLIGHTEST_LAPSE_SECONDS = 0.1


class Stage:
    """Shows screens, takes the participant's input, asks whether to stop, and writes the log's rows."""

    def __init__(
        self,
        display: Display,
        log: SessionLog,
        layout: Layout,
        keys: Keys,
        texts: Texts,
        values: Mapping[str, str] | None = None,
    ) -> None:
        """`values` are what further {names} stand for in every text."""
        self.display = display
        self.log = log
        self.layout = layout
        self.keys = keys
        self.texts = texts
        self.follow: Callable[[str], None] | None = None
        """Told the name of each new screen."""
        self.context: dict[str, Value] = {}
        """Columns for every row from now on, such as the present block's."""
        self.onset = self._start = display.now()
        self._captions = keys.captions() | dict(values or {})
        self._scene: Scene = ()
        self._name = ""
        self._interrupted = self._asking = False
        self._stoppable = True
        self._lapsed: dict[str, float] = {}
        """The present screen's seconds of each kind of lapse."""
        self._lapses: list[dict[str, Any]] = []
        display.take_lapses()
        display.offer_keys(keys.as_buttons())

    def say(self, template: str, **values: object) -> str:
        """A text with the keys' names and these values filled in."""
        return fill(template, self._captions | {name: str(value) for name, value in values.items()})

    def show(self, name: str, scene: Scene) -> None:
        """Put up a new screen."""
        lapsed = self._end_screen()
        self._name, self._scene, self._interrupted = name, scene, self._asking
        self.onset = self.display.show(self._shown())
        if lapsed and self._stoppable:
            self.log.note(**self._lapse_record())
        if self.follow:
            self.follow(name)
        self.display.let_pilot_look(scene)

    def redraw(self, scene: Scene, look_again: bool = False) -> None:
        """Change the present screen, keeping its onset and all input.

        With `look_again`, a simulated participant decides afresh, as one who steers by the picture must.
        """
        self._scene = scene
        self.display.redraw(self._shown())
        if look_again:
            self.display.let_pilot_look(scene)

    def events(self, seconds: float = math.inf) -> Iterator[Event]:
        """What the participant does, until `seconds` after the onset.

        Escape brings up a question at the foot of the screen. The screen itself stays, its clock runs on and
        it still takes answers, so a slip neither ends the session nor changes how long anything is seen.
        Carrying on with the task withdraws the question.
        """
        while (event := self.display.next_event(self.onset + seconds)) is not None:
            if isinstance(event, Key) and event.name == "escape" and self._stoppable:
                self._ask(not self._asking)
                continue
            if self._asking and self._confirms_stop(event):
                raise Stopped("Escape was pressed", attended=True)
            # Not at any Key: Shift, or the key that types Y on a German keyboard, comes before the letter.
            if self._asking and not isinstance(event, Key):
                self._ask(False)
            yield event

    def press(self, *names: str, not_before: float = 0.0) -> Key:
        """The first fresh press of one of these keys, at least `not_before` seconds after the onset."""
        presses = (event for event in self.events() if isinstance(event, Key) and event.name in names)
        press = next(press for press in presses if press.time >= self.onset + not_before)
        self._asking = False
        return press

    def choose(self, buttons: Mapping[str, Box | None], not_before: float = 0.0) -> str:
        """The first of these keys that is pressed, or whose button is clicked. The stop key may also be typed."""
        has_buttons, held, events = any(buttons.values()), "", self.events()
        if has_buttons:
            self.display.show_pointer(True)
        while True:
            is_covered = self._asking  # The question whether to stop lies over the buttons.
            event, chosen = next(events), ""
            if isinstance(event, Mouse):
                under = next(
                    (key for key, box in buttons.items() if box and box.contains(event.x, event.y)), ""
                )
                if event.action == "press":
                    held = "" if is_covered else under
                elif event.action == "release" and held == under:
                    chosen = under
            elif self.keys.stop.lower() in buttons and self._confirms_stop(event):
                chosen = self.keys.stop.lower()
            elif isinstance(event, Key):
                chosen = event.name
            if chosen in buttons and event.time >= self.onset + not_before:
                self._asking = False
                if has_buttons:
                    self.display.show_pointer(False)
                return chosen

    def wait(self, seconds: float) -> None:
        """Let the screen stand until `seconds` after its onset. No key but Escape does anything."""
        for _ in self.events(seconds):
            pass

    def row(self, phase: str, trial: int, until: float, **values: Value) -> dict[str, Value]:
        """A log row about the present screen, whose rt runs from its onset to `until`."""
        return {
            **self.context,
            "phase": phase,
            "trial": trial,
            "onset": self.onset - self._start,
            "rt": until - self.onset,
            "interrupted": int(self._interrupted or bool(self._screen_lapses())),
            **values,
        }

    def record(self, phase: str, trial: int, until: float, **values: Value) -> None:
        """Write that row. It is on disk when this returns."""
        self.log.write(self.row(phase, trial, until, **values))

    def end(self, status: str, **entries: Any) -> None:
        """End the log. Nothing is left to stop after this, so Escape cannot cut the debrief short."""
        self._end_screen()
        self._asking = self._stoppable = False
        self.log.end(status, self.elapsed(), **entries, **self._lapse_record())

    def elapsed(self) -> float:
        """The seconds since the session began."""
        return self.display.now() - self._start

    def lapse_seconds(self, screen: str | None = None) -> dict[str, float]:
        """The seconds of each kind of lapse on the screens that have ended, or on those of one name."""
        totals: dict[str, float] = {}
        for lapse in self._lapses:
            if screen in (None, lapse["screen"]):
                totals[lapse["kind"]] = round(totals.get(lapse["kind"], 0) + lapse["seconds"], 3)
        return totals

    def stop_question(self) -> Scene:
        """The banner that Escape brings up."""
        foot = self.layout.foot
        return (
            Panel(foot, ALERT, INK, role=STOP_QUESTION),
            Text(foot, self.say(self.texts.stop), self.layout.type(20)),
        )

    def _shown(self) -> Scene:
        return self._scene + self.stop_question() if self._asking else self._scene

    def _ask(self, asking: bool) -> None:
        self._interrupted, self._asking = True, asking
        self.display.redraw(self._shown())
        if self.follow:
            self.follow("stop?" if asking else "carrying on")

    def _confirms_stop(self, event: Event) -> bool:
        """Whether this is the stop key: by its place, which every layout has, or by the letter that it types."""
        match event:
            case Key():
                names = [event.name]
            case Typed():
                # The typed letter can arrive before the precise backend's press, and would withdraw the question.
                names = [event.key, event.text.lower()]
            case _:
                names = []
        return self.keys.stop.lower() in names

    def _screen_lapses(self) -> dict[str, float]:
        """The seconds of each kind of lapse on the present screen so far."""
        for kind, seconds in self.display.take_lapses().items():
            self._lapsed[kind] = self._lapsed.get(kind, 0) + seconds
        return {kind: seconds for kind, seconds in self._lapsed.items() if seconds >= SLIGHTEST_LAPSE_SECONDS}

    def _end_screen(self) -> bool:
        """File the present screen's lapses; return whether it had any."""
        lapsed, self._lapsed = self._screen_lapses(), {}
        where = {"screen": self._name, "onset": round(self.onset - self._start, 3)}
        self._lapses += [{"kind": kind, **where, "seconds": round(lapsed[kind], 3)} for kind in lapsed]
        return bool(lapsed)

    def _lapse_record(self) -> dict[str, Any]:
        """The lapses for the session's JSON: their list, and the totals that are above zero."""
        totals = {
            f"{prefix}{kind}_seconds": seconds
            for prefix, screen in (("", None), ("study_", STUDY))
            for kind, seconds in self.lapse_seconds(screen).items()
        }
        return {"lapses": self._lapses, **totals} if totals else {}
