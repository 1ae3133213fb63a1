"""One copy of a session's files, and the thread that keeps the study folder's copy up to date."""

import os
import threading
import time
from contextlib import suppress
from io import FileIO
from pathlib import Path

from plumbing import atomic

BRIEF_SECONDS = 0.1
"""How long a screen waits for the study folder. After one such wait it waits no more, until the folder is quick."""
TIMEOUT_SECONDS = 5.0
"""How long the study folder is waited for where no screen is held, or nothing else can be written."""
DESTINATION = ".destination"
"""The suffix of the file beside a rescued log that says which study folder the session ran in."""


class LogCopy:
    """A session's CSV and JSON in one folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: FileIO | None = None
        self._written = 0
        self._record = b""

    @classmethod
    def create(cls, path: Path) -> "LogCopy":
        """A copy whose CSV is made now, and must not exist yet."""
        copy = cls(path)
        copy._file = FileIO(path, "x")
        atomic.sync_folder(path.parent)
        return copy

    def write(self, table: bytes, record: bytes, sync: bool) -> None:
        """Bring both files up to date, or raise OSError. A CSV that cannot be added to is written anew."""
        try:
            self._append(table, sync)
        except OSError:
            self.close()
            atomic.replace(self.path, table)
            self._file, self._written, self._record = FileIO(self.path, "a"), len(table), b""
            atomic.sync_folder(self.path.parent)
        if record != self._record:
            atomic.replace(self.path.with_suffix(".json"), record, sync)
            self._record = record

    def write_for_good(self, table: bytes, record: bytes) -> None:
        """Write and sync both files, whatever was written before."""
        self._record = b""
        self.write(table, record, sync=True)
        atomic.sync_folder(self.path.parent)

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                self._file.close()
            self._file = None

    def remove(self) -> None:
        for path in (self.path, self.path.with_suffix(".json"), self.path.with_suffix(DESTINATION)):
            with suppress(OSError):
                path.unlink()

    def _append(self, table: bytes, sync: bool) -> None:
        if self._file is None:
            raise OSError("the file is not open")
        while self._written < len(table):
            self._written += self._file.write(table[self._written :])
        if sync:
            atomic.sync_file(self._file.fileno())
        # POSIX goes on writing to a file that was deleted, or that a spreadsheet saved over.
        named, held = self.path.stat(), os.fstat(self._file.fileno())
        if not os.path.samestat(named, held) or held.st_size != self._written:
            raise OSError("another program replaced the file")


class Copier:
    """Writes a copy on a thread of its own, always from the newest state that it was given."""

    def __init__(self, copy: LogCopy) -> None:
        self._copy = copy
        self._changed = threading.Condition()
        self._newest = (b"", b"", False)
        self._given = self._copied = 0
        self._finishing = self._slow = self._discarding = self._has_ended = False
        self._error = ""
        # A daemon, so that a folder that hangs for ever does not keep the program from ending.
        threading.Thread(target=self._work, name="copier", daemon=True).start()

    @property
    def failure(self) -> str:
        """Why the copy is behind; empty if it is not."""
        with self._changed:
            return self._error if self._caught_up() else "it does not answer"

    def copy(self, table: bytes, record: bytes, sync: bool) -> None:
        """Hand over the log so far. A folder that works has it when this returns."""
        with self._changed:
            hanging = not self._caught_up()
            self._newest = (table, record, sync)
            self._hand_over()
            if not hanging and (sync or not self._slow):
                self._changed.wait_for(self._caught_up, TIMEOUT_SECONDS if sync else BRIEF_SECONDS)

    def finish(self, wait: bool) -> None:
        """Have the copy synced and closed."""
        with self._changed:
            if not self._finishing:
                self._finishing = True
                self._hand_over()
            self._changed.wait_for(self._caught_up, TIMEOUT_SECONDS if wait else 0)

    def discard(self) -> bool:
        """After `finish`: return whether the writing has ended. If it has not, the copy is removed once it does."""
        with self._changed:
            self._discarding = not self._has_ended
            return self._has_ended

    def _hand_over(self) -> None:
        self._given += 1
        self._changed.notify_all()

    def _caught_up(self) -> bool:
        return self._copied == self._given

    def _work(self) -> None:
        last = False
        while not last:
            with self._changed:
                self._changed.wait_for(lambda: not self._caught_up())
                (table, record, sync), given, last = self._newest, self._given, self._finishing
            began, failure = time.monotonic(), ""
            try:
                if last:
                    self._copy.write_for_good(table, record)
                else:
                    self._copy.write(table, record, sync)
            except OSError as error:
                failure = error.strerror or str(error)
            if last:
                self._copy.close()
            with self._changed:
                self._copied, self._error = given, failure
                self._slow, self._has_ended = time.monotonic() - began > BRIEF_SECONDS, last
                self._changed.notify_all()
        if self._discarding:
            self._copy.remove()
