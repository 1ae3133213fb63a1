"""The record of which files we wrote into a folder, so that nobody else's file is ever replaced or deleted."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from plumbing import atomic
from plumbing.errors import UserError

RECORD = ".rademacher-files.json"


class ForeignFiles(UserError):
    """Files that we did not write, or that were changed since, are in the way."""

    def __init__(self, paths: list[Path]) -> None:
        self.paths = paths
        super().__init__(
            "Nothing was written, as it would replace what this program did not write, or what was changed "
            f"since: {', '.join(map(str, paths))}. Move or delete that, or choose another folder."
        )


def recorded(folder: Path) -> dict[str, str]:
    """The job that wrote each file, by its name within the folder, whatever has become of the file since."""
    return {name: entry["job"] for name, entry in _read(folder).items()}


def unchanged(folder: Path) -> dict[str, str]:
    """Like `recorded`, of the files that are still as we wrote them."""
    entries = _read(folder)
    return {
        name: entry["job"] for name, entry in entries.items() if _on_disk(folder / name) in entry["sha256"]
    }


def write_files(
    folder: Path,
    files: Mapping[str, bytes],
    job: str = "",
    stale: Iterable[str] = (),
    adopted: Collection[str] = (),
) -> list[Path]:
    """Write `files` and delete the `stale` ones; return those of them that were kept, as they are not ours.

    Names are relative to the folder, with / between their parts. `adopted` names files that the caller knows
    to be ours, though they are older than the record. Raises ForeignFiles before anything is changed.
    """
    entries = _read(folder)
    new = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    present = {name: _on_disk(folder / name) for name in (*files, *stale) if os.path.lexists(folder / name)}
    ours = {
        name
        for name in present
        if (present[name] in entries[name]["sha256"] if name in entries else name in adopted)
    }
    if foreign := [
        folder / name for name in files if name in present.keys() - ours and present[name] != new[name]
    ]:
        raise ForeignFiles(foreign)
    changing = [name for name in files if present.get(name) != new[name]]
    # On Windows a CSV that is open in Excel cannot be written. Find that out before anything changes.
    for name in ours.intersection(changing):
        (folder / name).open("ab").close()
    folder.mkdir(parents=True, exist_ok=True)
    # Both checksums count meanwhile, so that whatever a kill leaves behind is still known as ours.
    _write(
        folder,
        entries
        | {name: {"job": job, "sha256": [new[name], present.get(name) or new[name]]} for name in changing},
    )
    gone = ours - files.keys()
    for name in gone:
        (folder / name).unlink()
    for name in changing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        atomic.replace(folder / name, files[name], sync=False)
    rest = {name: entry for name, entry in entries.items() if name not in gone}
    _write(folder, rest | {name: {"job": job, "sha256": [new[name]]} for name in files})
    return [folder / name for name in present if name not in ours and name not in files]


def _on_disk(path: Path) -> str | None:
    with suppress(OSError):
        if not path.is_symlink():
            return hashlib.sha256(path.read_bytes()).hexdigest()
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
