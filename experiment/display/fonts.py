"""The font that comes with the install, and whether a font can show a study's texts."""

import re
import sys
import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import features

from plumbing.errors import UserError


def _matplotlib_fonts() -> Path:
    # Found without importing matplotlib, which would delay the first screen.
    spec = find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise UserError("matplotlib, which brings the font, is not installed. Install the package again.")
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"


DEFAULT_FONT = _matplotlib_fonts() / "DejaVuSans.ttf"
DEFAULT_BOLD_FONT = DEFAULT_FONT.with_name("DejaVuSans-Bold.ttf")

NO_SHAPING = "This script needs the FriBiDi library, with which Pillow joins and orders letters. " + {
    "win32": "Copy fribidi-0.dll, from the conda-forge or MSYS2 package fribidi, into a folder on the PATH.",
    "darwin": "Run `brew install fribidi`, and link its libfribidi.dylib into /usr/local/lib if it is not there.",
}.get(sys.platform, "On Debian or Ubuntu, install the package libfribidi0.")

_HEBREW_OR_ARABIC = re.compile("[\u0590-\u06ff]")


def missing_glyphs(font: Path, text: str) -> list[str]:
    """The characters of a text that the font does not have."""
    from fontTools.ttLib import TTFont

    with TTFont(font, fontNumber=0, lazy=True) as face:
        covered = face.getBestCmap() or {}
    visible = {
        char
        for char in text + "".join(map(for_pillow, text.split()))
        if unicodedata.category(char) not in ("Cc", "Cf")
    }
    return sorted(char for char in visible if ord(char) not in covered)


def right_to_left(text: str) -> bool:
    """Whether a text's first letter is of a script that runs from the right."""
    directions = (unicodedata.bidirectional(char) for char in text)
    return next((direction != "L" for direction in directions if direction in ("L", "R", "AL")), False)


def can_shape(text: str) -> bool:
    """Whether a text will come out right here.

    Without FriBiDi, which Pillow's wheels lack, Hebrew and Arabic do, unless they have vowel points. The scripts of
    South and South-East Asia do not.
    """
    shaped = (char for char in text if "\u0590" <= char <= "\u109f" or "\u1780" <= char <= "\u17ff")
    return _has_fribidi() or all(char <= "\u06ff" and not unicodedata.combining(char) for char in shaped)


def for_pillow(line: str) -> str:
    """A line as Pillow must be given it: without FriBiDi, with its letters joined and in order from the left."""
    if _has_fribidi() or not _HEBREW_OR_ARABIC.search(line):
        return line
    from arabic_reshaper import reshape
    from bidi.algorithm import get_display

    return str(get_display(reshape(line)))


@cache
def _has_fribidi() -> bool:
    return bool(features.check("raqm"))
