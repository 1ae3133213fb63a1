"""Where a session's two files go, and what happens when that place fails."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from experiment.log import files
from experiment.log.copier import DESTINATION, Copier, LogCopy
from plumbing import atomic


class Storage(Protocol):
    """What a log needs of the place that keeps it."""

    def save(self, table: bytes | bytearray, record: bytes | None = None) -> None:
        """Store the whole CSV so far and, if given, a new JSON record."""

    def close(self) -> None: ...


class Nowhere:
    """A storage that keeps nothing, for dry runs."""

    def save(self, table: bytes | bytearray, record: bytes | None = None) -> None:
        pass

    def close(self) -> None:
        pass


class AtTheEnd:
    """A storage that writes once, on closing: for windowless pilots, which can be run again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._table: bytes | bytearray = b""
        self._record = b""

    def save(self, table: bytes | bytearray, record: bytes | None = None) -> None:
        self._table = table
        self._record = record or self._record

    def close(self) -> None:
        atomic.create(self.path.with_suffix(".json"), self._record, sync=False)
        atomic.create(self.path, bytes(self._table))


class Durable:
    """A person's log: synced row by row in a rescue folder on this machine, and copied into the study by a thread.

    So a study folder that fails or hangs, as a network share can, neither loses an answer nor holds a screen.
    Only the constructor raises. Without a rescue folder that works, each row waits until it is synced in the study.
    """

    def __init__(self, path: Path, rescue_folders: Sequence[Path] = ()) -> None:
        self.destination = path
        self.table = self.record = b""
        self._session = path.stem.rpartition("_")[2]
        self._copier = Copier(LogCopy.create(path))
        self._rescue_copies = [LogCopy(folder / path.name) for folder in rescue_folders]
        self._rescue_copy: LogCopy | None = None
        self._was_saved_again = False

    @property
    def path(self) -> Path | None:
        """Where the complete log is now; None while no folder can be written."""
        if not self.failure:
            return self.destination
        return self._rescue_copy.path if self._rescue_copy else None

    @property
    def failure(self) -> str:
        """Why the study's copy of the log is not complete; empty if it is."""
        return "" if self._was_saved_again else self._copier.failure

    def save(self, table: bytes | bytearray, record: bytes | None = None) -> None:
        self.table, self.record = bytes(table), record or self.record
        self._save_in_rescue_copy()
        self._copier.copy(self.table, self.record, sync=self._rescue_copy is None)

    def close(self) -> None:
        for rescue_copy in self._rescue_copies:
            rescue_copy.close()
        self._copier.finish(wait=self._rescue_copy is None)

    def settle(self) -> None:
        """After `close`: wait a little for the log to be synced in the study, and if it is, empty the rescue folders."""
        self._copier.finish(wait=True)
        for rescue_copy in self._rescue_copies:
            if rescue_copy.path != self.path:
                rescue_copy.remove()

    def save_again(self) -> bool:
        """After `settle`, for a log that the study could not take: try once more, and return whether it has it now."""
        copy = LogCopy(self.destination)
        with suppress(OSError):
            copy.write_for_good(self.table, self.record)
            self._was_saved_again = True
        copy.close()
        if not (self._was_saved_again or self._rescue_copy):
            self._save_in_rescue_copy()
        self.close()
        self.settle()
        return self._was_saved_again

    def discard(self) -> bool:
        """After `settle`: return whether the writing has ended. A write that still hangs is undone when it returns."""
        return self._copier.discard()

    def _save_in_rescue_copy(self) -> None:
        last, self._rescue_copy = self._rescue_copy, None
        for rescue_copy in sorted(self._rescue_copies, key=lambda rescue_copy: rescue_copy is not last):
            with suppress(OSError):
                rescue_copy.path.parent.mkdir(parents=True, exist_ok=True)
                if rescue_copy is not last:
                    note = files.to_json({"session": self._session, "log": str(self.destination)})
                    atomic.replace(rescue_copy.path.with_suffix(DESTINATION), note)
                rescue_copy.write(self.table, self.record, sync=True)
                self._rescue_copy = rescue_copy
                return
