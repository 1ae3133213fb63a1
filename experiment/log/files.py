"""The versioned JSON records of a study: a session's own, and those of the allocation folder."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from experiment.log.columns import FORMAT
from plumbing.errors import UserError


class NewerFormat(UserError):
    """A file was written by a later release."""


def timestamp() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def to_json(record: Mapping[str, Any]) -> bytes:
    text = json.dumps({"format": FORMAT, **record}, ensure_ascii=False) + "\n"
    # A lone surrogate, as Windows delivers half an emoji, becomes a valid JSON escape.
    return text.encode("utf-8", "backslashreplace")


def require_known_format(version: object, path: Path) -> None:
    """Raise NewerFormat if the file is of a format that this release cannot read."""
    if str(version).isdecimal() and int(str(version)) > FORMAT:
        raise NewerFormat(
            f"{path} is in format {version}, and this release reads up to format {FORMAT}. "
            "Upgrade human-rademacher on this machine."
        )


def read_json(path: Path) -> dict[str, Any]:
    """The file's record; empty if the file is gone, or its writer was killed before it had content."""
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    if not isinstance(record, dict):
        return {}
    require_known_format(record.get("format"), path)
    return record
