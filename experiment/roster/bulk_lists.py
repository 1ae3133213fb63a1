"""The study's copy of each bulk list of payments that was written, so that no amount goes into a second one."""

import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from experiment.log import files
from experiment.study.contents import listing
from plumbing import atomic
from plumbing.errors import UserError


class Line(NamedTuple):
    session: str
    participant: str
    """Empty once they have withdrawn."""
    amount: str


class BulkList(NamedTuple):
    path: Path
    number: int
    time: str
    currency: str
    lines: list[Line]

    @classmethod
    def new(cls, study: Path, number: int, currency: str, lines: list[Line]) -> "BulkList":
        # The random part keeps two stations' lists from replacing each other when their folders are merged.
        path = _folder(study) / f"{number:04}-{secrets.token_hex(4)}.json"
        return cls(path, number, files.timestamp(), currency, lines)

    def save(self) -> None:
        self.path.parent.mkdir(exist_ok=True)
        lines = [line._asdict() for line in self.lines]
        atomic.replace(
            self.path,
            files.to_json(
                {"number": self.number, "time": self.time, "currency": self.currency, "lines": lines}
            ),
        )

    def forget(self, session: str) -> None:
        """Take a session's id out of the copy. Its amount stays listed."""
        lines = [line._replace(participant="") if line.session == session else line for line in self.lines]
        if lines != self.lines:
            self._replace(lines=lines).save()


def read_lists(studies: Iterable[Path], strict: bool = False) -> list[BulkList]:
    """The lists in their order. With `strict`, a damaged one raises UserError."""
    found: list[BulkList] = []
    for path in (Path(entry) for study in studies for entry in listing(_folder(study))):
        saved = files.read_json(path)
        try:
            lines = [Line(**line) for line in saved["lines"]]
            if not any(lines == earlier.lines for earlier in found):  # A syncing program's second copy.
                found.append(BulkList(path, saved["number"], saved["time"], saved["currency"], lines))
        except (KeyError, TypeError) as error:
            if strict:
                raise UserError(
                    f"{path} is damaged, and it tells who is in an earlier list. Copy it from a backup."
                ) from error
    return found


def _folder(study: Path) -> Path:
    return study / "allocation" / "payments"
