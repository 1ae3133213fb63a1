"""Filled entry forms: the typed answers, joined to the plans that their sheets were printed from."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from analysis.reading.problems import Problems
from analysis.reading.session_data import SessionData, Table, events_of
from analysis.reading.sidecar import Sidecar, kinds_of
from analysis.zhu2009.importing.codes import category
from experiment.log import data_use
from experiment.log.columns import IDENTITY, Value
from experiment.paper.form import YES_OR_NO, numbered, questions
from experiment.paper.packet import Packet
from experiment.roster.file_entries import FORM, FileEntry
from experiment.roster.forms import STOPPED, Form, read_forms
from experiment.roster.packets import packet_file
from experiment.routines.questions import BETWEEN_CHOICES, Question
from plumbing.errors import UserError
from stimuli.domain import LETTERS


def read(table: Table, problems: Problems) -> list[SessionData] | None:
    """The sessions of a table of forms; None if it is no such table.

    A form with a no after the debrief yields that answer, whatever else is wrong with it or with the table.
    """
    roughly_read = read_forms(table.rows, strict=False)
    if roughly_read is None:
        return None
    stopped = {
        form.session: form for form in roughly_read if form.data_use in (data_use.NO, data_use.UNCLEAR)
    }
    entries = [_answer_alone(table, form) for form in stopped.values()]
    try:
        forms = read_forms(table.rows)
    except UserError as error:
        problems.left_out(table.file, str(error))
        return entries
    if not forms:
        raise UserError("The form has a header and no rows.")
    for form in forms:
        if form.is_blank:
            problems.note(table.file, f"The form of sheet {form.session} has not been filled in.")
        elif form.session not in stopped:
            try:
                entries.append(_entry(table, form, _plan_file(table.file, form.session)))
            except UserError as error:
                problems.left_out(table.file, f"Sheet {form.session}: {error}")
    return entries


def _answer_alone(table: Table, form: Form) -> SessionData:
    """A session with nothing but its answer after the debrief, which keeps every copy of it out of the sample."""
    identity = dict.fromkeys(IDENTITY, "") | {"participant": form.participant, "session": form.session}
    entry = FileEntry(FORM, form.session, form.participant, data_use=form.data_use, typed={})
    return SessionData(table.file, identity, events_of("zhu2009", []), is_log=True, entry=entry)


def _plan_file(form: Path, session: str) -> Path:
    for folder in (*form.absolute().parents, *form.resolve().parents):
        if (folder / "allocation" / "withdrawn" / f"{session}.json").exists():
            raise UserError("its participant withdrew. The form is used nowhere, and should be deleted.")
        if (path := packet_file(folder, session)).exists():
            return path
    raise UserError(
        "its plan was not found. Check the id against the pages, and put the form into sessions/ of the study "
        "that printed them. From another station, copy allocation/sheets too."
    )


def _entry(table: Table, form: Form, plan_file: Path) -> SessionData:
    packet = Packet.read(plan_file)
    if not form.participant:
        raise UserError("there is no participant id. Type it in the row called participant.")
    asked = {question.casefold() for question, _ in questions(packet)}
    for question, (row, typed) in form.cells.items():
        if typed and question not in asked:
            raise UserError(
                f"row {row} answers {question!r}, which this sheet does not ask. Correct or remove it."
            )
    if lost := [name for name, _ in questions(packet) if name.startswith("item ") and name not in form.cells]:
        raise UserError(f"the row for {lost[0]} is missing. Put it back, with its answer.")
    identity = {
        "paradigm": "zhu2009",
        "participant": form.participant,
        "session": packet.session,
        "source": "human",
        "medium": "paper",
        "condition": packet.quota.condition,
        "stimulus_set": packet.stimulus_set,
        "protocol": packet.protocol,
    }
    rows = list(_events(table, form, packet))
    fields, warnings = {}, []
    for name, field in packet.settings.fields.items():
        if typed := form.answer(f"field {name}"):
            if field.span and not field.takes(typed.replace(",", ".")):
                warnings.append(
                    f"Sheet {form.session}: {name} is {typed!r}, not within {field.span}. It is left blank."
                )
            else:
                fields[name] = _chosen(typed, field)
        elif field.required or field.eligible:
            warnings.append(f"Sheet {form.session}: {name} is required, and is empty.")
    texts = {"stimuli_note": packet.stimuli_note}
    answer = form.data_use or (data_use.UNANSWERED if packet.settings.consent.after_debrief else "")
    is_whole = all(row["response"] in LETTERS.values() for row in rows if row["phase"] == "test")
    is_whole = is_whole and not any(typed.casefold() == STOPPED for _, typed in form.cells.values())
    kinds = kinds_of(packet.settings.fields, packet.settings.model_dump(include={"fields"}))
    # As a log, it is known by its session id: two forms for one sheet are then one person, and must agree.
    return SessionData(
        table.file,
        identity,
        events_of("zhu2009", rows),
        status="finished",
        is_log=True,
        sidecar=Sidecar(plan_file, texts, fields, _interview(form, packet), field_kinds=kinds),
        fields=fields,
        warnings=warnings,
        entry=FileEntry(
            FORM, packet.session, form.participant, place=packet.slot, complete=is_whole, data_use=answer
        ),
        checksum=hashlib.sha256(json.dumps([identity, rows]).encode()).hexdigest(),
    )


def _events(table: Table, form: Form, packet: Packet) -> Iterator[dict[str, Value]]:
    plan, settings = packet.plan, packet.settings
    names = {**table.column_map.codes, settings.texts.category_a: "A", settings.texts.category_b: "B"}
    about: dict[str, Value] = {
        "row": 1,
        "sampling": settings.sampling,
        "study_seconds": settings.study_seconds,
    }
    for number, (block, sums, items) in enumerate(numbered(plan), 1):
        own: dict[str, Value] = {"domain": block.domain, "task": block.task, "n": block.n}
        if number == 1:
            total = {
                "test_trials": sum(len(each.test) for each in plan.blocks),
                "blocks": len(plan.blocks) if settings.has_blocks else None,
            }
            yield {**own, **about, **total, "phase": "start", "slot": packet.slot}
        answers = [form.cells[f"item {item}"] for item in items]
        if number > 1 and any(typed.casefold() == STOPPED for _, typed in answers):
            return
        if settings.has_blocks:
            own["block"], shown = number, packet.stimulus_sets[block.domain]
            yield {**own, **about, "phase": "block", "test_trials": len(block.test), "block_stimuli": shown}
        worked = [form.cells.get(f"sum {each}", (1, "")) for each in sums]
        # Sums that nobody typed in are unknown, not wrong.
        if any(typed for _, typed in worked):
            for trial, (problem, (row, typed)) in enumerate(zip(block.sums, worked, strict=True), 1):
                asked = {"item": problem.text, "label": str(problem.answer)}
                yield {**own, "row": row, "phase": "filler", "trial": trial, **asked, "response": typed}
        for trial, (draw, (row, typed)) in enumerate(zip(block.test, answers, strict=True), 1):
            asked = {"item": draw.item, "role": draw.role, "label": LETTERS[draw.label]}
            yield {
                **own,
                "row": row,
                "phase": "test",
                "trial": trial,
                **asked,
                "response": _letter(typed, names),
            }


def _letter(typed: str, names: dict[str, str]) -> str:
    """The category that was typed. Its name comes before A and B, since a study may call its first category B."""
    exact = {unicodedata.normalize("NFC", name).strip(): letter for name, letter in names.items()}
    folded = {name.casefold(): letter for name, letter in exact.items()}
    return category(exact.get(typed) or folded.get(typed.casefold(), typed))


def _chosen(typed: str, question: Question) -> str:
    """What was typed, with each choice spelt as the study spells it."""
    choices = {choice.casefold(): choice for choice in question.choices}
    if not question.several:
        return choices.get(typed.casefold(), typed)
    between = ";" if any("," in choice for choice in question.choices) else "[;,]"
    parts = [choices.get(part.strip().casefold(), part.strip()) for part in re.split(between, typed)]
    known = [choice for choice in question.choices if choice in parts]
    return BETWEEN_CHOICES.join([*known, *(part for part in parts if part and part not in known)])


def _interview(form: Form, packet: Packet) -> dict[str, str]:
    words = {"y": "yes", "yes": "yes", "n": "no", "no": "no"}
    words |= {packet.texts.yes.casefold(): "yes", packet.texts.no.casefold(): "no"}
    answers = {name: words.get(form.answer(name).casefold(), form.answer(name)) for name in YES_OR_NO}
    return {name: answer for name, answer in {"rule": form.answer("rule"), **answers}.items() if answer}
