"""Writes that survive a kill or a power cut, on local disks and on network shares."""

import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path

_REPLACE_TRIES = 5


def sync_file(handle: int) -> None:
    """Return once an open file's content is on the disk itself."""
    if sys.platform == "darwin":
        import fcntl

        # There fsync stops at the drive's cache. Shares and some sticks refuse the stronger call.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def sync_folder(folder: Path) -> None:
    """Make a new name durable. Windows and some shares cannot, and do not need to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            sync_file(handle)
        finally:
            os.close(handle)


def create(path: Path, data: bytes, sync: bool = True) -> None:
    """Write a file that must not exist yet. Of many processes that try at once, one succeeds."""
    with path.open("xb") as file:
        file.write(data)
        if sync:
            file.flush()
            sync_file(file.fileno())


def replace(path: Path, data: bytes, sync: bool = True) -> None:
    """Give a file new content so that a reader sees all of the old or all of the new."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        create(draft, data, sync)
        for tries_left in reversed(range(_REPLACE_TRIES)):
            try:
                os.replace(draft, path)
                return
            except PermissionError:
                # Windows refuses while a virus scanner or another station is reading the file.
                if not tries_left:
                    raise
                time.sleep(0.02)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        error.filename = str(path)  # Not the draft, which nobody knows and which is gone.
        del error.filename2
        raise
