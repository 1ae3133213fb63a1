"""Reads the table of `--join` into responses, as it was typed or as a survey tool exported it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from analysis.reading.problems import Problems
from analysis.sample.decimals import could_be_thousands, decimal_marks, without_thousands
from analysis.sample.join_column import evident_column, named_column
from analysis.sample.private import is_private
from experiment.roster.surveys import REDCAP, Survey
from plumbing.english import count, printable, some_of
from plumbing.errors import UserError, suggest
from plumbing.headers import Header, heading, likeliest_header
from plumbing.tables import from_text, read_table

MOST_COLUMNS = 500

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "#null!", ".", "-", "–", "—"}


class Response(NamedTuple):
    """One row of the file."""

    where: str
    participant: str
    cells: dict[str, str]
    """By heading, without the missing ones."""
    is_unfinished: bool = False


@dataclass
class JoinTable:
    """The responses on all of a file's visible sheets."""

    path: Path
    named: Collection[str]
    """The headings that the analysis asks for. A private column is read only if it is among them."""
    problems: Problems
    responses: list[Response] = field(default_factory=list)
    id_headings: list[str] = field(default_factory=list)
    """The heading of the ids on each sheet, as it is written."""
    written: dict[str, str] = field(default_factory=dict)
    """Each joined column's heading as it is written, by its name."""

    def read(self, ids: Collection[str], id_heading: str | None) -> "JoinTable":
        table = read_table(self.path)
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
                found = evident_column(survey, ids, self.named, self.path)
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
        # A workbook's numbers come with a point, whatever its owner saw.
        marks = {"."} if sheet else decimal_marks(cell for cells in columns.values() for cell in set(cells))
        if separator == ",":
            marks -= {","}  # There, a cell such as "1,3" is as likely a list of choices.
        kept = {
            header.names[column]: self._in_one_convention(header.names[column], columns[column], marks)
            for column in self._to_join(survey, header, columns)
        }
        if twice := header.repeated([*kept, header.names[id_column]]):
            raise UserError(f"{self.path} has two columns headed {twice!r}. Rename one.")
        self.written |= dict(zip(header.names, survey.rows[header.number - 1], strict=True))
        missing = _MISSING | survey.tool.missing
        for index, (where, row) in enumerate(body):
            cells = {
                name: printable(own[index])
                for name, own in kept.items()
                if own[index].casefold() not in missing
            }
            self.responses.append(
                Response(where, ids[index], cells, survey.tool.is_unfinished(survey.cells(row)))
            )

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

    def _to_join(self, survey: Survey, header: Header, columns: dict[int, list[str]]) -> list[int]:
        """The columns but for private ones and the survey tool's own."""
        held_back = [
            column
            for column, cells in columns.items()
            if header.names[column] not in self.named
            and (
                survey.is_own_column(header.names[column])
                or is_private(header.names[column], set(cells))
                or is_private(survey.labels.get(column, ""))
            )
        ]
        if held_back:
            names = some_of(survey.rows[header.number - 1][column] for column in held_back)
            self.problems.note(
                self.path,
                f"Not joined, as they may identify people or are the survey tool's own: {names}. To use one, name "
                "it with --covariate, --by or --describe.",
            )
        return [column for column in columns if column not in held_back]

    def _in_one_convention(self, name: str, cells: list[str], of_the_file: set[str]) -> list[str]:
        """The cells without marks for thousands. The column's own numbers decide what those are, or else the file's."""
        marks = decimal_marks(cells) or of_the_file
        doubtful = next(filter(could_be_thousands, cells), "")
        if len(marks) != 1:
            if doubtful and marks:
                self.problems.warning(
                    self.path,
                    f"It has both decimal points and decimal commas, and {name} has {doubtful}, which is read as a "
                    "decimal. If it marks thousands, remove that mark.",
                )
            elif doubtful and any(len(cell) == 3 and cell.isdecimal() for cell in cells):
                self.problems.warning(
                    self.path,
                    f"Beside whole numbers in the hundreds, {name} has {doubtful}, which is read as a decimal. If it "
                    "marks thousands, remove that mark.",
                )
            return cells
        (mark,) = marks
        changed = [cell for cell in cells if could_be_thousands(cell) and mark not in cell]
        if changed:
            self.problems.warning(
                self.path,
                f"Its decimals have a {'point' if mark == '.' else 'comma'}, so in {name}, {changed[0]} is read as "
                f"{without_thousands(changed[0], mark)}. To be sure, write such numbers without the mark.",
            )
        plain = [without_thousands(cell, mark) for cell in cells]
        return [cell.replace(",", ".") if could_be_thousands(cell) else cell for cell in plain]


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
