"""Bytes to text, with a note whenever the encoding had to be guessed."""

import codecs
import re
from itertools import islice

from plumbing.errors import UserError

NOTE_OPENING = "Read as "
"""How the note on an encoding begins."""

_WORDS_SHOWN = 5
_NOT_TEXT = "It is not text, or is damaged by stray zero bytes. Save it as CSV UTF-8 or as .xlsx."


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the note. Without `encoding`, chardet chooses it; for Unicode, that is no guess."""
    name = codec_name(encoding or _detected(data))
    try:
        text = data.decode(name).removeprefix("\ufeff").rstrip("\0\x1a")
    except UnicodeError as error:
        raise UserError(
            f"It is not text, or not valid {name}. Save it as CSV UTF-8, or name its encoding (--encoding, or "
            "`encoding` in study.toml)."
        ) from error
    if "\0" in text:
        raise UserError(f"It is not text in {name}. Correct the encoding." if encoding else _NOT_TEXT)
    return text, "" if encoding or name.startswith("utf") or text.isascii() else _note(name, text)


def codec_name(encoding: str) -> str:
    """Python's name for a text encoding. Raises UserError if there is none."""
    try:
        "a".encode(encoding)
        return re.sub(r"^cp(?=125\d$)", "windows-", codecs.lookup(encoding).name)
    except (LookupError, ValueError) as error:
        raise UserError(
            f"There is no encoding {encoding!r}. Some are utf-8, utf-16, windows-1250, windows-1252 and gb18030."
        ) from error


def _detected(data: bytes) -> str:
    import chardet  # Slow to import, and our own logs do without it.

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    return found["encoding"] or "utf-8"  # It takes a table that opens with BMI for a bitmap.


def _note(encoding: str, text: str) -> str:
    lines = (line for line in text.splitlines() if not line.isascii())
    words = (word for line in islice(lines, 1000) for word in re.split(r'[\t ,;|"]+', line))
    shown = list(dict.fromkeys(word[:30] for word in words if not word.isascii()))[:_WORDS_SHOWN]
    return (
        f"{NOTE_OPENING}{encoding}, which is a guess, and gives {', '.join(shown)}. If these are misspelt, name the "
        "encoding (--encoding, or `encoding` in study.toml) or save the file as CSV UTF-8."
    )
