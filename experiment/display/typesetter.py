"""Measures and wraps text, so that it fits its box on every machine alike."""

import atexit
import re
import shutil
import tempfile
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

from experiment.display.fonts import DEFAULT_BOLD_FONT, DEFAULT_FONT, for_pillow
from experiment.display.scene import Text
from plumbing.errors import UserError

LEADING = 1.35
_LAST_RESORT_SIZE = 6
_CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
# A line may break after a space, and between CJK characters, but not before their punctuation.
_PIECES = re.compile(f"[{_CJK}][、。，．！？：；）」』]* *|[^ {_CJK}]+ *| +")


@cache
def _local(path: Path) -> Path:
    """A copy of a lab's font on this machine: FreeType reads as it goes, and the study folder may vanish."""
    if path.parent == DEFAULT_FONT.parent:
        return path
    folder = tempfile.mkdtemp(prefix="rademacher-font-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(shutil.copyfile(path, Path(folder, "font")))


@lru_cache(maxsize=128)
def _load(path: Path, size: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(str(_local(path)), size)
    except OSError as error:
        raise UserError(
            f"The font {path} cannot be opened. Put a .ttf or .otf file into the study folder, "
            "and give its name as `font` in study.toml."
        ) from error


@lru_cache(maxsize=512)
def _width(font: ImageFont.FreeTypeFont, text: str) -> float:
    return font.getlength(for_pillow(text))


@lru_cache(maxsize=128)
def _wrap(font: ImageFont.FreeTypeFont, paragraph: str, width: int) -> tuple[str, ...]:
    if _width(font, paragraph) <= width:
        return (paragraph,)
    lines = [""]
    for piece in _PIECES.findall(paragraph):
        for part in [piece] if _width(font, piece.rstrip()) <= width else piece:
            joins = unicodedata.category(part[0]).startswith("M")
            if lines[-1] and not joins and _width(font, (lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    return tuple(line.rstrip() for line in lines)


@dataclass(frozen=True)
class Typesetter:
    """One font, in any size."""

    path: Path = DEFAULT_FONT

    def file(self, bold: bool) -> Path:
        return DEFAULT_BOLD_FONT if bold and self.path == DEFAULT_FONT else self.path

    def font(self, size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
        return _load(self.file(bold), size)

    def placed(self, text: Text) -> tuple[int, list[tuple[str, int]]]:
        """The size of the type, and each line with how far its middle is below the top of the box."""
        size, lines = self.fit(text)
        step = size * LEADING
        top = (text.box.h - step * len(lines)) / 2 if text.valign == "middle" else 0
        return size, [(line, round(top + step * (row + 0.5))) for row, line in enumerate(lines)]

    def width(self, text: str, size: int) -> float:
        return _width(self.font(size), text)

    def lines(self, text: Text, size: int) -> list[str]:
        """The text, wrapped to its box's width in type of this size."""
        font = self.font(size, text.bold)
        return [line for part in text.text.split("\n") for line in _wrap(font, part, text.box.w)]

    def fits_unshrunk(self, text: Text) -> bool:
        """Whether the text fits in the wanted size. For a long text this is far quicker than `fit`."""
        return len(self.lines(text, text.size)) <= int(text.box.h / (text.size * LEADING))

    def fit(self, text: Text) -> tuple[int, list[str]]:
        """The largest type, up to the wanted size, at which the text fits; and its lines."""
        for size in range(max(text.size, _LAST_RESORT_SIZE), _LAST_RESORT_SIZE - 1, -1):
            lines = self.lines(text, size)
            room = int(text.box.h / (size * LEADING))
            if text.scroll:
                return size, lines[-max(room, 1) :]
            if len(lines) <= room:
                break
        return size, lines
