"""What was read from each file of a study, so that a full study opens about as fast as an empty one.

It is kept on this machine, not in the study, so stations never share it. It may be deleted at any time.
"""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from experiment.study import machine
from experiment.study.folder import Study, digest
from plumbing import atomic

_VERSION = 5
# A file that changes twice within one tick of a coarse disk's clock would look unchanged.
_SETTLED_SECONDS = 3


def cache_file(study: Study) -> Path:
    return machine.home() / "rosters" / f"{digest(str(study.path.resolve()))}.json"


class FileCache:
    """JSON data by file, good for as long as the file's size and times stay the same. Without a path it keeps none."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._now = path, time.time()
        self._before: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        self._is_changed = False
        with suppress(OSError, ValueError, KeyError, TypeError):
            if path and (saved := json.loads(path.read_bytes()))["version"] == _VERSION:
                self._before = dict(saved["files"])

    def get(
        self,
        file: os.DirEntry[str],
        read: Callable[[Path], Any],
        is_final: Callable[[Any], object] = bool,
        companion: os.DirEntry[str] | None = None,
    ) -> Any:
        """What `read` gives for the file. Only a final result is kept: a share may list an open file's old size.

        `companion` is a second file that `read` looks at.
        """
        try:
            stats = [file.stat(), companion.stat()] if companion else [file.stat()]
        except OSError:
            return read(Path(file.path))
        stamp = " ".join(f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}" for stat in stats)
        if (known := self._before.get(file.path)) and known[0] == stamp:
            self._used[file.path] = known
            return known[1]
        value = read(Path(file.path))
        if is_final(value) and all(abs(self._now - stat.st_mtime) > _SETTLED_SECONDS for stat in stats):
            self._used[file.path], self._is_changed = (stamp, value), True
        return value

    def save(self) -> None:
        """Keep what was asked for, and so forget every file that is gone."""
        if self._path and (self._is_changed or len(self._used) != len(self._before)):
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                atomic.replace(
                    self._path, json.dumps({"version": _VERSION, "files": self._used}).encode(), sync=False
                )
