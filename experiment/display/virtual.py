"""The windowless twin: the same screens and events, on a clock that jumps."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from experiment.display.base import Display
from experiment.display.events import Event
from experiment.display.scene import Scene
from experiment.display.typesetter import Typesetter

NOMINAL_SIZE = (1366, 768)


class VirtualDisplay(Display):
    """A display without a window. With a `size` it stands in for a real screen."""

    def __init__(self, typesetter: Typesetter, size: tuple[int, int] | None = None) -> None:
        super().__init__(size or NOMINAL_SIZE, typesetter)
        self.nominal = size is None
        self._time = 0.0

    def now(self) -> float:
        return self._time

    def keep_in_memory(self, pictures: Iterable[Path]) -> None:
        pass

    def prepare(self, scene: Scene) -> None:
        pass

    def expect(self, scenes: Iterator[Scene]) -> None:
        pass

    def show(self, scene: Scene) -> float:
        self._intended.clear()
        self.redraw(scene)
        return self._time

    def redraw(self, scene: Scene) -> None:
        pass

    def next_event(self, deadline: float = math.inf) -> Event | None:
        self._raise_if_stopped()
        if self._intended and self._intended[0].time <= deadline:
            event = self._intended.popleft()
            self._time = event.time
            return event
        if deadline == math.inf:
            raise RuntimeError("the screen waits for an answer that the simulated participant never gives")
        self._time = max(self._time, deadline)
        return None

    def show_pointer(self, visible: bool) -> None:
        pass

    def describe(self) -> dict[str, Any]:
        return {"width": self.size[0], "height": self.size[1], "keyboard": "virtual"}


class RecordingDisplay(VirtualDisplay):
    """A virtual display that keeps every scene, so that screens can be proofread before anyone sees them."""

    def __init__(self, typesetter: Typesetter, size: tuple[int, int] | None = None) -> None:
        super().__init__(typesetter, size)
        self.scenes: list[Scene] = []

    def redraw(self, scene: Scene) -> None:
        self.scenes.append(scene)
