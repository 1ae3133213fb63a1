"""What one file tells of each person in it."""

import csv
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from experiment.log import data_use, files, study_time
from experiment.log.columns import DATA_USE, FINISHED, IDENTITY, RIGHT_ANSWERS, USED_AIDS
from experiment.log.integrity import is_as_recorded
from experiment.log.parsing import OPENING, parse_log_or_table
from experiment.log.reader import Log, Row, logs_in, without_cut_line
from experiment.paradigms import registry
from experiment.paradigms.payment import score_of
from experiment.roster.forms import Form, read_forms
from experiment.roster.id_columns import only_id_heading
from experiment.roster.identity import canonical, id_key
from experiment.roster.surveys import Survey
from plumbing.errors import UserError
from plumbing.headers import find_header, header_with
from plumbing.tables import Rows, from_text, parse_number, read_bytes

LOG, FORM, TABLE = "log", "form", "table"
ANSWER = "answer"
"""A row of any other table that says, of a participant's id, whether their data may be used."""

_OF_A_TABLE = ("participant", "domain", "task", "n", "role", "label", "response")


class FileEntry(NamedTuple):
    """One person in one file: a log with its .json, a filled entry form, or rows of a table."""

    kind: str
    session: str
    participant: str
    source: str = "human"
    paradigm: str = ""
    medium: str = ""
    place: str = ""
    """A log's slot, or a table's condition."""
    complete: bool = False
    """Where `typed` is given, only that the form has no faulty row: its packet says what else is due."""
    partial: bool = False
    """Whether a log that is not complete has a block that is."""
    status: str = ""
    typed: dict[str, str] | None = None
    """A form's sums, items and fields, as they were typed."""
    has_agreed: bool = True
    data_use: str = ""
    """What the participant said after the debrief, as `log.data_use` has the answers."""
    uses_unanswered: bool = False
    lacks_json: bool = False
    is_changed: bool = False
    """Whether its rows are not those that were recorded."""
    used_aids: bool = False
    study_share: float = 1.0
    started: str = ""
    seconds: float | None = None
    visit: float | None = None
    """A table's own number for the session."""
    answers: int = 0
    right: int = 0
    payment: dict[str, Any] | None = None
    """The rates that it ran under."""
    panel: str = ""
    exclusion: str = ""
    exported_reason: str = ""
    """In an export: the experimenter's exclusion, and the rule that left it out."""


def entries_in(path: Path) -> list[FileEntry]:
    """Everyone in the file; nobody if it cannot be read, of which `analyze` tells the cause. Raises NewerFormat."""
    try:
        data = read_bytes(path)
        try:
            saved = files.read_json(path.with_suffix(".json"))
        except RecursionError:
            saved = {}
        return entries_of(path, data, saved)
    except files.NewerFormat:
        raise
    except (UserError, OSError):
        return []


def entries_of(path: Path, data: bytes, saved: Mapping[str, Any]) -> list[FileEntry]:
    """Everyone in a file's content. `saved` is the .json beside it."""
    checksum = hashlib.sha256(data).hexdigest()
    if finished := entry_of_finished_log(data, checksum, saved):
        return [finished]
    entries = []
    for rows in parse_log_or_table(without_cut_line(data)).worksheets.values():
        if (
            logs := logs_in(path, rows, {name: str(saved[name]) for name in IDENTITY if name in saved})
        ) is not None:
            entries += [entry_of_log(log, checksum, saved) for log in logs]
            continue
        try:
            forms, is_sound = read_forms(rows), True
        except UserError:
            forms, is_sound = read_forms(rows, strict=False), False
        if forms is None:
            entries += _of_table(rows)
        else:
            entries += [_of_form(form, is_sound) for form in forms if not form.is_blank]
    return entries


def refusals_in_record(path: Path) -> list[FileEntry]:
    """The session of a .json that holds a no and is apart from its .csv, as a syncing program's second copy is."""
    try:
        saved = files.read_json(path)
    except (files.NewerFormat, OSError, RecursionError):
        return []
    if (answer := data_use.of_record(saved)) not in (data_use.NO, data_use.UNCLEAR):
        return []
    session, participant, source = (str(saved.get(name, "")) for name in ("session", "participant", "source"))
    return [FileEntry(LOG, session, participant, source, data_use=answer, lacks_json=True)]


def entry_of_finished_log(data: bytes, checksum: str, saved: Mapping[str, Any]) -> FileEntry | None:
    """The entry of a finished log that matches its checksum, of which few rows need be parsed; else None."""
    is_known = saved.get("paradigm") in tuple(registry.PARADIGMS) and data.startswith(OPENING)
    if not (is_known and saved.get("status") == FINISHED and saved.get("csv_sha256") == checksum):
        return None
    header, _, body = data.partition(b"\r\n")
    # Every row opens with the same cells, up to its phase.
    opening = b"\r\n" + body.partition(b",start,")[0] + b","
    wanted = (b"study,1,", b"block,")
    first, *others = data.split(opening)[1:]
    lines = [
        header,
        *(opening[2:] + rest for rest in (first, *(rest for rest in others if rest.startswith(wanted)))),
    ]
    names, *cells = csv.reader(line.decode() for line in lines)
    rows = [Row(zip(names, row, strict=False)) for row in cells]
    phase = registry.get(saved["paradigm"]).answer_phase.encode() + b","
    return _of_rows(rows, saved)._replace(
        complete=True, status=FINISHED, answers=sum(rest.startswith(phase) for rest in others)
    )


