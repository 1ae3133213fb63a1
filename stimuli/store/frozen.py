"""The domains frozen in a study's stimuli folder, so that every workstation shows the same bytes.

Opening one is on the way to a session's first screen, so this module imports nothing heavy.
"""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

from plumbing.errors import UserError
from plumbing.file_names import portable
from plumbing.progress import Progress, silent
from stimuli.domain import Domain
from stimuli.spec import DomainSpec
from stimuli.store.documents import RESTORE, DamagedDocument, checksum, read_document
from stimuli.store.manifest import CURRENT, pool_file, set_file, to_domain


def ensure(study: Path, name: str, spec: DomainSpec, progress: Progress = silent) -> Domain:
    """The domain that `spec` describes, frozen first if the study does not hold it yet."""
    folder = _folder(study, name)
    manifest = read_document(folder / CURRENT)
    if manifest is None or manifest["spec"] != spec.settings():
        from stimuli.store.freeze import freeze

        manifest = freeze(study, folder, spec, progress)
    return to_domain(name, folder, manifest)


def require_readable(study: Path, name: str, spec: DomainSpec, progress: Progress = silent) -> None:
    """Raise the UserError that `ensure` would about a lab's own materials, without changing the study."""
    folder = _folder(study, name)
    manifest = read_document(folder / CURRENT)
    if (manifest and manifest["spec"] == spec.settings()) or (folder / pool_file(spec)).exists():
        return
    from stimuli.store.freeze import freeze
    from stimuli.store.sources import BUILT_IN

    if spec.source not in BUILT_IN:
        with tempfile.TemporaryDirectory() as scratch:
            freeze(study, Path(scratch, folder.name), spec, progress)


def load(study: Path, name: str, stimulus_set: str | None = None) -> Domain:
    """The domain as last frozen, or an earlier stimulus set of it."""
    folder = _folder(study, name)
    return to_domain(name, folder, _manifest(folder, stimulus_set))


def verify(study: Path, name: str) -> list[str]:
    """One line for each of the domain's files that is missing or differs from its checksum."""
    folder = _folder(study, name)
    faults = {CURRENT: _document_fault(folder / CURRENT)}
    if not faults[CURRENT]:
        manifest = _manifest(folder, None)
        for file in (manifest["pool"], set_file(manifest["stimulus_set"])):
            faults[file] = _document_fault(folder / file)
        for file, expected in manifest["files"].items():
            faults[file] = _file_fault(folder / file, expected)
    return [f"stimuli/{folder.name}/{file} {fault}" for file, fault in faults.items() if fault]


def _folder(study: Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise UserError(f"{name!r} cannot name a domain. Use only letters, digits, - and _.")
    # Release 1 used any name as it was.
    released = study.absolute() / "stimuli" / name
    return released if os.path.isdir(released) else released.with_name(portable(name))


def _manifest(folder: Path, stimulus_set: str | None) -> dict[str, Any]:
    manifest = read_document(folder / (set_file(stimulus_set) if stimulus_set else CURRENT))
    if manifest is None:
        missing = f"stimulus set {stimulus_set!r}" if stimulus_set else "frozen stimuli"
        raise UserError(f"{folder} holds no {missing}. {RESTORE}")
    return manifest


def _document_fault(path: Path) -> str | None:
    try:
        return "is missing" if read_document(path) is None else None
    except DamagedDocument:
        return "has changed"


def _file_fault(path: Path, expected: str) -> str | None:
    try:
        return None if checksum(path.read_bytes()) == expected else "has changed"
    except FileNotFoundError:
        return "is missing"
    except OSError:
        return "cannot be read"
