"""A log's .json, which holds its interview, fields, plan and checksum."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from plumbing.english import printable
from plumbing.errors import UserError
from plumbing.tables import read_bytes


@dataclass(frozen=True)
class Sidecar:
    """The texts of a log's .json. Thousands of plans would fill the memory, so the rest is read on request."""

    origin: Path | None = None
    """The .json file, if the session has one."""
    texts: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    interview: dict[str, str] = field(default_factory=dict)
    design: dict[str, int] = field(default_factory=dict)
    """The study's [design], for a session that has no .json to tell it."""

    def whole(self) -> dict[str, Any]:
        if self.origin is None:
            return {}
        try:
            return _load(self.origin)
        except UserError as error:
            raise UserError(f"{self.origin} changed during the analysis. Analyze again.") from error


def read_sidecar(path: Path) -> Sidecar:
    """The sidecar at this path. Raises UserError, without the file's name, if it is missing or damaged."""
    content = _load(path)
    return Sidecar(path, _texts(content), _texts(content.get("fields")), _texts(content.get("interview")))


def _load(path: Path) -> dict[str, Any]:
    if not os.path.isfile(path):
        raise UserError("is missing")
    try:
        content = json.loads(read_bytes(path))
    except (UserError, ValueError, RecursionError) as error:
        raise UserError("is damaged") from error
    if not isinstance(content, dict):
        raise UserError("is damaged")
    return content


def _texts(content: object) -> dict[str, str]:
    if not isinstance(content, dict):
        return {}
    return {
        printable(key): printable(value).strip()
        for key, value in content.items()
        if isinstance(value, (str, int, float))
    }
