"""Turns Ctrl-C, SIGTERM and a closed terminal into an orderly stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from experiment.display.base import Display

_REASONS = {
    "SIGINT": "Ctrl-C was pressed",
    "SIGBREAK": "Ctrl-Break was pressed",
    "SIGTERM": "the system ended the program (SIGTERM)",
    "SIGHUP": "the terminal was closed",
}


@contextmanager
def stopping_on_signals(display: Display) -> Iterator[None]:
    def request_stop(number: int, frame: FrameType | None) -> None:
        display.stop_reason = _REASONS[signal.Signals(number).name]

    # Only the main thread gets signals. A server stops its sessions' threads itself.
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _REASONS if hasattr(signal, name) and is_main]
    before = {number: signal.signal(number, request_stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
