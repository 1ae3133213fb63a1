"""The marks of exclusion and withdrawal: one small file for each such session, under allocation/."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from experiment.log import files
from experiment.paradigms.payment import Due
from experiment.study.contents import listing
from plumbing import atomic

Kind = Literal["exclusions", "withdrawn"]


def mark_file(study: Path, kind: Kind, session: str) -> Path:
    return study / "allocation" / kind / f"{session}.json"


class Withdrawn(NamedTuple):
    """All that is left of someone who withdrew."""

    id: str = ""
    """The `id_key` of their id, where that was known."""
    due: Due | None = None
    date: str = ""
    outcome: str = ""
    panel: str = ""
    participant: str = ""
    """Their id itself, only while it is needed to pay them."""
    in_a_table: str = ""
    """When a table of payments showed that id, if no bulk list can pay them. `withdraw` may then erase it."""

    def save(self, study: Path, session: str) -> None:
        path = mark_file(study, "withdrawn", session)
        path.parent.mkdir(parents=True, exist_ok=True)
        known = {name: value for name, value in self._asdict().items() if value}
        if self.due:
            known["due"] = self.due.record()
        atomic.replace(path, files.to_json({"session": session, **known}))


@dataclass
class Marks:
    """Who is excluded, and who has withdrawn, by session."""

    exclusions: dict[str, str] = field(default_factory=dict)
    """The experimenter's reason for each."""
    withdrawn: dict[str, Withdrawn] = field(default_factory=dict)
    damaged: list[Path] = field(default_factory=list)
    """Marks that cannot be read. They still apply to the session that they are named for."""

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

    def _add(self, kind: str, path: Path) -> None:
        saved = files.read_json(path)
        session = str(saved.get("session", path.stem))
        if not saved:
            if not re.fullmatch(r"[\w-]+", session):
                return
            self.damaged.append(path)
        if kind == "exclusions" and session == path.stem:
            self.exclusions[session] = str(saved.get("reason") or "").strip() or "no reason given"
        elif kind == "withdrawn" and ((saved and session == path.stem) or session not in self.withdrawn):
            due = None
            with suppress(KeyError, TypeError, ArithmeticError):
                due = Due.of_record(saved["due"])
            texts = {name: str(saved.get(name) or "") for name in Withdrawn._fields if name != "due"}
            self.withdrawn[session] = Withdrawn(due=due, **texts)
