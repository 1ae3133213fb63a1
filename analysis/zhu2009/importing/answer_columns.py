"""Which column of a table of answers holds what, and the cure if some are missing."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from analysis.reading.options import ColumnMap, option
from analysis.reading.session_data import Table, UnrelatedTable
from analysis.reading.where import hint_at_levels
from analysis.sample.series import GROUP
from analysis.zhu2009.importing import correctness, headless
from analysis.zhu2009.importing.codes import CODED, category, role
from analysis.zhu2009.importing.correctness import CORRECT
from experiment.log import data_use
from experiment.log.columns import DATA_USE
from plumbing.decoding import codec_name
from plumbing.english import listed, some_of, spaced
from plumbing.errors import UserError, suggest
from plumbing.headers import NO_ROW, Header, find_header, heading, likeliest_header
from plumbing.tables import TABLE_SUFFIXES

REQUIRED = ("participant", "domain", "task", "n", "role", "label", "response")
OPTIONAL = (*GROUP, "session", "item", "rt", "phase", "arm")
"""Any other column that has one value for each person can be a participant field."""
ONLY_IF_NAMED = ("block", CORRECT)
"""Read only through --column. Otherwise they are columns like any other."""
FILE_NAME = "{file}"
"""In a constant, stands for the file's name."""

_ENOUGH_TO_BE_HEADINGS = 2
"""One of our names in a row may be a cell of data, such as the key n."""
_ENOUGH_TO_BE_ANSWERS = 3
_HEADINGS_SHOWN = 150
"""More than other lists have, because the user must pick from them."""
_ROWS_LOOKED_AT = 500
_EXAMPLES = {"domain": "word", "task": "noise", "n": "NUMBER", "role": "train"}
# Only for hints: a column is never taken on a guess.
_LIKELY = {
    "participant": r"(subject|subj|participant|prolific)(_?(nr|id|pid|private_id))?|id",
    "label": r"corr(ect)?_?(ans|answer|key|resp|response)|(spreadsheet:_)?answer|.+\.cresp(\[\w+\])?",
    "response": r".+\.(keys|resp)(\[\w+\])?|key(_press)?|resp|response_(?!time|type).+",
}


@dataclass(frozen=True)
class AnswerColumns:
    """The columns of one table, by position."""

    header: Header
    ours: dict[str, int]
    others: dict[str, int]
    """The columns that may be participant fields."""
    constants: dict[str, str]
    """The value of each of our columns that the table lacks."""

    @property
    def has_other_rows(self) -> bool:
        """Whether a runner wrote it: then instructions and pauses have rows too, with no label or response."""
        return any(self.header.names[self.ours[name]] != name for name in CODED[:2] if name in self.ours)

    @property
    def implied(self) -> str | None:
        """Which of label and response the table lacks, so that it follows from the column `correct`."""
        return next((name for name in CODED[:2] if name not in {*self.ours, *self.constants}), None)


def check_column_map(column_map: ColumnMap) -> None:
    """Raises UserError for an option that could not suit any table."""
    for given, valid in (
        (column_map.columns, (*REQUIRED, *OPTIONAL, *ONLY_IF_NAMED)),
        (column_map.constants, (*REQUIRED, *OPTIONAL)),
    ):
        for name in map(heading, given):
            if name not in valid:
                raise UserError(f"{name!r} is not a column that is read. {suggest(name, valid)}")
    for theirs, ours in column_map.codes.items():
        if correctness.is_correct_code(theirs):
            if correctness.meaning(ours) is None:
                raise UserError(
                    f"The code {theirs}={ours} must end in 1 for a right answer, or 0 for a wrong one."
                )
        elif category(ours) not in ("A", "B") and role(ours) not in ("train", "novel"):
            raise UserError(f"The code {theirs}={ours} must end in A, B, train or novel, as in f=A.")
    if twice := Header(NO_ROW, [heading(name) for name in column_map.headings]).repeated(
        map(heading, column_map.headings)
    ):
        raise UserError(
            f"--headings has {twice!r} twice. Give each column its own name, or leave a name empty."
        )
    if column_map.rt_unit not in (None, "s", "ms"):
        raise UserError(f"--rt-unit is {column_map.rt_unit!r}. Make it s or ms.")
    if column_map.encoding:
        codec_name(column_map.encoding)


def find_columns(table: Table) -> tuple[Table, AnswerColumns]:
    """The table as the options have it read, and its columns. Raises UserError if a required one is missing."""
    given = table.column_map
    constants = set(map(heading, given.constants))

    def missing(names: list[str]) -> list[str]:
        present = {*_sources(names, given), *constants}
        if CORRECT in present and present & {"label", "response"}:
            present |= {"label", "response"}
        return [name for name in REQUIRED if name not in present]

    def known(names: list[str]) -> int:
        return len(set(REQUIRED) & set(_sources(names, given)))

    if given.headings:
        table = headless.with_columns_split(table)
    header = find_header(table.rows, lambda names: not missing(names))
    if header is None and not find_header(table.rows, lambda names: known(names) >= _ENOUGH_TO_BE_HEADINGS):
        if given.headings:
            table, header = headless.under_given_headings(table)
        else:
            headless.require_headings(table)
    header = header or likeliest_header(table.rows, known)
    _mark_headings(table, header)
    if lacking := missing(header.names):
        is_near = header.number == NO_ROW or known(header.names) >= _ENOUGH_TO_BE_ANSWERS
        raise (UserError if is_near else UnrelatedTable)(_refusal(table, header, lacking, is_near))
    sources = _sources(header.names, given)
    if twice := header.repeated(sources.values()):
        cure = (
            "Rename one"
            if twice in (sources.get(name) for name in REQUIRED)
            else "Rename one, or --ignore them"
        )
        raise UserError(f"{table.where(header.number)}: two columns are called {twice!r}. {cure}.")
    ours = {name: header.names.index(theirs) for name, theirs in sources.items()}
    taken = {"", *sources, *sources.values(), *map(heading, given.ignored), *REQUIRED, *OPTIONAL}
    others = {
        DATA_USE if data_use.is_its_heading(name) else name: index
        for index, name in enumerate(header.names)
        if name not in taken
    }
    return table, AnswerColumns(header, ours, others, _constants(table, header, ours))


