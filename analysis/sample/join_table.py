"""Reads the table of `--join` into responses, as it was typed or as a survey tool exported it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from analysis.reading.problems import Problems
from analysis.sample.decimals import decimal_marks, without_thousands
from analysis.sample.fields import NO_VALUE, Named
from analysis.sample.join_column import evident_column, named_column
from experiment.log import data_use
from experiment.log.columns import DATA_USE
from experiment.roster.surveys import REDCAP, Survey
from plumbing.english import count, printable
from plumbing.errors import UserError, suggest
from plumbing.headers import Header, heading, likeliest_header
from plumbing.tables import from_text, read_table

MOST_COLUMNS = 500


class Response(NamedTuple):
    """One row of the file."""

    where: str
    participant: str
    cells: dict[str, str]
    """The named ones by heading, without the missing ones."""
    is_unfinished: bool
    data_use: str
    is_simulated: bool


@dataclass
class JoinTable:
    """The responses on all of a file's visible sheets."""

    path: Path
    named: Named
    """The columns that are asked for. No other is read."""
    problems: Problems
    responses: list[Response] = field(default_factory=list)
    id_headings: list[str] = field(default_factory=list)
    """The heading of the ids on each sheet, as it is written."""
    written: dict[str, str] = field(default_factory=dict)
    """Each joined column's heading as it is written, by its name."""
    not_carried: list[str] = field(default_factory=list)

    def read(self, ids: Collection[str], id_heading: str | None, encoding: str | None = None) -> "JoinTable":
        table = read_table(self.path, encoding)
        if table.note:
            self.problems.note(self.path, table.note)
        sheets = {
            name: rows for name, rows in table.worksheets.items() if name not in table.hidden and any(rows)
        }
        for name, rows in sheets.items():
            survey = Survey.of(rows)
            if id_heading:
                found = named_column(survey, id_heading)
            else:
                found = evident_column(survey, ids, self.named.names, self.path)
            if found:
                self._add_sheet(survey, name, table.separator, *found)
        if id_heading and sheets and not self.id_headings:
            names = likeliest_header(next(iter(sheets.values())), lambda names: 0).names
            hint = suggest(heading(id_heading), filter(None, names))
            raise UserError(f"{self.path} has no column headed {id_heading!r}, which --join-id names. {hint}")
        return self

    def _add_sheet(self, survey: Survey, sheet: str, separator: str, header: Header, id_column: int) -> None:
        self.id_headings.append(survey.rows[header.number - 1][id_column] or "without a heading")
        body = list(self._body(survey, sheet, header))
        ids = _ids(survey, [row for _, row in body], id_column)
        columns = {
            column: [from_text("".join(row[column : column + 1])) for _, row in body]
            for column, name in enumerate(header.names)
            if name and column != id_column
        }
        if twice := header.repeated(
            [*(name for name in header.names if name in self.named), DATA_USE, header.names[id_column]]
        ):
            raise UserError(f"{self.path} has two columns headed {twice!r}. Rename one.")
        marks = decimal_marks(cell for cells in columns.values() for cell in set(cells))
        if separator == ",":
            marks -= {","}  # There, a cell such as "1,3" is as likely a list of choices.
        elif separator == ";" and not marks:
            marks = {",", "."}  # Its owner may well write decimal commas.
        written, kept = survey.rows[header.number - 1], {}
        for column, cells in columns.items():
            if (name := header.names[column]) in self.named:
                kept[column] = self._plain(name, cells, marks, is_a_workbook=bool(sheet))
                self.written[name] = written[column]
            elif not (name == "source" or data_use.is_its_heading(name) or survey.is_own_column(name)):
                self.not_carried.append(written[column])
        for index, (where, row) in enumerate(body):
            missing, unfinished = NO_VALUE | survey.tool.missing, survey.unfinished_columns(row)
            named = {
                header.names[column]: printable(own[index])
                for column, own in kept.items()
                if own[index].casefold() not in missing and column not in unfinished
            }
            every = survey.cells(row, header)
            said = (
                data_use.NO
                if survey.has_refused(every)
                else data_use.decisive(
                    data_use.of_typed(cell) for name, cell in every.items() if data_use.is_its_heading(name)
                )
            )
            is_simulated = every.get("source") == "simulated"
            self.responses.append(
                Response(where, ids[index], named, survey.tool.is_unfinished(every), said, is_simulated)
            )

    def _plain(self, name: str, cells: list[str], marks: set[str], is_a_workbook: bool) -> list[str]:
        """A column without marks for thousands. A workbook's own numbers have none, and always a decimal point."""
        three_decimals = {cell for cell in cells if re.fullmatch(r"-?\d+\.\d{3}", cell)}
        if is_a_workbook and not any(
            cell.endswith("0") for cell in three_decimals
        ):  # Only text keeps such a zero.
            cells = [f"{cell}0" if cell in three_decimals else cell for cell in cells]
        try:
            return without_thousands(name, cells, () if is_a_workbook else marks)
        except UserError as error:
            raise UserError(f"{self.path}: {error}") from error

    def _body(self, survey: Survey, sheet: str, header: Header) -> Iterator[tuple[str, list[str]]]:
        """Each row with its place, but for a survey's previews and tests."""
        if len(header.names) > MOST_COLUMNS:
            raise UserError(
                f"{self.path} has {len(header.names):,} columns, and the limit is {MOST_COLUMNS}."
            )
        tests = 0
        for number, row in header.body(survey.rows):
            where = f"sheet {sheet!r}, row {number}" if sheet else f"row {number}"
            if any(row[len(header.names) :]):
                raise UserError(
                    f"{self.path}: {where} has more cells than there are headings. Give each column a heading, and "
                    "put quotes around any cell with a comma in it."
                )
            if survey.tool.is_test(survey.cells(row)):
                tests += 1
            else:
                yield where, row
        if tests:
            what = count(tests, "response")
            self.problems.note(
                self.path, f"Not used: {what} that {survey.tool.name} marks as preview, test or spam."
            )


def _ids(survey: Survey, body: list[list[str]], column: int) -> list[str]:
    """Each row's id. REDCap gives a record a row for each event or repetition, and the lab's id on only one of them."""
    ids = [from_text("".join(row[column : column + 1])) for row in body]
    if survey.tool is not REDCAP:
        return ids
    of_record: dict[str, set[str]] = {}
    for row, participant in zip(body, ids, strict=True):
        if row[0] and participant:
            of_record.setdefault(row[0], set()).add(participant)
    sure = {record: own.pop() for record, own in of_record.items() if len(own) == 1}
    return [participant or sure.get(row[0], "") for row, participant in zip(body, ids, strict=True)]
