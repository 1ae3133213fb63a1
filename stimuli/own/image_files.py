"""The images in a lab's folder or in its subfolders, and the id of each."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from plumbing.errors import UserError
from stimuli.store.choice import match_key

_READABLE = {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm"}
_UNREADABLE = {".heic", ".heif", ".avif", ".svg", ".eps", ".psd"}


@dataclass(frozen=True)
class ImageFiles:
    """What was found in a source."""

    source: Path
    paths: dict[str, Path]
    """By id: the file's name, less its extension if that is enough, and after its subfolder if that is needed."""
    passed_over: int
    """How many other files and folders there are."""

    @cached_property
    def subfolders(self) -> list[Path]:
        """Those that the images lie in, in alphabetical order; none if they lie directly in the source."""
        folders = {path.parent for path in self.paths.values()} - {self.source}
        return sorted(folders, key=lambda folder: (match_key(folder.name), folder.name))

    def id_of(self, written: str) -> str | None:
        """The id of the image that a table names by its id, its file's name or a path."""
        return next((self._ids[key] for key in map(_key, path_endings(written)) if key in self._ids), None)

    @cached_property
    def _ids(self) -> dict[str, str]:
        ids: dict[str, str] = {}
        for name, path in self.paths.items():
            file = f"{path.parent.name}/{path.name}" if "/" in name else path.name
            ids |= {_key(name): name, _key(file): name}
        return ids


def path_endings(written: str) -> list[str]:
    """The ends of a path that may name an image: its subfolder with its file, and then its file alone."""
    parts = written.replace("\\", "/").split("/")
    return ["/".join(parts[-2:]), parts[-1]]


def find_images(source: Path, not_searched: Path) -> ImageFiles:
    """The images directly in the folder or, if there are none, those in its subfolders."""
    entries = _entries(source)
    images = _images_among(entries)
    if not images:
        for folder in [
            each for each in entries if each.is_dir() and each.resolve() != not_searched.resolve()
        ]:
            inner = _entries(folder)
            if own := _images_among(inner):
                images += own
                entries.remove(folder)
                entries += inner
            elif any(_images_among(_entries(deeper)) for deeper in inner if deeper.is_dir()):
                raise UserError(
                    f"{folder} has its images in further subfolders, and only one level is searched. Move them "
                    "up, or set source to the folder that has a subfolder for each category."
                )
    if not images:
        raise UserError(
            f"{source} holds no images. Put them directly in it, or in a subfolder for each category."
        )
    return ImageFiles(source, _by_id(images), len(entries) - len(images))


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _images_among(entries: list[Path]) -> list[Path]:
    for path in entries:
        if path.suffix.lower() in _UNREADABLE:
            raise UserError(
                f"{path.parent} holds images in a format that cannot be shown, such as {path.name}. "
                "Save them as PNG or JPEG, and move the originals out of the folder."
            )
    return [path for path in entries if path.suffix.lower() in _READABLE and not path.is_dir()]


def _by_id(images: list[Path]) -> dict[str, Path]:
    stems = Counter((path.parent, match_key(path.stem)) for path in images)
    needs_subfolder = len({stem for _, stem in stems}) < len(stems)
    named = {}
    for path in images:
        name = path.stem if stems[path.parent, match_key(path.stem)] == 1 else path.name
        if needs_subfolder:
            name = f"{path.parent.name}/{name}"
        named[unicodedata.normalize("NFC", name)] = path
    return dict(sorted(named.items()))


def _key(name: str) -> str:
    return match_key(" ".join(name.split()))
