"""Counts and lists as English sentences have them."""

import re
from collections.abc import Iterable

MOST_LISTED = 20

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def count(how_many: int, one: str, many: str = "") -> str:
    """As in "1 cell" and "1,200 cells"."""
    return f"{how_many:,} {plural(how_many, one, many)}"


def listed(things: Iterable[object], last: str = "and") -> str:
    """As in "5, 10 and 20"."""
    words = [str(thing) for thing in things]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def some_of(things: Iterable[object], last: str = "and") -> str:
    """A list for a message, where the data decide its length: after MOST_LISTED things it says how many more."""
    words = [str(thing) for thing in things]
    if len(words) <= MOST_LISTED:
        return listed(words, last)
    return listed([*words[:MOST_LISTED], f"{len(words) - MOST_LISTED:,} more"], last)


def capitalized(text: str) -> str:
    """The text with a capital first. Unlike str.capitalize, this leaves the rest alone."""
    return text[:1].upper() + text[1:]


def printable(text: object) -> str:
    """The text without lone surrogates, which no encoder will write, and control characters, which steer a terminal."""
    return _UNPRINTABLE.sub("?", str(text))


def plural(how_many: int, one: str, many: str = "") -> str:
    """As in "cell" for one, and "cells" for any other number."""
    if how_many == 1:
        return one
    return many or one + "s"


def spaced(*parts: str) -> str:
    """The parts that are not empty, with a space between them."""
    return " ".join(part for part in parts if part)
