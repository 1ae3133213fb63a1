"""Writes log rows on a thread of its own, so that a slow disk cannot hold up a moving picture."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from experiment.log.columns import Value
from experiment.log.writer import SessionLog

Row = Mapping[str, Value]


@contextmanager
def background_writer(log: SessionLog) -> Iterator[Callable[[Row], None]]:
    """Yields a function that starts a row on its way to disk. Nothing else may use the log meanwhile.

    However the block is left, every row has been synced by then.
    """
    waiting: SimpleQueue[Row | None] = SimpleQueue()

    def write() -> None:
        while True:
            # Rows that came during a sync share the next one, so the disk is never more than two behind.
            rows = [waiting.get()]
            rows += [waiting.get() for _ in range(waiting.qsize())]
            log.write(*filter(None, rows))
            if rows[-1] is None:
                return

    def hand_over(row: Row) -> None:
        if writing.done():
            writing.result()
        waiting.put(row)

    with ThreadPoolExecutor(1, "log-writer") as thread:
        writing = thread.submit(write)
        try:
            yield hand_over
        finally:
            waiting.put(None)
            writing.result()