def headings_of(table: Table, header: Header) -> str:
    """A sentence that lists the headings as the file has them."""
    cells = [" ".join(cell.split())[:60] for cell in header.as_written(table.rows) if cell]
    more = f", and {len(cells) - _HEADINGS_SHOWN:,} more" if cells[_HEADINGS_SHOWN:] else ""
    return f"Its headings are: {', '.join(cells[:_HEADINGS_SHOWN])}{more}."


def _sources(names: list[str], given: ColumnMap) -> dict[str, str]:
    """Our name -> the heading that supplies it: the one that --column names, or else our own."""
    named = {
        heading(ours): heading(theirs) for ours, theirs in given.columns.items() if heading(theirs) in names
    }
    otherwise_meant = {*named.values(), *map(heading, given.ignored)}
    return {
        name: name for name in (*REQUIRED, *OPTIONAL) if name in names and name not in otherwise_meant
    } | named


def _mark_headings(table: Table, header: Header) -> None:
    given, met = table.column_map, table.effects.met
    met.update(option("column", *pair) for pair in given.columns.items() if heading(pair[1]) in header.names)
    met.update(option("ignore", name) for name in given.ignored if heading(name) in header.names)


def _constants(table: Table, header: Header, ours: dict[str, int]) -> dict[str, str]:
    constants = {}
    for name, value in table.column_map.constants.items():
        typed = option("constant", name, str(value))
        table.effects.met.add(typed)
        if heading(name) not in ours:
            constants[heading(name)] = str(value).replace(FILE_NAME, _bare_name(table.file))
            continue
        theirs = header.as_written(table.rows)[ours[heading(name)]]
        is_named = heading(name) in map(heading, table.column_map.columns)
        cure = (
            "Leave out one of them"
            if is_named
            else f"If it means something else, add {option('ignore', theirs)}"
        )
        table.effects.warn(
            table.file, f"{typed} had no effect: the file's own column {theirs!r} is used. {cure}."
        )
    return constants


def _bare_name(file: Path) -> str:
    """s01 of s01.csv, and of s01.csv.gz."""
    inner = Path(file.stem)
    return inner.stem if inner.suffix.lower() in TABLE_SUFFIXES else file.stem


def _refusal(table: Table, header: Header, lacking: list[str], is_near: bool) -> str:
    cells = header.as_written(table.rows)
    named = {heading(name): theirs for name, theirs in table.column_map.columns.items()}
    likely = {
        name: [cell for cell in cells if cell and re.fullmatch(_LIKELY.get(name, ""), heading(cell))]
        for name in lacking
    }
    options = {
        name: option("constant", name, _EXAMPLES[name])
        if name in _EXAMPLES
        else option("column", name, "HEADING")
        for name in lacking
    }
    right_or_wrong = [
        cell
        for column, cell in enumerate(cells)
        if correctness.is_such_a_column(heading(cell), _values_below(table, header, column))
    ]
    if "label" in lacking and right_or_wrong and not likely["label"]:
        options["label"] = option(
            "column", CORRECT, right_or_wrong[0] if len(right_or_wrong) == 1 else "HEADING"
        )
    place = "--headings" if header.number == NO_ROW else table.where(header.number)
    sentences = [
        f"{place} has no column for {listed(lacking, 'or')}.",
        headings_of(table, header),
        f"Add {' '.join(options.values())}, with your own values. --column NAME=HEADING and --constant NAME=VALUE "
        "serve for any of them.",
    ]
    if not is_near:
        sentences.insert(0, "Not a log, nor a table of answers as it stands.")
    for name, theirs in named.items():
        if name in (*lacking, CORRECT) and heading(theirs) not in header.names:
            sentences.append(f"{option('column', name, theirs)} names a heading that it lacks.")
            sentences.append(hint_at_levels(table, header, theirs))
    for name in lacking:
        if likely[name]:
            sentences.append(f"The {name} may be {some_of(likely[name], 'or')}.")
        elif name == "label":
            sentences.append(
                "A column that says which answers were right is no label: name it with --column correct=HEADING."
            )
        elif name == "participant":
            sentences.append(f'If each file is one person, use --constant "participant={FILE_NAME}".')
    return spaced(*sentences)


def _values_below(table: Table, header: Header, column: int) -> set[str]:
    return {row[column] for _, row in islice(header.body(table.rows), _ROWS_LOOKED_AT) if column < len(row)}
