"""A table on the assistant's page, of which one row is chosen by the arrow keys, the mouse, or typing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from experiment.display.events import ERASE, SUBMIT, Event, Key, Mouse, Turn, Typed
from experiment.display.scene import INK, MUTED, Box, Panel, Scene, Text
from experiment.display.typesetter import Typesetter
from experiment.routines.layout import Layout

_ROWS = 11
_CHOSEN = "#dbe9ff"
_STEPS = {"up": -1, "down": 1, "pageup": -_ROWS, "pagedown": _ROWS}


@dataclass
class Listing:
    """`edges` are the columns' borders, from 0 to 1."""

    headings: Sequence[str]
    edges: Sequence[float]
    rows: Sequence[Sequence[str]]
    typesetter: Typesetter
    chosen: int = 0
    sought: str = ""
    """What has been typed: the first row whose first cell has it is chosen."""
    _first: int = 0
    _bands: dict[int, Box] = field(default_factory=dict)

    def take(self, event: Event) -> None:
        match event:
            case Key() if event.name in _STEPS:
                self._choose(self.chosen + _STEPS[event.name])
            case Turn(by="wheel"):
                self._choose(self.chosen - (1 if event.steps > 0 else -1))
            case Mouse(action="press"):
                self._choose(
                    next(
                        (row for row, band in self._bands.items() if band.contains(event.x, event.y)),
                        self.chosen,
                    )
                )
            case Typed() if event.text != SUBMIT:
                self.sought = self.sought[:-1] if event.text == ERASE else (self.sought + event.text)[:40]
                sought = self.sought.casefold()
                found = [index for index, row in enumerate(self.rows) if sought in row[0].casefold()]
                self.chosen = min(
                    found, key=lambda index: self.rows[index][0].casefold() != sought, default=self.chosen
                )

    def scene(self, layout: Layout, area: Box) -> Scene:
        self._first = min(max(self._first, self.chosen - _ROWS + 1), self.chosen)
        bands = [area.rows(row / (_ROWS + 2), (row + 1) / (_ROWS + 2)) for row in range(_ROWS + 2)]
        shown = range(self._first, min(self._first + _ROWS, len(self.rows)))
        self._bands = dict(zip(shown, bands[1:], strict=False))
        scene = self._row(layout, bands[0], self.headings, bold=True)
        for index, band in self._bands.items():
            if index == self.chosen:
                scene += (Panel(band, _CHOSEN, INK),)
            scene += self._row(layout, band, self.rows[index])
        where = f"{self.chosen + 1} of {len(self.rows)}." if self.rows else "Nobody has been run yet."
        how = (
            f" Looking for: {self.sought}"
            if self.sought
            else " Choose with the arrow keys or the mouse, or type an id."
            if self.rows
            else ""
        )
        return (*scene, Text(bands[-1], where + how, layout.type(16), "start", color=MUTED))

    def _choose(self, row: int) -> None:
        self.chosen, self.sought = max(min(row, len(self.rows) - 1), 0), ""

    def _row(self, layout: Layout, band: Box, cells: Sequence[str], bold: bool = False) -> Scene:
        size, margin = layout.type(17), layout.px(8)
        scene: Scene = ()
        for cell, left, right in zip(cells, self.edges, self.edges[1:], strict=False):
            box = band.columns(left, right)
            box = box._replace(x=box.x + margin, w=box.w - margin)
            shown = cell[:80]
            while shown and self.typesetter.width(shown, size) > box.w:
                shown = shown.removesuffix("…")[:-1] + "…" if len(shown) > 1 else ""
            scene += (Text(box, shown, size, "start", bold=bold),) if shown else ()
        return scene
