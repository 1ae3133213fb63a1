"""Headings and lists in a long text, for a study with `markup = true`. No other sign means anything."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from experiment.display.fonts import right_to_left
from experiment.display.scene import Box, Scene, Text
from experiment.display.typesetter import LEADING, Typesetter

_HEADING, _ITEM, _BULLET = "# ", "- ", "•"


class Line(NamedTuple):
    """One line as it is set."""

    text: str
    is_heading: bool = False
    is_in_item: bool = False
    opens_item: bool = False


def lines_of(text: str, width: int, size: int, typesetter: Typesetter) -> Iterator[Line]:
    """The text, wrapped to this width."""
    for written in text.split("\n"):
        is_heading, is_item = written.startswith(_HEADING), written.startswith(_ITEM)
        box = Box(0, 0, width - (_indent(size) if is_item else 0), 0)
        plain = Text(box, written[2:] if is_heading or is_item else written, size, bold=is_heading)
        for index, line in enumerate(typesetter.lines(plain, size)):
            yield Line(line, is_heading, is_item, is_item and not index)


def line_height(size: int) -> int:
    return math.ceil(size * LEADING)


def set_line(line: Line, band: Box, size: int) -> Scene:
    """The line in a band of `line_height`."""
    if not line.is_in_item:
        return (Text(band, line.text, size, "start", bold=line.is_heading),) if line.text else ()
    indent, mirrored = _indent(size), right_to_left(line.text)
    bullet = Text(band._replace(x=band.x + (band.w - indent if mirrored else 0), w=indent), _BULLET, size)
    words = Text(
        band._replace(x=band.x + (0 if mirrored else indent), w=band.w - indent), line.text, size, "start"
    )
    return (bullet, words) if line.opens_item else (words,)


def pages_of(text: str, box: Box, size: int, typesetter: Typesetter) -> list[Scene]:
    """The text's pages. None begins with a blank line, or ends with a heading."""
    lines, room, pages = list(lines_of(text, box.w, size, typesetter)), box.h // line_height(size), []
    while lines := _from_first_words(lines):
        taken = room
        while 1 < taken < len(lines) and (lines[taken - 1].is_heading or not lines[taken - 1].text):
            taken -= 1
        bands = (box._replace(y=box.y + row * line_height(size), h=line_height(size)) for row in range(taken))
        pages.append(
            tuple(
                part for line, band in zip(lines, bands, strict=False) for part in set_line(line, band, size)
            )
        )
        lines = lines[taken:]
    return pages or [()]


def _from_first_words(lines: Sequence[Line]) -> list[Line]:
    return list(lines[next((index for index, line in enumerate(lines) if line.text), len(lines)) :])


def _indent(size: int) -> int:
    return 3 * size // 2
