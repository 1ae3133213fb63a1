"""Printed sheets, and an assistant who fills in their forms."""

import openpyxl

from experiment.paper.packet import Packet
from tests.lab import rademacher


def print_sheets(study, *options):
    """Every record that the study then has, in the order of printing."""
    ran = rademacher("sheets", study.path, *options)
    assert ran.status == 0, ran.output
    return records(study)


def records(study):
    return sorted(
        map(Packet.read, (study.allocation / "sheets").glob("[!.]*.json")), key=lambda record: record.number
    )


def form_of(study, record):
    return study.logs("human") / f"{record.stem}.xlsx"


def fill_in(form, answers):
    book = openpyxl.load_workbook(form)
    cells = {row[1].value: row[2] for row in book.active.iter_rows()}
    for question, answer in answers.items():
        cells[question].value = answer
    book.save(form)


def right_answers(record, participant, names="AB"):
    trials = (trial for block in record.plan.blocks for trial in block.test)
    items = {f"item {number}": names[trial.label < 0] for number, trial in enumerate(trials, 1)}
    return {"participant": participant, **items}
