"""Opens the real window, or says in a sentence why it cannot."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from experiment.display.typesetter import Typesetter
from plumbing.collector import collector_paused
from plumbing.errors import UserError

if TYPE_CHECKING:
    from experiment.display.window import WindowDisplay

WINDOWED_SIZE = (1024, 768)


def _screens() -> list[Any]:
    """pyglet's screens."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise UserError("There is no display here: run this at the workstation's own screen.")
    if sys.platform == "win32":
        # Otherwise display scaling reports a false size, and Windows blurs the stimuli to fill the screen.
        with suppress(OSError):
            ctypes.windll.shcore.SetProcessDpiAwareness(2)
    from pyglet import canvas

    try:
        return list(canvas.get_display().get_screens())
    except Exception as error:  # pyglet has its own class for each platform
        raise UserError(
            f"No display can be opened ({error}): run this at the workstation's screen."
        ) from error


@contextmanager
def open_window(
    typesetter: Typesetter,
    windowed: bool = False,
    screen: int = 0,
    precise: bool = True,
    speed: float | None = None,
) -> Iterator["WindowDisplay"]:
    """The real window, closed afterwards. `speed` is for a simulated participant's faster clock."""
    screens = _screens()
    if not 0 <= screen < len(screens):
        known = ", ".join(f"{number} ({each.width}x{each.height})" for number, each in enumerate(screens))
        raise UserError(f"There is no screen {screen}. Give --screen one of: {known}.")
    size = (screens[screen].width, screens[screen].height)
    if windowed:
        size = (min(size[0], WINDOWED_SIZE[0]), min(size[1], WINDOWED_SIZE[1]))
    try:
        with collector_paused():
            from psychopy import logging

            logging.console.setLevel(logging.ERROR)
            from experiment.display.window import WindowDisplay

            display = WindowDisplay(typesetter, size, not windowed, screen, precise, speed)
    except UserError:
        raise
    except Exception as error:  # drivers fail in many ways, and all mean the same to an assistant
        raise UserError(
            f"PsychoPy could not open a window ({type(error).__name__}: {error}). Check the graphics "
            "driver; on Debian or Ubuntu, `python3 scripts/bootstrap.py setup` installs what is missing."
        ) from error
    try:
        yield display
    finally:
        display.close()
