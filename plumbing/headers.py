"""Finds a table's header below any title, and pairs each row's cells with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from plumbing.tables import Rows

NO_ROW = 0
"""The number of a header that the user gave for a table that has none."""

_LONGEST_TITLE = 50


@dataclass(frozen=True)
class Header:
    """The row that names a table's columns."""

    number: int
    """Its row in the spreadsheet, from 1."""
    names: list[str]

    def repeated(self, wanted: Iterable[str]) -> str | None:
        """The first of these names that heads two columns."""
        return next((name for name in wanted if name and self.names.count(name) > 1), None)

    def as_written(self, rows: Rows) -> list[str]:
        """The headings as the table spells them."""
        return self.names if self.number == NO_ROW else rows[self.number - 1]

    def body(self, rows: Rows) -> Iterator[tuple[int, list[str]]]:
        """Each row below with its number, but for blank ones and the headers of tables pasted beneath."""
        own = self.as_written(rows)
        below = enumerate(rows[self.number :], self.number + 1)
        return ((number, row) for number, row in below if row and row != own)


def heading(cell: str) -> str:
    """A heading as we name columns: `Stimulus set` is `stimulus_set`."""
    return "_".join(cell.casefold().split())


def find_header(
    rows: Rows, is_header: Callable[[list[str]], object], name: Callable[[str], str] = heading
) -> Header | None:
    """The first of the opening rows that `is_header` accepts, once `name` has been applied to its cells."""
    return next((header for header in _candidates(rows, name) if is_header(header.names)), None)


def likeliest_header(rows: Rows, score: Callable[[list[str]], int]) -> Header:
    """The opening row with the best score or, of equals, the first with the most cells. For a refusal to quote."""
    return max(_candidates(rows, heading), key=lambda row: (score(row.names), sum(map(bool, row.names))))


def header_with(rows: Rows, required: Iterable[str]) -> Header | None:
    """The header that has all of these names."""
    return find_header(rows, set(required).issubset)


def _candidates(rows: Rows, name: Callable[[str], str]) -> Iterator[Header]:
    filled = ((number, row) for number, row in enumerate(rows, 1) if row)
    return (Header(number, [name(cell) for cell in row]) for number, row in islice(filled, _LONGEST_TITLE))
