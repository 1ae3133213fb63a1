"""What survey tools add to their exports: further heading rows, columns of their own, and responses that are none."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from plumbing.headers import Header, find_header
from plumbing.tables import Rows, is_number, parse_number

Cells = Mapping[str, str]
"""One response's cells in lower case, by `squeezed` heading."""
_NOT_COMPLETED = "[not completed]"
_TRUE = (
    "1",
    "t",
    "true",
    "wahr",
    "vrai",
    "verdadero",
    "verdadeiro",
    "vero",
    "waar",
    "sant",
    "prawda",
    "истина",
)
_FALSE = ("0", "false", "falsch", "faux", "falso", "onwaar")


@lru_cache(maxsize=2000)
def squeezed(name: str) -> str:
    """A heading without its spaces and signs. A tool's codes and labels then agree: IPAddress and IP Address."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _never(cells: Cells) -> bool:
    return False


@dataclass(frozen=True)
class Tool:
    """One survey tool's form of export. Headings are given `squeezed`."""

    name: str
    signs: tuple[set[str], ...]
    """A header that has all the headings of one of these sets is this tool's."""
    own_columns: str
    """A pattern for the columns that the tool adds."""
    counter: str = ""
    """The column in which it numbers the responses as they come in."""
    is_heading_row: Callable[[Cells], bool] = _never
    is_test: Callable[[Cells], bool] = _never
    """Whether a response is a preview, a test or spam."""
    is_unfinished: Callable[[Cells], bool] = _never
    has_refused: Callable[[Cells], bool] = _never
    """Whether the person has taken back their consent."""
    missing: frozenset[str] = frozenset()
    """What it writes for a question that was not answered."""


def _has_no_digit(*names: str) -> Callable[[Cells], bool]:
    """A test for a row of labels: it has words where every response has a date or a number."""

    def test(cells: Cells) -> bool:
        text = "".join(cells.get(name, "") for name in names)
        return bool(text) and not any(map(str.isdigit, text))

    return test


def _is_heading_of_qualtrics(cells: Cells) -> bool:
    if any(cell.startswith('{"importid"') for cell in cells.values()):
        return True
    # The labels may be in any language, but no response lacks both a date and an id that begins with R_.
    dates = _has_no_digit("startdate", "recordeddate", "durationinseconds", "responseid")(cells)
    return dates and not cells.get("responseid", "").startswith("r_")


def _is_test_in_qualtrics(cells: Cells) -> bool:
    marked = cells.get("status") in ("1", "2", "8", "9", "survey preview", "survey test", "spam")
    is_its_own = cells.get("responseid", "r_").startswith("r_")
    return is_its_own and (marked or cells.get("distributionchannel") in ("preview", "test"))


def _is_unfinished_in_qualtrics(cells: Cells) -> bool:
    """Finished is written in the account's language, or by Excel in its own. Progress is always a number."""
    finished = cells.get("finished", "")
    if is_number(progress := cells.get("progress", "")) and (
        parse_number(progress) < 100 or finished not in _FALSE
    ):
        return parse_number(progress) < 100
    return bool(finished) and finished not in _TRUE


def _is_unfinished_in_redcap(cells: Cells) -> bool:
    # A form's status stays Incomplete unless somebody sets it, so only a survey's timestamp tells.
    stamps = [cell for name, cell in cells.items() if name.endswith("timestamp") and cell]
    return bool(stamps) and set(stamps) == {_NOT_COMPLETED}


