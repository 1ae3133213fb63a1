"""The record of which files we wrote into a folder, so that nobody else's file is ever replaced or deleted."""

import errno
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from plumbing import atomic
from plumbing.english import some_of
from plumbing.errors import UserError

RECORD = ".rademacher-files.json"

_UNFINISHED = b"A command was stopped while it wrote here, so the files may be of two runs. Run it again.\r\n"


class ForeignFiles(UserError):
    """Files that we did not write, or that were changed since, are in the way."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        super().__init__(
            "Nothing was written, as it would replace what this program did not write, or what was changed "
            f"since: {some_of(paths)}. Move or delete that, or choose another folder."
        )


class FileInUse(UserError):
    """A file that is to be replaced cannot be read or replaced, most often because another program has it open."""


def recorded(folder: Path) -> dict[str, str]:
    """The job that wrote each file, by its name within the folder, whatever has become of the file since.

    The file that was written last comes last.
    """
    return {name: entry["job"] for name, entry in _read(folder).items()}


def unchanged(folder: Path) -> dict[str, str]:
    """Like `recorded`, of the files that are still as we wrote them."""
    entries = _read(folder)
    return {
        name: entry["job"] for name, entry in entries.items() if _on_disk(folder / name) in entry["sha256"]
    }


def was_changed(folder: Path, name: str) -> bool:
    """Whether we wrote this file, and it now holds something else. Raises FileInUse if it cannot be read."""
    entry = _read(folder).get(name)
    if entry is None or not os.path.lexists(folder / name):
        return False
    return _checksum(_content(folder / name)) not in entry["sha256"]


def write_files(
    folder: Path,
    files: Mapping[str, bytes],
    job: str = "",
    stale: Iterable[str] = (),
) -> list[Path]:
    """Write `files` and delete the `stale` ones; return those of them that were kept, as they are not ours.

    Names are relative to the folder, with / between their parts. Raises ForeignFiles before anything is changed.
    If one file cannot be written, the others are put back as they were. A kill among several files leaves
    one more, which says so.
    """
    entries = _read(folder)
    new = {name: _checksum(data) for name, data in files.items()}
    found = [name for name in dict.fromkeys((*files, *stale)) if os.path.lexists(folder / name)]
    old = {name: _content(folder / name) for name in found if name in files or name in entries}
    present = {name: _checksum(data) for name, data in old.items()}
    ours = {name for name in present if name in entries and present[name] in entries[name]["sha256"]}
    if foreign := [
        folder / name for name in files if name in present.keys() - ours and present[name] != new[name]
    ]:
        raise ForeignFiles(foreign)
    changing = [name for name in files if present.get(name) != new[name]]
    # On Windows a CSV that is open in Excel cannot be written. Find that out before anything changes.
    for name in ours.intersection(changing):
        with _may_be_in_use(folder / name, "written"):
            (folder / name).open("ab").close()
    folder.mkdir(parents=True, exist_ok=True)
    # Both checksums count meanwhile, so that whatever a kill leaves behind is still known as ours.
    _write(
        folder,
        entries
        | {name: {"job": job, "sha256": [new[name], present.get(name) or new[name]]} for name in changing},
    )
    gone = [name for name in found if name in ours and name not in files]
    steps = [*((name, None) for name in gone), *((name, files[name]) for name in changing)]
    if len(files) > 1:
        mark = f"UNFINISHED-{job or 'files'}.txt"
        old[mark] = _UNFINISHED if (folder / mark).exists() else None
        steps = [(mark, _UNFINISHED), *steps, (mark, None)]
    _change_all(folder, steps, old)
    rest = {name: entry for name, entry in entries.items() if name not in gone and name not in files}
    _write(folder, rest | {name: {"job": job, "sha256": [new[name]]} for name in files})
    return [folder / name for name in found if name not in ours and name not in files]


def _change_all(
    folder: Path, steps: Iterable[tuple[str, bytes | None]], old: Mapping[str, bytes | None]
) -> None:
    """Give all the files their new content, or leave all with their old. None stands for no file."""
    done: list[str] = []
    try:
        for name, data in steps:
            with _may_be_in_use(folder / name, "replaced"):
                _change(folder / name, data)
            done.append(name)
    except (OSError, FileInUse) as error:
        left = []
        for name in reversed(dict.fromkeys(done)):
            try:
                _change(folder / name, old.get(name))
            except OSError:
                left.append(name)
        if left:
            raise UserError(
                f"{error} Until this is run again, {folder} is a mixture of two runs: only {some_of(left)} "
                "could be brought up to date."
            ) from error
        raise


def _change(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        atomic.replace(path, data, sync=False)


@contextmanager
def _may_be_in_use(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC or not os.path.exists(path):
            raise
        raise FileInUse(
            f"{path} cannot be {verb} ({error.strerror or error}). Close it if it is open in another program, "
            "or else check its permissions, and try again."
        ) from error


def _content(path: Path) -> bytes | None:
    """None for a link or a folder, which we never write. Raises FileInUse if the file cannot be read."""
    if path.is_symlink() or path.is_dir():
        return None
    with _may_be_in_use(path, "read"):
        return path.read_bytes()


def _checksum(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _on_disk(path: Path) -> str | None:
    with suppress(OSError, FileInUse):
        return _checksum(_content(path))
    return None


def _read(folder: Path) -> dict[str, Any]:
    """The record's entries. A damaged record proves nothing, and none can reach outside its folder."""
    try:
        return {
            name: {"job": str(entry["job"]), "sha256": [str(checksum) for checksum in entry["sha256"]]}
            for name, entry in json.loads((folder / RECORD).read_bytes())["files"].items()
            if not (Path(name).anchor or ".." in Path(name).parts)
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _write(folder: Path, entries: dict[str, Any]) -> None:
    if entries != _read(folder):
        atomic.replace(folder / RECORD, json.dumps({"format": 1, "files": entries}).encode())
