"""The files of a frozen domain: written whole or not at all, and checked when read."""

import hashlib
import json
from pathlib import Path
from typing import Any

from plumbing import atomic
from plumbing.errors import UserError

FORMAT = 1
RESTORE = (
    "Copy the study's stimuli folder again from a backup or from another workstation. "
    "If nobody has been run yet, you may delete that folder instead, and it is made again."
)


class DamagedDocument(UserError):
    """A frozen file that does not match its checksum."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged or was edited. {RESTORE}")


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(content: object) -> str:
    """A checksum of JSON data that does not depend on line endings, spacing or the order of keys."""
    return checksum(json.dumps(content, sort_keys=True, separators=(",", ":")).encode("ascii"))


def write_whole(path: Path, data: bytes, sync: bool = False) -> None:
    """Writes a file atomically. Pictures are not synced: there are hundreds, and checksums show any loss."""
    path.parent.mkdir(parents=True, exist_ok=True)
    atomic.replace(path, data, sync)


def write_document(path: Path, content: dict[str, Any]) -> None:
    """Writes JSON with its format and checksum, synced to the disk."""
    document = {"format": FORMAT, "checksum": fingerprint(content), "content": content}
    write_whole(path, json.dumps(document, ensure_ascii=False).encode("utf-8") + b"\n", sync=True)


def read_document(path: Path) -> dict[str, Any] | None:
    """The content that `write_document` wrote, or None if there is no such file."""
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise UserError(
                f"{path} has format {document['format']}, and this version of human-rademacher reads up to "
                f"format {FORMAT}. Upgrade human-rademacher on this computer."
            )
        content: dict[str, Any] = document["content"]
        intact = document["checksum"] == fingerprint(content)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the folder's permissions.") from error
    except (ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        raise DamagedDocument(path)
    return content
