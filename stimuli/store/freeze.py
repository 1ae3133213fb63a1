"""Freezing a domain into a study.

Files are only added, and the manifest is replaced last. So a kill leaves the earlier set in force, and a
session that is running elsewhere keeps its pictures.
"""

from pathlib import Path
from typing import Any

from filelock import FileLock

from plumbing.errors import UserError
from plumbing.progress import Progress
from stimuli.pool import Pool
from stimuli.spec import DomainSpec
from stimuli.store.choice import choose
from stimuli.store.documents import read_document, write_document
from stimuli.store.manifest import CURRENT, describe, pool_file, set_file
from stimuli.store.sources import read_source


def freeze(study: Path, folder: Path, spec: DomainSpec, progress: Progress) -> dict[str, Any]:
    """Make `spec` the current stimulus set of `folder`, and return its manifest."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            # The process that held the lock may have done the work.
            manifest = read_document(folder / CURRENT)
            if manifest and manifest["spec"] == spec.settings():
                return manifest
            return _freeze_alone(study, folder, spec, progress)
    except OSError as error:
        raise UserError(
            f"The stimuli of [domains.{folder.name}] are new or have changed, and could not be frozen in "
            f"{folder}: {error}. Run `rademacher stimuli` on this study from an account that can write there."
        ) from error


def _freeze_alone(study: Path, folder: Path, spec: DomainSpec, progress: Progress) -> dict[str, Any]:
    kept = read_document(folder / pool_file(spec))
    try:
        pool = Pool.from_content(kept) if kept else read_source(study, folder, spec, progress)
        manifest = describe(spec, pool, choose(pool, spec))
    except UserError as error:
        raise UserError(f"[domains.{folder.name}]: {error}") from error
    # Only a pool that gave a domain is kept: after any message above, a mended source is read afresh.
    if not kept:
        write_document(folder / pool_file(spec), pool.to_content())
    write_document(folder / set_file(manifest["stimulus_set"]), manifest)
    write_document(folder / CURRENT, manifest)
    return manifest
