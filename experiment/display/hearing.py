"""Notices a keyboard that the window hears and the precise backend does not.

On Linux and macOS the backend lists the keyboards once, so it never hears one that is connected later.
"""

from collections import deque

from experiment.display.events import Key

WAIT_SECONDS = 0.5
"""The longest that one report of a press may come after the other."""

# Systems and input methods make up presses of these, which no keyboard sent. None of them answers anything.
_NOT_COMPARED = {"unknown", "capslock", "numlock", "function"} | {
    side + name for side in "lr" for name in ("shift", "ctrl", "alt", "option", "command", "meta", "windows")
}


class Hearing:
    """Pairs the window's presses with the precise backend's by when they arrive, as some keys' names differ."""

    def __init__(self) -> None:
        self.ever_heard = False
        """Whether the backend has reported any press."""
        self.missed_last = False
        """Whether it missed the latest press that has been settled."""
        self.waiting: deque[Key] = deque()
        """The window's presses that the backend may yet report."""
        self._spare: deque[float] = deque()
        """When each of the backend's presses arrived that the window has yet to report."""

    def missed(self, of_window: list[Key], of_backend: list[Key], now: float) -> list[Key]:
        """Take the new presses of both, and return the window's that the backend has turned out to miss."""
        self.ever_heard = self.ever_heard or bool(of_backend)
        self.waiting.extend(key for key in of_window if key.name not in _NOT_COMPARED)
        while self._spare and self._spare[0] < now - WAIT_SECONDS:
            self._spare.popleft()
        self._spare.extend(now for key in of_backend if key.name not in _NOT_COMPARED)
        while self.waiting and self._spare:
            self.waiting.pop()
            self._spare.pop()
            self.missed_last = False
        if not self.waiting or now <= self.waiting[0].time + WAIT_SECONDS:
            return []
        missed, self.missed_last = list(self.waiting), True
        self.waiting.clear()
        return missed
