"""Writes a session's log: a CSV row for each event, and a JSON record of everything else."""

import csv
import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from experiment.log import files
from experiment.log.columns import COMMON, FORMAT, Column, Value
from experiment.log.storage import Storage
from plumbing.tables import as_text


def _cell(value: Value) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return as_text(value)
    return str(round(float(value), 6)) if isinstance(value, float) else str(value)


class SessionLog:
    """A log being written, with `constants` on every row. Each call returns once `storage` has what it wrote."""

    def __init__(self, storage: Storage, columns: Sequence[Column], constants: Mapping[str, Value]) -> None:
        self._storage = storage
        self._blank = {column.name: "" for column in (*COMMON, *columns)}
        self._blank |= {name: _cell(value) for name, value in {"format": FORMAT, **constants}.items()}
        self._table = bytearray()
        self._lines: list[Sequence[str]] = []
        self.record: dict[str, Any] = dict(constants)
        self._add_lines([list(self._blank)])

    def start(self, row: Mapping[str, Value], record: Mapping[str, Any]) -> None:
        self._add_rows([{"phase": "start", "onset": 0.0, **row}])
        self.note(**record, status="running", started=files.timestamp())

    def write(self, *rows: Mapping[str, Value]) -> None:
        self._add_rows(rows)
        self._storage.save(self._table)

    def note(self, **entries: Any) -> None:
        self.record |= entries
        self._storage.save(self._table, files.to_json(self.record))

    def note_answer(self, group: str, name: str, answer: str) -> None:
        """Keep a free-text answer. It goes into the JSON only, so that the CSV is safe to open and to share."""
        self.note(**{group: {**self.record.get(group, {}), name: answer}})

    def end(self, status: str, onset: float, **entries: Any) -> None:
        self._add_rows([{"phase": "end", "status": status, "onset": onset}])
        checksum = hashlib.sha256(self._table).hexdigest()
        self.note(**entries, status=status, ended=files.timestamp(), csv_sha256=checksum)
        self._storage.close()

    @property
    def table(self) -> bytes:
        """The CSV so far."""
        return bytes(self._table)

    def rows(self) -> list[dict[str, str]]:
        """What has been written so far."""
        header, *lines = self._lines
        return [dict(zip(header, line, strict=True)) for line in lines]

    def _add_rows(self, rows: Iterable[Mapping[str, Value]]) -> None:
        lines = []
        for row in rows:
            cells = self._blank | {name: _cell(value) for name, value in row.items()}
            if len(cells) != len(self._blank):
                raise ValueError(f"undeclared log columns: {sorted(set(row) - set(self._blank))}")
            lines.append(list(cells.values()))
        self._add_lines(lines)

    def _add_lines(self, lines: Sequence[Sequence[str]]) -> None:
        self._lines += lines
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        self._table += text.getvalue().encode("utf-8")
