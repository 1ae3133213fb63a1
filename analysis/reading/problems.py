"""Everything that was left out or looks wrong."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from plumbing.english import printable
from plumbing.errors import UserError

LEFT_OUT, WARNING, NOTE = "left out", "warning", "note"
_IN_A_MESSAGE = 50

WITHDRAWN = (
    "It holds a session whose participant withdrew. It is used nowhere, and their part should be deleted."
)


class Problems:
    """The list of what was left out, warnings and notes. `--strict` fails on the first two."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, str, str]] = []

    def left_out(self, file: Path | str, reason: str) -> None:
        self._add(file, reason, LEFT_OUT)

    def warning(self, file: Path | str, reason: str) -> None:
        self._add(file, reason, WARNING)

    def note(self, file: Path | str, reason: str) -> None:
        self._add(file, reason, NOTE)

    def _add(self, file: Path | str, reason: str, level: str) -> None:
        self._rows.append((printable(file), printable(reason), level))

    def table(self) -> pd.DataFrame:
        """The gravest first."""
        rows = sorted(
            dict.fromkeys(self._rows), key=lambda row: ([LEFT_OUT, WARNING, NOTE].index(row[2]), row[0])
        )
        return pd.DataFrame(rows, columns=["file", "reason", "level"])


class NothingToScore(UserError):
    """There are no results. `problems` says why, and `files` are the tables that were opened."""

    def __init__(self, headline: str, problems: Problems, files: Sequence[Path]) -> None:
        self.headline, self.problems, self.files = headline, problems.table(), files
        lines = [f"  {row.file}: {row.reason}" for row in self.problems.head(_IN_A_MESSAGE).itertuples()]
        if more := len(self.problems) - len(lines):
            lines.append(f"  ... and {more:,} more.")
        cure = "Run or pilot a session first, or give the folder that holds the logs."
        super().__init__("\n".join([headline, *(lines or [cure])]))