def entry_of_log(log: Log, checksum: str, saved: Mapping[str, Any]) -> FileEntry:
    """The entry of any log. `checksum` is its file's, and `saved` is the .json beside that."""
    if saved.get("session") != log.session:
        saved = files.read_json(own) if (own := json_of(log)) else {}
    entry = _of_rows(log.rows, saved)._replace(status=log.status)
    with suppress(ValueError):
        entry = entry._replace(seconds=parse_number(log.rows[-1]["onset"]))
    if log.fault or entry.paradigm not in registry.PARADIGMS:
        return entry
    paradigm = registry.get(entry.paradigm)
    is_saved_again = saved.get("csv_sha256", checksum) != checksum
    return entry._replace(
        complete=paradigm.complete(log.rows),
        partial=paradigm.has_whole_part(log.rows),
        answers=sum(row["phase"] == paradigm.answer_phase for row in log.rows),
        is_changed=is_saved_again and not is_as_recorded(log.rows, saved, paradigm.columns),
    )


def json_of(log: Log) -> Path | None:
    """The .json of a log that was renamed, or pasted into another file, if that is still in its folder."""
    with suppress(OSError):
        folder = log.path.parent
        if name := _records_in(folder.absolute(), folder.stat().st_mtime_ns).get(log.session):
            return folder / name
    return None


@lru_cache(maxsize=8)
def _records_in(folder: Path, changed: int) -> dict[str, str]:
    return {path.stem.rpartition("_")[2]: path.name for path in folder.glob("[!.]*_*.json")}


def _of_rows(rows: Sequence[Row], saved: Mapping[str, Any]) -> FileEntry:
    first, settings = rows[0], _table_in(saved, "settings")
    consent, payment = _table_in(settings, "consent"), _table_in(settings, "payment")
    said = [data_use.of_record(saved), data_use.of_typed(str(_table_in(saved, "fields").get(DATA_USE, "")))]
    seconds = None
    with suppress(KeyError, TypeError, ValueError):
        seconds = (
            datetime.fromisoformat(saved["ended"]) - datetime.fromisoformat(saved["started"])
        ).total_seconds()
    return FileEntry(
        LOG,
        first["session"],
        first["participant"],
        first["source"],
        first["paradigm"],
        first["medium"],
        first["slot"] or first["condition"],
        has_agreed=saved.get("consent") == "agreed" or not consent.get("text"),
        data_use=data_use.decisive(said),
        uses_unanswered=consent.get("unanswered") == "use",
        lacks_json=not saved,
        used_aids=_table_in(saved, "interview").get(USED_AIDS) == "yes",
        study_share=study_time.share_seen(rows, saved),
        started=str(saved.get("started", "")),
        seconds=seconds,
        right=saved.get(RIGHT_ANSWERS, score_of(rows)[0]),
        payment=payment if payment.get("currency") or payment.get("credit") else None,
        panel=str(_table_in(settings, "online").get("id_parameter", ""))
        if first["medium"] == "browser"
        else "",
    )


def _table_in(data: Mapping[str, Any], name: str) -> dict[str, Any]:
    found = data.get(name)
    return found if isinstance(found, dict) else {}


def _of_form(form: Form, is_sound: bool) -> FileEntry:
    typed = {
        name: cell for name, (_, cell) in form.cells.items() if name.startswith(("item ", "sum ", "field "))
    }
    answers = sum(bool(cell) for name, cell in typed.items() if name.startswith("item "))
    return FileEntry(
        FORM,
        form.session,
        form.participant,
        complete=is_sound,
        typed=typed,
        data_use=form.data_use,
        answers=answers,
    )


def _of_table(rows: Rows) -> Iterator[FileEntry]:
    """Each person in a table of answers, or in any table with a column of ids and one headed data_use."""
    header = header_with(rows, _OF_A_TABLE) or find_header(
        rows, lambda names: any(map(data_use.is_its_heading, names))
    )
    if header is None:
        return
    ids = "participant" if "participant" in header.names else only_id_heading(Survey.of(rows), header.names)
    ours = {
        ids or "participant": "participant",
        **dict.fromkeys(filter(data_use.is_its_heading, header.names), DATA_USE),
    }
    names = [ours.get(name, name) for name in header.names]
    people: dict[str, list[Row]] = {}
    for _, row in header.body(rows):
        cells = Row(zip(names, map(from_text, row), strict=False))
        if cells["participant"]:
            people.setdefault(canonical(cells["participant"]), []).append(cells)
    for own in people.values():
        participant, source = own[0]["participant"], own[0]["source"].casefold()
        entry = FileEntry(
            ANSWER,
            own[0]["session"] or id_key(participant),
            participant,
            source if source in ("simulated", "rehearsal") else "human",
            data_use=data_use.decisive(data_use.of_typed(cells[DATA_USE]) for cells in own),
        )
        conditions: dict[str, list[Row]] = {}
        for cells in own if set(_OF_A_TABLE) <= set(header.names) else ():
            with suppress(ValueError):
                name = f"{cells['domain']}/{cells['task']}/{parse_number(cells['n']):g}".casefold()
                conditions.setdefault(name, []).append(cells)
        if conditions:
            complete = any(_is_complete(answers) for answers in conditions.values())
            entry = entry._replace(kind=TABLE, place=next(iter(conditions)), complete=complete)
        yield entry


def _is_complete(answers: Sequence[Row]) -> bool:
    """Whether one person's rows in one condition have a response each, and are whole samples of studied items."""
    studied, n = sum(cells["role"].casefold() != "novel" for cells in answers), parse_number(answers[0]["n"])
    return 0 < n <= studied and studied % n == 0 and all(cells["response"] for cells in answers)
