"""File names, made from a user's text, that every system takes."""

import hashlib
import re

LONGEST = 40
"""In characters. On Windows a whole path ends at 260, and elsewhere a name ends at 255 bytes."""

_ILLEGAL = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]) *(\..*)?", re.IGNORECASE)


def portable(text: str) -> str:
    """The text itself if it is short and legal as a file's name, and otherwise its beginning with a hash of it."""
    is_legal = not (_ILLEGAL.search(text) or _WINDOWS_DEVICE.fullmatch(text) or text.endswith((".", " ")))
    if is_legal and 0 < len(text) <= LONGEST:
        return text
    ending = "-" + hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:8]
    return _ILLEGAL.sub("_", text).replace(".", "_")[: LONGEST - len(ending)] + ending
