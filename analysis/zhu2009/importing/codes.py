"""The ways in which people and programs write a category or a role."""

import re

from analysis.reading.options import option
from analysis.reading.session_data import Table
from analysis.reading.where import NOTHING, value_key
from plumbing.tables import parse_number

CODED = ("label", "response", "role")
"""The columns that --code applies to."""

_ROLES = {"train": "train", "training": "train", "studied": "train", "novel": "novel"}
# Set to store all keys, PsychoPy Builder writes ['f'] and [0.61], and Pavlovia ["f"].
_LIST_OF_ONE = re.compile(r"""\[\s*(?:u?'([^']*)'|"([^"]*)"|([^,'"]*?))\s*\]""")


def category(cell: str) -> str:
    """A or B, from either case or from +1 and -1. Anything else stays as it is: 0 and 2 are ambiguous."""
    text = cell.strip()
    if text.upper() in ("A", "B"):
        return text.upper()
    try:
        return {1.0: "A", -1.0: "B"}.get(parse_number(text), text)
    except ValueError:
        return text


def role(cell: str) -> str:
    """train or novel, from their usual names. Anything else stays as it is."""
    return _ROLES.get(cell.strip().casefold(), cell.strip())


def unwrapped(cell: str) -> str:
    """The one member of a list such as ['f']. Any other cell stays as it is."""
    match = _LIST_OF_ONE.fullmatch(cell) if cell.startswith("[") else None
    return "".join(match.groups("")) if match else cell


def is_longer_list(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]") and "," in unwrapped(cell)[1:]


def decoded(table: Table, column: str, cell: str) -> str:
    """A label, response or role in our terms, under the table's codes; empty if the cell has no value."""
    text = unwrapped(cell)
    found = None
    for theirs, ours in table.column_map.codes.items():
        prefix, _, rest = theirs.partition(":")
        if prefix.casefold() == column and rest and value_key(rest) == value_key(text):
            found = theirs, ours
            break
        if value_key(theirs) == value_key(text):
            found = theirs, ours
    if found:
        table.effects.met.add(option("code", *found))
        text = found[1]
    elif text.casefold() in NOTHING:
        return ""
    return role(text) if column == "role" else category(text)
