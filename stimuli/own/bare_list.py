"""A list with one item on each line and no heading, and how it is told from a list under an unusual heading."""

from collections.abc import Callable
from pathlib import Path

from plumbing.errors import UserError
from plumbing.tables import is_number

_LINES_OF_A_TITLE = 2
_OTHER_HEADINGS = {
    *(
        "stimuli",
        "stim",
        "noun",
        "nouns",
        "name",
        "names",
        "concept",
        "target",
        "cue",
        "term",
        "token",
        "text",
    ),
    *(
        "label",
        "id",
        "list",
        "wordlist",
        "x",
        "v1",
        "var1",
        "wort",
        "wörter",
        "mot",
        "mots",
        "palabra",
        "woord",
    ),
}


class HeadingInDoubt(UserError):
    """A list's first line may be a heading or an item."""

    def __init__(self, message: str, heading: str) -> None:
        super().__init__(message)
        self.heading = heading


def bare_list_column(
    path: Path, rows: dict[int, list[str]], is_usual_heading: Callable[[str], bool]
) -> int | None:
    """The only column that these numbered rows fill, if it has no heading. Raises UserError if that is in doubt."""
    columns = {column for row in rows.values() for column, cell in enumerate(row) if cell}
    if len(columns) != 1:
        return None
    (column,) = columns
    first, *rest = lines = [row[column] for row in rows.values()]
    if is_usual_heading(first):
        return None
    lacks = f'{path} has no column headed "word" or "file"'
    if all(len(words := line.split()) > 1 and any(map(is_number, words)) for line in rest or lines):
        raise UserError(
            f"{lacks}, and its lines hold numbers, as in {lines[-1]!r}. Put commas between its columns, if it has "
            "several, and add a line of headings."
        )
    heading = next(filter(is_usual_heading, rest[:_LINES_OF_A_TITLE]), None)
    if heading is None and (first.casefold() in _OTHER_HEADINGS or _stands_out(first, rest)):
        heading = first
    if heading is not None:
        raise HeadingInDoubt(
            f"{lacks} in its first line, and {heading!r} may be a heading or an item. If it is an item, add the "
            f'line "word" at the top. If it is a heading, set item_column = "{heading}".',
            heading,
        )
    return column


def _stands_out(first: str, rest: list[str]) -> bool:
    """Whether only the first line has a capital, a space, a digit, a colon or the like, or only it has letters."""
    kinds: tuple[Callable[[str], bool], ...] = (
        str.isupper,
        str.isspace,
        str.isdigit,
        str.isalpha,
        "#:_".__contains__,
    )
    others = "".join(rest)
    return bool(rest) and any(any(map(is_kind, first)) and not any(map(is_kind, others)) for is_kind in kinds)
