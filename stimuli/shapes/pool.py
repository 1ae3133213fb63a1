"""The shape domain: its labels, and its pictures from the user's cache or freshly rendered."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

from plumbing.progress import Progress
from stimuli.pool import Candidate, Pool
from stimuli.shapes.series import render_series
from stimuli.store.cache import cache_folder
from stimuli.store.documents import checksum, write_whole

COUNT = 321
RECIPE = "spiked-ball-v1"
"""Names the pictures in the cache and in the stimulus set. Any change to how they look needs a new name."""

_FILES = [f"{index:03d}.png" for index in range(COUNT)]
_CREDIT = "Rendered shapes from spiky to smooth: our reconstruction, not the paper's own pictures."


def shape_pool(folder: Path, progress: Progress) -> Pool:
    """The built-in shapes, with their pictures written into `folder`."""
    pictures = dict(zip(_FILES, _pictures(progress), strict=True))
    for file, png in pictures.items():
        write_whole(folder / file, png)
    candidates = tuple(_shape(file, index / (COUNT - 1)) for index, file in enumerate(_FILES))
    return Pool(
        "image", "shapes", _CREDIT, candidates, {file: checksum(png) for file, png in pictures.items()}
    )


def _shape(file: str, x: float) -> Candidate:
    labels = {"threshold": 1 if x >= 0.5 else -1, "band": 1 if 0.25 <= x <= 0.75 else -1}
    return Candidate(Path(file).stem, labels=labels, features={"x": x}, image=file, origin=RECIPE)


def _pictures(progress: Progress) -> list[bytes]:
    # One archive: it appears whole or not at all, and its CRCs tell when it has been damaged.
    cached = cache_folder() / f"{RECIPE}.zip"
    with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(cached) as archive:
        return [archive.read(file) for file in _FILES]
    pictures = []
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file, png in zip(_FILES, render_series(COUNT), strict=True):
            archive.writestr(file, png)
            pictures.append(png)
            progress("Rendering shapes", len(pictures), COUNT)
    # Without a cache the next study only takes longer.
    with suppress(OSError):
        write_whole(cached, packed.getvalue())
    return pictures
