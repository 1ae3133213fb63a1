"""Whose answers a file holds, and whether they are all there."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from experiment.log import data_use, files
from experiment.log.columns import DATA_USE, RIGHT_ANSWERS
from experiment.log.parsing import OPENING, parse_log_or_table
from experiment.log.reader import Log, logs_in, without_cut_line
from experiment.paradigms import registry
from experiment.paradigms.payment import Payment, score_of
from experiment.roster.forms import Form, read_forms
from plumbing.errors import UserError
from plumbing.headers import header_with
from plumbing.tables import Rows, from_text, parse_number, read_bytes

LOG, FORM, TABLE = "log", "form", "table"
RECORD = "record"
"""A log's .json that holds a no, and is apart from its .csv, as a syncing program's second copy is."""

_OF_A_TABLE = ("participant", "domain", "task", "n", "role", "label", "response")


class FileEntry(NamedTuple):
    """One person's answers in one file: a log, a filled entry form, or rows of a table of answers."""

    kind: str
    session: str
    participant: str
    source: str = "human"
    paradigm: str = ""
    place: str = ""
    """A log's slot, or a table's condition."""
    complete: bool = False
    """For a form, only that it has no faulty row: its packet says what else is due."""
    status: str = ""
    answers: dict[str, str] | None = None
    """A form's sums and items."""
    partial: bool = False
    """Whether a log that is not complete has a block that is."""
    data_use: str = ""
    """What the participant said after the debrief, as `log.data_use` has the answers."""
    started: str = ""
    seconds: float | None = None
    """How long a session lasted, up to its last row."""
    due: dict[str, str] | None = None
    """What a log has earned, as `Due.record` gives it."""


def entries_in(path: Path) -> list[FileEntry]:
    """Everyone in the file; nobody if it cannot be read, of which `analyze` tells the cause. Raises NewerFormat."""
    try:
        data = read_bytes(path)
        record = files.read_json(path.with_suffix(".json")) if data.startswith(OPENING) else {}
        answer = data_use.of_record(record)
        if finished := _as_finished(record, data):
            return [
                finished._replace(
                    data_use=answer, **_from_record(record, "finished", record.get(RIGHT_ANSWERS, 0))
                )
            ]
        return [
            entry._replace(data_use=answer) if entry.session == record.get("session") else entry
            for rows in parse_log_or_table(without_cut_line(data)).worksheets.values()
            for entry in _in_worksheet(path, rows, record)
        ]
    except files.NewerFormat:
        raise
    except (UserError, OSError):
        return []


def refusals_in_record(path: Path) -> list[FileEntry]:
    """The session of a .json that holds a no; nobody for any other file."""
    try:
        record = files.read_json(path)
    except (files.NewerFormat, OSError, RecursionError):
        return []
    if data_use.of_record(record) != data_use.NO:
        return []
    session, participant, source = (
        str(record.get(name, "")) for name in ("session", "participant", "source")
    )
    return [FileEntry(RECORD, session, participant, source, data_use=data_use.NO)]


def _as_finished(record: dict[str, Any], data: bytes) -> FileEntry | None:
    """The entry of a finished log that matches its checksum, which need not be parsed."""
    if record.get("status") == "finished" and record.get("csv_sha256") == hashlib.sha256(data).hexdigest():
        with suppress(KeyError):
            session, participant, source, paradigm, slot = (
                str(record[name]) for name in ("session", "participant", "source", "paradigm", "slot")
            )
            return FileEntry(LOG, session, participant, source, paradigm, slot, True, "finished")
    return None


def _from_record(record: dict[str, Any], status: str, right: int) -> dict[str, Any]:
    """When a session ran, and what it earned at the rates that it ran under."""
    found: dict[str, Any] = {"started": str(record.get("started", ""))}
    with suppress(KeyError, TypeError, ValueError):
        began, ended = (datetime.fromisoformat(record[name]) for name in ("started", "ended"))
        found["seconds"] = (ended - began).total_seconds()
    with suppress(KeyError, TypeError, ValueError):
        settings = record["settings"]
        has_agreed = record.get("consent") == "agreed" or not settings["consent"]["text"]
        due = Payment.model_validate(settings["payment"]).due(status, right) if has_agreed else None
        found["due"] = due and due.record()
    return found


def _in_worksheet(path: Path, rows: Rows, record: dict[str, Any]) -> list[FileEntry]:
    if (logs := logs_in(path, rows)) is not None:
        return [_of_log(log, record if record.get("session") == log.session else {}) for log in logs]
    try:
        forms, is_sound = read_forms(rows), True
    except UserError:
        forms, is_sound = read_forms(rows, strict=False), False
    if forms is not None:
        return [_of_form(form, is_sound) for form in forms if not form.is_blank]
    return list(_of_table(rows))


def _of_log(log: Log, record: dict[str, Any]) -> FileEntry:
    first = log.rows[0]
    entry = FileEntry(
        LOG,
        log.session,
        log.participant,
        first["source"],
        first["paradigm"],
        first["slot"],
        status=log.status,
    )._replace(**_from_record(record, log.status, score_of(log.rows)[0]))
    with suppress(ValueError):
        entry = entry._replace(seconds=parse_number(log.rows[-1]["onset"]))
    if log.fault or entry.paradigm not in registry.PARADIGMS:
        return entry
    paradigm = registry.get(entry.paradigm)
    return entry._replace(complete=paradigm.complete(log.rows), partial=paradigm.has_whole_part(log.rows))


def _of_form(form: Form, is_sound: bool) -> FileEntry:
    answers = {name: typed for name, (_, typed) in form.cells.items() if name.startswith(("item ", "sum "))}
    return FileEntry(
        FORM, form.session, form.participant, complete=is_sound, answers=answers, data_use=form.data_use
    )


def _of_table(rows: Rows) -> Iterator[FileEntry]:
    if (header := header_with(rows, _OF_A_TABLE)) is None:
        return
    people: dict[tuple[str, ...], list[dict[str, str]]] = {}
    for _, row in header.body(rows):
        cells = dict.fromkeys((*_OF_A_TABLE, "session", "source"), "")
        cells |= dict(zip(header.names, map(from_text, row), strict=False))
        with suppress(ValueError):
            condition = f"{cells['domain']}/{cells['task']}/{parse_number(cells['n']):g}".casefold()
            people.setdefault((cells["session"], cells["participant"], condition), []).append(cells)
    for (session, participant, condition), answers in people.items():
        studied = sum(cells["role"].casefold() != "novel" for cells in answers)
        complete = condition.endswith(f"/{studied}") and all(cells["response"] for cells in answers)
        if participant:
            answer = data_use.decisive(data_use.of_typed(cells.get(DATA_USE, "")) for cells in answers)
            source = answers[0]["source"].casefold()
            source = source if source in ("simulated", "rehearsal") else "human"
            yield FileEntry(
                TABLE, session, participant, source, place=condition, complete=complete, data_use=answer
            )
