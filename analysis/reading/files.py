"""Sends each file to the reader that suits it. One bad file never stops the rest."""

import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from analysis.reading.discover import EVENT_LOG, is_event_log
from analysis.reading.exports import Export, export_folder, is_export_file
from analysis.reading.logs import CUT_OFF, LoadedFile, sessions_of
from analysis.reading.options import ColumnMap, OptionEffects, option
from analysis.reading.problems import Problems
from analysis.reading.session_data import SessionData, Table, TableReader, UnrelatedTable, schema
from analysis.reading.sidecar import Sidecar, load, sidecar_of
from experiment.log import bulk
from experiment.log.parsing import OPENING, parse_log_or_table
from experiment.log.reader import logs_in, without_cut_line
from experiment.roster.file_entries import entry_of_finished_log
from plumbing.errors import UserError
from plumbing.progress import Progress
from plumbing.tables import TABLE_SUFFIXES, read_bytes, why_unreadable

_JOINED_BYTES = 4_000_000
_LONG_REFUSAL = 200


@dataclass(frozen=True)
class FileReader:
    """Turns files into sessions. `read_table` is offered every table that is no log."""

    read_table: TableReader
    column_map: ColumnMap
    problems: Problems
    _effects: OptionEffects = field(default_factory=OptionEffects)
    _refused: dict[str, Path] = field(default_factory=dict)
    _exports: dict[Path, Export] = field(default_factory=dict)

    def read(self, paths: list[Path], progress: Progress) -> list[SessionData]:
        """The sessions in these files. Options that had no effect on any of them are reported."""
        sessions: list[SessionData] = []
        unchanged: dict[tuple[bytes, str], list[LoadedFile]] = {}
        being_parsed: list[tuple[list[LoadedFile], Future[list[bulk.TypedLog | None]]]] = []
        size = 0
        # Arrow parses without the interpreter's lock, so one lot of logs is parsed while the next is loaded.
        with ThreadPoolExecutor(1) as parser:
            for done, path in enumerate(paths, 1):
                if file := self._load(path):
                    if kind := file.bulk_kind():
                        unchanged.setdefault(kind, []).append(file)
                        size += len(file.data)
                    else:
                        sessions += self._read_closely(file)
                if size > _JOINED_BYTES or done == len(paths):
                    sessions += self._parsed(being_parsed)
                    being_parsed = [
                        (
                            files,
                            parser.submit(
                                bulk.read_together, [each.data for each in files], header, schema(paradigm)
                            ),
                        )
                        for (header, paradigm), files in unchanged.items()
                    ]
                    unchanged, size = {}, 0
                if done % 50 == 0 or done == len(paths):
                    progress("Reading", done, len(paths))
            sessions += self._parsed(being_parsed)
        self._effects.report(self.column_map, self.problems, anything_read=bool(sessions))
        return sessions

    def _parsed(
        self, lots: list[tuple[list[LoadedFile], Future[list[bulk.TypedLog | None]]]]
    ) -> Iterator[SessionData]:
        """The sessions of logs that were parsed together. One that turned out irregular is read cell by cell."""
        for files, logs in lots:
            for file, log in zip(files, logs.result(), strict=True):
                yield from [file.session(log, file.finished)] if log else self._read_closely(file)

    def _load(self, path: Path) -> LoadedFile | None:
        try:
            if not os.path.isfile(path):
                raise UserError("It is a broken link, or not an ordinary file.")
            data = read_bytes(path)
        except UserError as error:
            self.problems.left_out(path, str(error))
            return None
        sidecar, warnings, finished = Sidecar(), [], None
        checksum = hashlib.sha256(data).hexdigest()
        try:
            if is_export_file(path):
                sidecar = self._export_of(path).sidecar(path)
            else:
                saved = load(path.with_suffix(".json"))
                sidecar = sidecar_of(path.with_suffix(".json"), saved)
                finished = entry_of_finished_log(data, checksum, saved)
        except UserError as error:
            warnings.append(
                f"Its .json {error}, so it has no interview, fields or checksum. The answers are used."
            )
        whole = without_cut_line(data)
        if len(whole) < len(data):
            warnings.append(CUT_OFF)
        return LoadedFile(path, whole, checksum, sidecar, warnings, finished)

    def _export_of(self, path: Path) -> Export:
        folder = export_folder(path)
        if folder not in self._exports:
            self._exports[folder] = Export.read(folder)
        return self._exports[folder]

    def _read_closely(self, file: LoadedFile) -> list[SessionData]:
        """The sessions in any file but an unchanged log, read cell by cell."""
        problems, encoding = self.problems, self.column_map.encoding
        try:
            parsed = parse_log_or_table(file.data, encoding)
        except UserError as error:
            self._report_no_table(file.path, why_unreadable(file.path, error))
            return []
        if encoding and "" in parsed.worksheets and not file.data.startswith(OPENING):
            self._effects.met.add(option("encoding", encoding))
        sheets = {name: rows for name, rows in parsed.worksheets.items() if any(rows)}
        sessions, unrelated = [], {}
        for name, rows in sheets.items():
            table = Table(file.path, rows, name if len(sheets) > 1 else "", self.column_map, self._effects)
            try:
                sessions += self._read_worksheet(table, file)
            except UnrelatedTable as error:
                unrelated[name] = str(error)
            except UserError as error:
                problems.left_out(file.path, self._said_once(str(error), file.path))
        if len(unrelated) == len(sheets):
            largest = max(sheets, key=lambda name: len(sheets[name]), default="")
            reason = self._said_once(unrelated.get(largest, "The file is empty."), file.path)
            self._report_no_table(file.path, reason)
        else:
            for name in unrelated:
                problems.note(file.path, f"Sheet {name!r} is not a table of answers.")
        if parsed.note:
            problems.note(file.path, parsed.note)
        return sessions

    def _report_no_table(self, path: Path, reason: str) -> None:
        """A .txt or an unknown ending may be a lab's notes. Any other unread file may be data gone wrong."""
        if is_event_log(path):
            self.problems.note(path, EVENT_LOG)
        elif path.suffix.lower() == ".txt" or path.suffix.lower() not in TABLE_SUFFIXES:
            self.problems.note(path, reason)
        else:
            self.problems.left_out(path, reason)

    def _said_once(self, refusal: str, path: Path) -> str:
        """The refusal, cut short if another file had the same: a runner's hundred files have the same headings."""
        first = self._refused.setdefault(refusal, path)
        if first == path or len(refusal) < _LONG_REFUSAL:
            return refusal
        return f"{refusal.partition('. ')[0]}. The cure is as for {first}."

    def _read_worksheet(self, table: Table, file: LoadedFile) -> list[SessionData]:
        if (logs := logs_in(file.path, table.rows, file.sidecar.texts)) is not None:
            return sessions_of(logs, table, file, self.problems)
        if file.edited:
            raise UserError("It is a log whose header was changed. Restore the original.")
        return self.read_table(table, self.problems)
