"""Which column of a joined table holds the ids. Where two could, and would give other people's data, it refuses."""

import re
from collections.abc import Collection
from pathlib import Path

from experiment.roster.id_columns import IdColumns, find_id_columns, id_in, ids_in
from experiment.roster.surveys import Survey
from plumbing.english import some_of
from plumbing.errors import UserError
from plumbing.headers import Header, find_header, heading

_HINTS_AT_IDS = re.compile(r"participant|teilnehmer|proband|subject|(number|nummer|[\W_]nr|code)\W*$")


def named_column(survey: Survey, wanted: str) -> tuple[Header, int] | None:
    """The header and the column that --join-id names, by its heading or by its question's text."""
    name = heading(wanted)
    header = survey.header or find_header(
        survey.rows, lambda names: name in names and sum(map(bool, names)) > 1
    )
    if header is None:
        return None
    labelled = [column for column, label in survey.labels.items() if heading(label) == name]
    if name in header.names:
        return header, header.names.index(name)
    return (header, labelled[0]) if len(labelled) == 1 else None


def evident_column(
    survey: Survey, ids: Collection[str], measures: Collection[str], path: Path
) -> tuple[Header, int] | None:
    """The header and the one column that can hold the ids; None if there is none. Raises UserError if it is unsure.

    `measures` are the headings that the analysis asks for as fields, and so are known not to be the ids.
    """
    found = find_id_columns(survey, ids)
    columns = (
        [column for column in found.columns if found.header.names[column] not in measures] if found else []
    )
    if not (found and columns):
        return None
    first = columns[0]

    def written(column: int) -> str:
        return (
            repr(survey.rows[found.header.number - 1][column])
            if found.header.names[column]
            else "one without a heading"
        )

    if not found.matches[first]:
        return found.header, first
    known = {id_in([each], 0) for each in ids}
    others = [
        column for column, name in enumerate(found.header.names) if column != first and name not in measures
    ]
    if rivals := [column for column in others if _is_rival(found, column, first, known)]:
        raise UserError(
            f"{path} has {len(rivals) + 1} columns that could hold the participants' ids, and they disagree: "
            f"{some_of(map(written, [first, *rivals]))}. Name the right one with --join-id HEADING."
        )
    if survey.is_counter(found.header.names[first]):
        raise UserError(
            f"In {path}, {written(first)} only numbers the responses to {survey.tool.name}. Name the column with the "
            "participants' ids with --join-id HEADING."
        )
    if not found.header.names[first] and _counts_rows(found, first):
        raise UserError(
            f"The first column of {path} has no heading, and may only number the rows. If it holds the participants' "
            "ids, give it the heading participant. If another does, name it with --join-id HEADING."
        )
    are_numbers = all(each.isdecimal() for each in ids_in(found.body, first) & known)
    if first and first not in found.headed and are_numbers:
        raise UserError(
            f"No column of {path} is headed as the participants' ids. {written(first)} holds such numbers, but so "
            "may an answer. Name the column with --join-id HEADING."
        )
    return found.header, first


def _is_rival(found: IdColumns, column: int, first: int, known: set[str]) -> bool:
    """Whether this column could hold the ids in place of the likeliest, and would then give some row to another."""
    pairs = [(id_in(row, first), _number_in(id_in(row, column))) for row in found.body]
    if all(_number_in(ours) == theirs for ours, theirs in pairs if ours and theirs):
        return False
    # The id of a site, a list or a group has too few values.
    different = ids_in(found.body, column) - {""}
    if 3 * len(different) < 2 * min(found.matches[first], len(found.body)):
        return False
    if column in found.headed and found.matches[column]:
        return True
    if not _counts_rows(found, first):
        return False
    # A running number matches ids that are numbers, even if the real ones were typed in another form, as P05.
    is_hinted = column in found.headed or bool(_HINTS_AT_IDS.search(found.header.names[column]))
    if is_hinted and known & set(map(_number_in, different)):
        return True
    if found.names_a_person(first):
        return False
    return found.names_a_person(column) or bool(found.matches.get(column))


def _number_in(cell: str) -> str:
    """The number of an id such as p05; any other cell as it is."""
    number = re.fullmatch(r"[^\W\d]{1,12}[ .-]?0*([0-9]+)", cell)
    return number[1] if number else cell


def _counts_rows(found: IdColumns, column: int) -> bool:
    """Whether the column could be a running number: small whole numbers, in rising or falling order."""
    cells = [cell for row in found.body if (cell := id_in(row, column))]
    if not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        return False
    numbers = list(map(int, cells))
    return sorted(numbers) in (numbers, numbers[::-1]) and max(numbers) <= 2 * len(found.body)
