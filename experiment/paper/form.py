"""The blank entry form: one row a question, and one column to type in. It holds no label and no condition."""

import io
from collections.abc import Iterator

from experiment.log.columns import DATA_USE
from experiment.paper.packet import Packet
from experiment.paradigms.zhu2009.plan import Block, SessionPlan
from experiment.roster.forms import HEADER, HINTS, PARTICIPANT, STOPPED

YES_OR_NO = ("suspected_random", "knew_study")
_WIDTHS = {"A": 16, "B": 20, "C": 24, "D": 44}


def questions(packet: Packet) -> Iterator[tuple[str, str]]:
    """Each question and what to type for it, in the order of the pages."""
    settings, texts = packet.settings, packet.settings.texts

    def fields(*when: str) -> Iterator[tuple[str, str]]:
        asked = ((name, field) for name, field in settings.fields.items() if field.when in when)
        for name, field in asked:
            how = "all that are ticked, with ; between them" if field.several else field.span
            yield (
                f"field {name}",
                ("required" if field.required or field.eligible else "optional")
                + (f": {how}" if how else ""),
            )

    yield PARTICIPANT, "the participant's id"
    yield from fields("assistant", "before")
    for index, (_, sums, items) in enumerate(numbered(packet.plan)):
        yield from ((f"sum {number}", "optional: the number written") for number in sums)
        choice = f"the one circled: {texts.category_a} or {texts.category_b}"
        or_stopped = f'; or "{STOPPED}", if they did not finish this part' if index else ""
        yield f"item {items[0]}", choice + or_stopped
        yield from ((f"item {number}", choice) for number in items[1:])
    if settings.closing_questions:
        yield "rule", "optional: how they decided, in their words"
        yield from ((name, "optional: yes or no") for name in YES_OR_NO)
    yield from fields("after")
    if settings.consent.after_debrief:
        yield DATA_USE, "yes or no, in English: whether their data may still be used"


def numbered(plan: SessionPlan) -> Iterator[tuple[Block, range, range]]:
    """Each block with the numbers of its sums and of its test items, which run on through the packet."""
    sums = items = range(1)
    for block in plan.blocks:
        sums, items = (
            range(sums.stop, sums.stop + len(block.sums)),
            range(items.stop, items.stop + len(block.test)),
        )
        yield block, sums, items


def blank_form(packet: Packet) -> bytes:
    """The form as a workbook. A spreadsheet keeps an id such as 007 only in a cell formatted as text."""
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "answers", "A2"
    sheet.append([*HEADER, HINTS])
    for row, (question, hint) in enumerate(questions(packet), 2):
        sheet.append([packet.session, question, None, hint])
        cell = sheet.cell(row, 3)
        cell.number_format, cell.fill = "@", PatternFill("solid", fgColor="FFF3C4")
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for column, width in _WIDTHS.items():
        sheet.column_dimensions[column].width = width
    sheet.sheet_view.selection[0].activeCell = sheet.sheet_view.selection[0].sqref = "C2"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
