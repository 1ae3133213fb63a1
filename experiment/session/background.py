"""Work on the study folder that is given up if the folder hangs, as a network share can."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from experiment.log import copier as copier

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> Future[T]:
    """The future result of `work`, from a thread that does not keep the program from ending, as a pool's would."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # It is raised again in whoever asks for the result.
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def run_with_timeout(work: Callable[[], object]) -> None:
    """Do `work`, but wait only a few seconds for it."""
    for future in wait([in_background(work)], copier.TIMEOUT_SECONDS).done:
        future.result()
