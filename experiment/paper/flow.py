"""Sets text down a page, and on to the next when it is full."""

import math
from collections.abc import Sequence

from experiment.display.fonts import right_to_left
from experiment.display.scene import INK, MUTED, Box, Element, Panel, Text
from experiment.display.typesetter import LEADING, Typesetter
from experiment.routines import markup

UNITS_PER_INCH = 144
# What A4 and Letter both hold within safe margins, so that items have one size on either.
PAGE = Box(0, 0, 1040, 1440)
BODY = PAGE._replace(h=1380)
TYPE = 24

_ENDLESS = 10**7
_TICK_BOX = 24


class PageFlow:
    """Pages that are filled from top to bottom."""

    def __init__(self, typesetter: Typesetter) -> None:
        self.pages: list[list[Element]] = []
        self._typesetter = typesetter
        self._y = 0

    def new_page(self) -> None:
        self.pages.append([])
        self._y = 0

    def put(self, *elements: Element) -> None:
        self.pages[-1] += elements

    def band(self, height: int) -> Box:
        """The next strip of that height."""
        if self._y + height > BODY.h:
            self.new_page()
        self._y += height
        return Box(BODY.x, self._y - height, BODY.w, height)

    def skip(self, height: int) -> None:
        self._y += height

    def paragraphs(self, text: str, size: int = TYPE, bold: bool = False) -> None:
        whole = Text(BODY._replace(h=_ENDLESS), text, size, bold=bold)
        for line in self._typesetter.fit(whole)[1]:
            self.put(Text(self.band(math.ceil(size * LEADING)), line, size, "start", bold=bold))
        self.skip(size)

    def marked_up(self, text: str) -> None:
        """A text with headings and lists."""
        for line in markup.lines_of(text, BODY.w, TYPE, self._typesetter):
            self.put(*markup.set_line(line, self.band(markup.line_height(TYPE)), TYPE))
        self.skip(TYPE)

    def lines(self, count: int) -> None:
        """To write on."""
        for _ in range(count):
            band = self.band(56)
            self.put(Panel(band._replace(y=band.y + band.h, h=0), outline=MUTED, radius=0))
        self.skip(2 * TYPE)

    def tick_boxes(self, choices: Sequence[str]) -> None:
        for choice in choices:
            band, indent = self.band(2 * TYPE), 2 * _TICK_BOX
            mirrored = right_to_left(choice)
            box = band._replace(x=band.w - indent if mirrored else 0, w=indent).centered(_TICK_BOX, _TICK_BOX)
            beside = band._replace(x=0 if mirrored else indent, w=band.w - indent)
            self.put(Panel(box, outline=INK, thickness=2, radius=2), Text(beside, choice, TYPE, "start"))
        self.skip(2 * TYPE)