QUALTRICS = Tool(
    "Qualtrics",
    (
        {"responseid", "startdate"},
        {"responseid", "finished"},
        {"startdate", "recordeddate"},
        {"startdate", "durationinseconds"},
    ),
    "(start|end|recorded)date|status|responsetype|progress|durationinseconds|finished|responseid|"
    "distributionchannel|userlanguage|recipient.*|location.*|external.*reference|qrecaptcha.*|qrelevantid.*",
    is_heading_row=_is_heading_of_qualtrics,
    is_test=_is_test_in_qualtrics,
    is_unfinished=_is_unfinished_in_qualtrics,
    missing=frozenset({"-99"}),
)
REDCAP = Tool(
    "REDCap",
    (
        {"recordid"},
        {"redcapsurveyidentifier"},
        {"redcapeventname"},
        {"redcaprepeatinstance"},
    ),
    "recordid|redcap.*|surveyidentifier|eventname|repeatinst(rument|ance)|.*timestamp|.*complete",
    is_unfinished=_is_unfinished_in_redcap,
)
TOOLS = (
    QUALTRICS,
    REDCAP,
    Tool(
        "LimeSurvey",
        ({"submitdate", "lastpage"}, {"datesubmitted", "lastpage"}),
        "id|responseid|submitdate|datesubmitted|lastpage|startlanguage|seed|startdate|datestarted|datestamp|"
        "datelastaction|interviewtime|grouptime.*",
        counter="id|responseid",
        is_unfinished=lambda cells: not (cells.get("submitdate") or cells.get("datesubmitted")),
    ),
    Tool(
        "SoSci Survey",
        ({"case", "questnnr"},),
        "case|serial|ref|questnnr|mode|started|mailsent|lastdata|status|finished|qviewer|lastpage|maxpage|missing|"
        "missrel|time([0-9]+|sum|rsi)|degtime",
        counter="case",
        is_heading_row=_has_no_digit("case"),
        is_test=lambda cells: cells.get("mode") in ("pretest", "debug", "admin"),
        is_unfinished=lambda cells: cells.get("finished", "") not in ("", *_TRUE),
        missing=frozenset({"-1", "-2", "-3", "-8", "-9"}),
    ),
    Tool(
        "Prolific",
        ({"submissionid", "participantid"},),
        "submissionid|status|.*at|timetaken|completioncode|totalapprovals",
        has_refused=lambda cells: cells.get("status") == "returned",
    ),
    Tool(
        "Microsoft Forms",
        ({"id", "starttime", "completiontime"},),
        "id|starttime|completiontime|lastmodifiedtime",
        counter="id",
    ),
)
_NO_TOOL = Tool("", (), "(?!)")


@dataclass(frozen=True)
class Survey:
    """A table, with what is known of the tool that wrote it. Any other table has a tool without a name."""

    tool: Tool
    rows: Rows
    """The table's rows, in which the further heading rows are blank."""
    header: Header | None = None
    labels: Mapping[int, str] = field(default_factory=dict)
    """The question's text for each column, if the tool gives it."""

    @classmethod
    def of(cls, rows: Rows) -> "Survey":
        header = find_header(rows, lambda names: _tool_of(names) is not _NO_TOOL)
        if header is None:
            return cls(_NO_TOOL, rows)
        survey, labels = cls(_tool_of(header.names), list(rows), header), list[str]()
        # They are sought all the way down, since people paste one download beneath another.
        for number, row in header.body(rows):
            if survey.tool.is_heading_row(survey.cells(row)):
                survey.rows[number - 1], labels = [], labels or row
        return cls(survey.tool, survey.rows, header, dict(enumerate(labels)))

    def unfinished_columns(self, row: list[str]) -> set[int]:
        """In a row of REDCap's, the columns of each survey that was begun and not completed."""
        columns, is_unfinished = set(), False
        for column, (name, cell) in enumerate(
            zip(self.header.names if self.header else (), row, strict=False)
        ):
            if name.endswith("timestamp"):
                is_unfinished = cell.casefold() == _NOT_COMPLETED
            if is_unfinished:
                columns.add(column)
            is_unfinished = is_unfinished and not name.rstrip("?").endswith("complete")
        return columns

    def cells(self, row: list[str], header: Header | None = None) -> Cells:
        header = header or self.header
        names = header.names if header else ()
        return {squeezed(name): cell.casefold() for name, cell in zip(names, row, strict=False)}

    def has_refused(self, cells: Cells) -> bool:
        """Prolific's word for it counts in any table, as people copy its columns into their own."""
        return self.tool.has_refused(cells) or "consent_revoked" in cells.values()

    def is_own_column(self, name: str) -> bool:
        return bool(re.fullmatch(self.tool.own_columns, squeezed(name)))

    def is_counter(self, name: str) -> bool:
        return bool(self.tool.counter and re.fullmatch(self.tool.counter, squeezed(name)))


def _tool_of(names: list[str]) -> Tool:
    present = set(map(squeezed, names))
    return next((tool for tool in TOOLS if any(sign <= present for sign in tool.signs)), _NO_TOOL)
