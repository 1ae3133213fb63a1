"""Notes on sessions, and corrections of their ids and fields. A log is never rewritten: every reader applies these.

Each is a small file of its own under allocation/corrections, so that stations' folders can be merged by copying.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from experiment.log import files
from experiment.study.contents import listing
from plumbing import atomic

NOTE, ID, FIELD = KINDS = ("note", "id", "field")


class Correction(NamedTuple):
    """One entry. The id that was corrected is not in it, as that may be somebody else's."""

    order: int
    """Nanoseconds on the writer's clock, and later than any entry that they could see. The latest counts."""
    session: str
    time: str
    kind: str
    name: str
    """The field's, if it is of one."""
    value: str
    reason: str


@dataclass
class Corrections:
    """Each session's entries, oldest first."""

    of_session: dict[str, list[Correction]] = field(default_factory=dict)
    damaged: list[Path] = field(default_factory=list)

    @classmethod
    def of(cls, studies: Iterable[Path]) -> "Corrections":
        """The entries in these folders. A syncing program's second copy of one counts once."""
        found, every = cls(), set()
        for path in (Path(entry) for study in studies for entry in listing(_folder(study))):
            record = files.read_json(path)
            if isinstance(record.get("order"), int) and record.get("kind") in KINDS:
                every.add(
                    Correction(
                        record["order"], *(str(record.get(name, "")) for name in Correction._fields[1:])
                    )
                )
            else:
                found.damaged.append(path)
        for each in sorted(every):
            found.of_session.setdefault(each.session, []).append(each)
        return found

    def participant(self, session: str, logged: str) -> str:
        """The session's id as it now stands."""
        return next(reversed(self._values(session, ID)), logged)

    def fields(self, session: str) -> dict[str, str]:
        return {each.name: each.value for each in self.of_session.get(session, ()) if each.kind == FIELD}

    def notes(self, session: str) -> list[str]:
        return self._values(session, NOTE)

    def add(self, study: Path, session: str, kind: str, value: str, name: str = "", reason: str = "") -> None:
        """Write an entry into the study."""
        earlier = self.of_session.setdefault(session, [])
        order = max([time.time_ns(), *(each.order + 1 for each in earlier)])
        earlier.append(Correction(order, session, files.timestamp(), kind, name, value, reason))
        _folder(study).mkdir(parents=True, exist_ok=True)
        atomic.replace(_folder(study) / f"{session}.{order}.json", files.to_json(earlier[-1]._asdict()))

    def _values(self, session: str, kind: str) -> list[str]:
        return [each.value for each in self.of_session.get(session, ()) if each.kind == kind]


def _folder(study: Path) -> Path:
    return study / "allocation" / "corrections"
