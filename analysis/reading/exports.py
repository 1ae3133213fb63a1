"""What one of our BIDS exports keeps beside its logs: each participant's row, the analysis plan and the design."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analysis.reading.sidecar import OTHER, Sidecar
from experiment.log.files import read_json
from plumbing.errors import UserError
from plumbing.tables import from_text, read_rows

PARTICIPANTS_FILE = "participants.tsv"
STUDY_FILE = "code/study.json"
"""Holds `analysis`, the study's analysis plan; `designs`, the [design] of each protocol; and `field_kinds`."""
MISSING = "n/a"
"""What BIDS writes into an empty cell."""
ORIGIN = "origin"
"""The column of participants.tsv that holds each session's `export_key`."""
SHARED_ID = "shared_id"
"""The column that says `yes` if another session had the same participant id, which pseudonyms would hide."""


def is_export_file(path: Path) -> bool:
    """Whether the file is named as an export's logs are."""
    return path.name.endswith("_beh.tsv")


def export_folder(log: Path) -> Path:
    """The top folder of the export that holds this log, which lies in sub-NNN/beh/."""
    return log.absolute().parent.parent.parent


@dataclass(frozen=True)
class Export:
    """An export's own records. Whatever is missing or damaged is empty: exports of release 1.1 have no plan."""

    participants: dict[str, dict[str, str]]
    """Each pseudonym's cells by column, without the empty ones."""
    study: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Export":
        participants = {}
        with suppress(UserError, ValueError):
            header, *rows = filter(None, read_rows(folder / PARTICIPANTS_FILE))
            for row in rows:
                cells = zip(header, row, strict=False)
                participants[row[0]] = {name: from_text(cell) for name, cell in cells if cell != MISSING}
        return cls(participants, read_json(folder / STUDY_FILE))

    def sidecar(self, log: Path) -> Sidecar:
        """What the session's .json would have told, as far as it was shared."""
        cells = self.participants.get(log.name.partition("_")[0], {})
        return Sidecar(
            texts=cells,
            fields=_with_prefix(cells, "field_"),
            interview=_with_prefix(cells, "interview_"),
            design=self.study.get("designs", {}).get(cells.get("protocol"), {}),
            field_kinds=self.study.get("field_kinds") or dict.fromkeys(_with_prefix(cells, "field_"), OTHER),
        )


def _with_prefix(cells: dict[str, str], prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): cell for name, cell in cells.items() if name.startswith(prefix)}
