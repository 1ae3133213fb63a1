"""The one error that every layer raises for a mistake that the user can correct."""

from collections.abc import Iterable
from difflib import get_close_matches

from plumbing.english import MOST_LISTED, some_of


class UserError(Exception):
    """A mistake that the user can correct. Its message names cause and cure, and is shown without a traceback."""


def suggest(wrong: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or all of them if none is near."""
    names = list(valid)
    near = get_close_matches(wrong.casefold(), names, n=1, cutoff=0.5)
    choices = ", ".join(names) if len(names) <= MOST_LISTED else some_of(names)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from: {choices}."
