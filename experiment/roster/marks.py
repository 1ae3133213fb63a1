"""The marks of exclusion and withdrawal: one small file for each such session, under allocation/."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from experiment.log import files
from experiment.paradigms.payment import Due
from experiment.study.contents import listing
from experiment.study.folder import digest

Kind = Literal["exclusions", "withdrawn"]


def folded(participant: str) -> str:
    """An id as it is compared: letter case and the way that a letter was typed make no other person."""
    return unicodedata.normalize("NFKC", participant.strip()).casefold()


def id_key(participant: str) -> str:
    """A hash that stands for an id in marks. For someone known only from a table, it is their session too."""
    return f"t{digest(folded(participant), 12)}"


def keys_in_a_table(participant: str) -> set[str]:
    """The `id_key` of each id that a table's may stand for. A spreadsheet turns 007 into 7."""
    typed = folded(participant)
    widths = range(len(typed), 9) if typed.isdecimal() and not typed.startswith("0") else ()
    return {id_key(typed), *(id_key(typed.zfill(width)) for width in widths)}


def export_key(session: str) -> str:
    """A hash that stands for a session in an export, and tells nothing to anyone who lacks the study."""
    return f"e{digest(session, 12)}"


def mark_file(study: Path, kind: Kind, session: str) -> Path:
    return study / "allocation" / kind / f"{session}.json"


@dataclass
class Marks:
    """Who is excluded, and who has withdrawn."""

    exclusions: dict[str, str] = field(default_factory=dict)
    """Session -> reason."""
    withdrawn: dict[str, str] = field(default_factory=dict)
    """Session -> its participant's `id_key`, where the mark has one."""
    damaged: list[Path] = field(default_factory=list)
    """Marks that cannot be read. They still apply to the session that they are named for."""
    unclear: dict[str, str] = field(default_factory=dict)
    """As `withdrawn`, the sessions with a form whose answer after the debrief is neither yes nor no."""
    paid: dict[str, tuple[str, Due]] = field(default_factory=dict)
    """The date and the payment of each withdrawn session that earned one."""

    @classmethod
    def of(cls, studies: Iterable[Path]) -> "Marks":
        """The marks in these folders. A syncing program's second copy of an exclusion is none: it outlives --undo."""
        marks = cls()
        for study in studies:
            for kind in ("exclusions", "withdrawn"):
                for path in map(Path, listing(study / "allocation" / kind)):
                    if path.suffix == ".json":
                        marks._add(kind, path)
        return marks

    def add_refusal(self, session: str, participant: str) -> None:
        """Count a session as withdrawn although it has no mark. The id may be empty."""
        self.withdrawn[session] = self.withdrawn.get(session) or (id_key(participant) if participant else "")

    def _add(self, kind: str, path: Path) -> None:
        record = files.read_json(path)
        session = str(record.get("session", path.stem))
        if not record:
            if not re.fullmatch(r"[\w-]+", session):
                return
            self.damaged.append(path)
        if kind == "withdrawn":
            with suppress(KeyError, TypeError, ArithmeticError):
                self.paid[session] = str(record["date"]), Due.of_record(record["due"])
            self.withdrawn[session] = str(record.get("id") or self.withdrawn.get(session, ""))
        elif session == path.stem:
            self.exclusions[session] = str(record.get("reason") or "").strip() or "no reason given"
