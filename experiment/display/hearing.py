"""Notices a keyboard that the window hears and the precise backend does not.

On Linux and macOS the backend lists the keyboards once, so it never hears one that is connected later.
"""

import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from experiment.display.events import Key

WAIT_SECONDS = 0.5
"""How long the backend must be silent for a press to be overdue."""
_MOST_PER_POLL = 0.01
"""A longer gap between polls counts as this much: what held the program up may have held up the backend too."""

# Systems and input methods make up presses of these, which no keyboard sent. None of them answers anything.
_MADE_UP = {"unknown", "capslock", "numlock", "function"} | {
    side + name for side in "lr" for name in ("shift", "ctrl", "alt", "option", "command", "meta", "windows")
}


class Connections:
    """Knows whether a keyboard may have been connected since it was made."""

    def __init__(self) -> None:
        # To Windows, all keyboards are one. macOS is not asked.
        self._changed = sys.platform != "win32"
        self._server: Any = None
        if sys.platform == "linux":
            from Xlib import display, error
            from Xlib.ext import xinput

            with suppress(error.DisplayError, error.XauthError, error.XNoAuthError):
                self._server = display.Display()
            if self._server and self._server.has_extension(xinput.extname):
                self._server.screen().root.xinput_select_events(
                    [(xinput.AllDevices, xinput.HierarchyChangedMask)]
                )
                self._server.sync()
                self._changed = False

    def changed(self) -> bool:
        if self._server and not self._changed:
            from Xlib.ext import ge

            self._server.sync()
            while self._server.pending_events():
                # The other events tell of a new layout, and go to every program.
                if self._server.next_event().type == ge.GenericEventCode:
                    self._changed = True
        return self._changed

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None


class Hearing:
    """Pairs the window's presses with the precise backend's.

    Any press of the backend's can stand for any of the window's: the two name some keys differently, and only
    the window knows that Caps Lock has been made Escape.
    """

    def __init__(self, connected_late: Callable[[], bool]) -> None:
        self._connected_late = connected_late
        self.ever_heard = False
        """Whether the backend has reported any press."""
        self.missed_last = False
        """Whether it missed a press, and has reported none since."""
        self.waiting: list[Key] = []
        """The window's presses that the backend may yet report."""
        self._spare: deque[float] = deque()
        """When each of the backend's presses arrived that the window has yet to report."""
        self._polled = 0.0
        self._listened = 0.0
        """The seconds spent polling, which is the clock of `_spare` and `_due`."""
        self._due = 0.0

    def missed(self, of_window: list[Key], of_backend: list[Key], now: float) -> list[Key]:
        """Take the new presses of both, and return the window's that the backend has turned out to miss."""
        self._listened += min(now - self._polled, _MOST_PER_POLL)
        self._polled = now
        if of_backend or not self.waiting:
            self._due = self._listened + WAIT_SECONDS
        if of_backend:
            self.ever_heard, self.missed_last = True, False
        self._pair([key for key in of_window if key.name not in _MADE_UP], of_backend)
        if not self.waiting or self._listened <= self._due:
            return []
        overdue, self.waiting = self.waiting, []
        # A backend that works, and knows every keyboard, is only slow. Escape cannot be left to that hope.
        if self.ever_heard and not self._connected_late() and all(key.name != "escape" for key in overdue):
            return []
        self.missed_last = True
        return overdue

    def _pair(self, of_window: list[Key], of_backend: list[Key]) -> None:
        self.waiting += of_window
        for press in of_backend:
            if same := next((key for key in reversed(self.waiting) if key.name == press.name), None):
                self.waiting.remove(same)
            else:
                self._spare.append(self._listened)
        while self._spare and self._spare[0] < self._listened - WAIT_SECONDS:
            self._spare.popleft()
        while self.waiting and self._spare:
            self.waiting.pop()
            self._spare.popleft()
