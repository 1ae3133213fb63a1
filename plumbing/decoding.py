"""Bytes to text, with a note whenever the encoding was not UTF-8."""

import codecs
import re
from itertools import islice

from plumbing.errors import UserError

NOTE_OPENING = "Read as "
"""How the note on an encoding begins."""

_WORDS_SHOWN = 5
# A few accents fit many encodings about equally well. Near ties go to the commonest; see benchmarks/tables.py.
_WEIGHTS = {"cp1252": 1.6}
_DIGITS_AND_MARKS_TO_SPACES = bytes(byte if byte >= 64 else 32 for byte in range(256))
_NOT_TEXT = "It is not text, or is damaged by stray zero bytes. Save it as CSV UTF-8 or as .xlsx."


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the note, which is empty for UTF-8. Without `encoding`, chardet chooses it."""
    name = codec_name(encoding) if encoding else _detected(data)
    try:
        text = data.decode(name).removeprefix("\ufeff").rstrip("\0\x1a")
    except UnicodeError as error:
        raise UserError(
            f"It is not valid {name}. Save it as CSV UTF-8, or name its encoding (--encoding, or `encoding` in "
            "study.toml)."
        ) from error
    if "\0" in text:
        raise UserError(f"It is not text in {name}. Correct the encoding." if encoding else _NOT_TEXT)
    return text, "" if name.startswith("utf-8") else _note(name, text)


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

    evidence = _evidence(data)
    guesses = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(evidence) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _WEIGHTS.get(guess["encoding"] or "", 1))
    if best["encoding"] is None:
        raise UserError(_NOT_TEXT)
    return codec_name(best["encoding"])


def _evidence(data: bytes) -> bytes:
    """The table's words, each once: chardet models prose, and digits and repeated cells drown the letters."""
    if b"\0" in data.rstrip(b"\0\x1a"):
        return data  # Characters are wider than a byte, or it is no text.
    if data.isascii():
        return b""
    words = dict.fromkeys(data.translate(_DIGITS_AND_MARKS_TO_SPACES).split())
    return b"\n" + b"\n".join(sorted(words, key=bytes.isascii)) + b"\n"


def _note(encoding: str, text: str) -> str:
    lines = (line for line in text.splitlines() if not line.isascii())
    words = (word for line in islice(lines, 1000) for word in re.split(r'[\t ,;|"]+', line))
    if shown := list(dict.fromkeys(word[:30] for word in words if not word.isascii()))[:_WORDS_SHOWN]:
        return (
            f"{NOTE_OPENING}{encoding}, which gives {', '.join(shown)}. If these are misspelt, name the "
            "encoding (--encoding, or `encoding` in study.toml) or save the file as CSV UTF-8."
        )
    return f"{NOTE_OPENING}{encoding}."
