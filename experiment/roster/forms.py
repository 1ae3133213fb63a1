"""Entry forms as they were typed in: whose they are, and what each question was answered with."""

import re
from dataclasses import dataclass, field

from experiment.log import data_use
from experiment.log.columns import DATA_USE
from plumbing.errors import UserError
from plumbing.headers import header_with, heading
from plumbing.tables import Rows

HEADER = ("sheet", "question", "answer")
PARTICIPANT = "participant"
STOPPED = "stopped"
"""Typed for the first item that has no answer, if the participant stopped in a later block."""

_SESSION = re.compile(r"s[0-9a-f]{12}")
HINTS = "what to type"


@dataclass(frozen=True)
class Form:
    """One packet's entry form."""

    session: str
    cells: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Question, in lower case -> its row in the file, and what was typed."""

    def answer(self, question: str) -> str:
        return self.cells.get(question.casefold(), (0, ""))[1]

    @property
    def participant(self) -> str:
        # People put an apostrophe before 007 to keep its zeros, and a text cell keeps that too.
        return self.answer(PARTICIPANT).lstrip("'")

    @property
    def data_use(self) -> str:
        """Whether the participant said that their data may be used, as `log.data_use` has the answers."""
        return data_use.of_typed(self.answer(DATA_USE))

    @property
    def is_blank(self) -> bool:
        return not any(typed for _, typed in self.cells.values())


def read_forms(rows: Rows, strict: bool = True) -> list[Form] | None:
    """The forms in a table, which may have been sorted or hold several; None if it is no form.

    Without `strict`, a faulty row is passed over: that is enough to tell whose form it is, but not to score it.
    """
    if (header := header_with(rows, HEADER)) is None:
        if header_with(rows, [heading(HINTS)]):
            raise UserError(f"A form needs columns headed {', '.join(HEADER)}. Put back the missing one.")
        return None
    if twice := header.repeated(HEADER):
        raise UserError(f"Row {header.number}: two columns are called {twice!r}. Rename one.")
    forms: dict[str, Form] = {}
    for number, row in header.body(rows):
        cells = dict.fromkeys(HEADER, "") | dict(zip(header.names, row, strict=False))
        session, question, typed = cells["sheet"].casefold(), _question(cells["question"]), cells["answer"]
        if (session, question) == HEADER[:2] or not ((typed and strict) or _SESSION.fullmatch(session)):
            continue
        if not _SESSION.fullmatch(session):
            raise UserError(
                f"Row {number}: the sheet is {cells['sheet']!r}. Put back the id printed on the pages."
            )
        earlier, before = forms.setdefault(session, Form(session)).cells.get(question, (0, ""))
        if strict and before and typed and before.casefold() != typed.casefold():
            raise UserError(f"Rows {earlier} and {number} both answer {question!r}, and differ. Remove one.")
        if strict and question == DATA_USE and data_use.of_typed(typed) == data_use.UNCLEAR:
            raise UserError(f"Row {number}: {DATA_USE} is {typed!r}. Type yes or no, in English.")
        if not before or (question == DATA_USE and _overrules(typed, before)):
            forms[session].cells[question] = (number, typed)
    return list(forms.values())


def _question(cell: str) -> str:
    return " ".join(cell.casefold().split())


def _overrules(typed: str, before: str) -> bool:
    answer = data_use.of_typed(typed)
    return data_use.decisive([answer, data_use.of_typed(before)]) == answer
