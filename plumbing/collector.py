"""Holds off Python's garbage collector while libraries are imported, or a batch is read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """A block whose many lasting objects the collector looks at neither in it nor afterwards.

    Collections would slow the block, and a full one later would cost a session several frames.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
