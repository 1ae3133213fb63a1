"""Where each card of a sort lies, and how the cards look there."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from experiment.display.scene import INK, PAPER, Box, Drawing, Scene
from experiment.paradigms.manifold.bins import COLOURS, SIDES, Bins
from stimuli.crosshairs.decks import Graph, Labels, Points
from stimuli.crosshairs.figures import figure

HIGHLIGHT = "#b4b4b4"
_EDGE = "#9a9a9a"


@dataclass(frozen=True)
class Face:
    """The painter of one card."""

    point: tuple[float, ...]
    pinned: int = 0
    """The side that the card is pinned to, whose colour frames it: a black frame would merge with the lines."""
    paper: str = PAPER
    greys: tuple[int, ...] = field(default=(), compare=False)
    """The cards that a click on this one turns grey."""

    def __call__(self, w: int, h: int) -> Image.Image:
        return _paint(self, w)


@lru_cache(maxsize=256)
def _paint(face: Face, size: int) -> Image.Image:
    card = Image.new("RGBA", (size, size), face.paper)
    card.paste(INK, mask=figure(face.point, size))
    colour, thickness = (
        (COLOURS[face.pinned], round(size * 0.07)) if face.pinned else (_EDGE, max(1, size // 64))
    )
    ImageDraw.Draw(card).rectangle((0, 0, size - 1, size - 1), outline=colour, width=thickness)
    return card


class Board:
    """The cards in their bins, numbered in the order in which they were dealt."""

    def __init__(self, bins: Bins, points: Points, sides: Labels, highlights: Graph) -> None:
        self.bins = bins
        self.faces = [
            Face(tuple(point), int(side), greys=tuple(np.flatnonzero(row).tolist()))
            for point, side, row in zip(points.tolist(), sides, highlights, strict=True)
        ]
        self._grey_faces = [Face(face.point, face.pinned, HIGHLIGHT, face.greys) for face in self.faces]
        self.where: dict[int, tuple[int, int]] = {}
        """Each card's side and place; for a card in the hand, those it came from."""
        self._lying: dict[int, dict[int, int]] = {side: {} for side in SIDES}
        self._corners = {side: np.array(places)[:, :2] for side, places in bins.places.items()}
        self._drawings: dict[int, Drawing] = {}
        for card, side in enumerate(sides.tolist()):
            self._lay(card, side, len(self._lying[side]))

    @property
    def all_sorted(self) -> bool:
        return len(self._lying[-1]) + len(self._lying[1]) == len(self.faces)

    def box(self, card: int) -> Box:
        side, place = self.where[card]
        return self.bins.places[side][place]

    def card_at(self, x: int, y: int) -> int | None:
        if (side := self.bins.side_at(x, y)) is None:
            return None
        places = self.bins.places[side]
        return next((card for place, card in self._lying[side].items() if places[place].contains(x, y)), None)

    def lift(self, card: int) -> None:
        side, place = self.where[card]
        del self._lying[side][place], self._drawings[card]

    def drop(self, card: int, side: int, near: Box) -> None:
        """Lay a card into the bin's nearest free place, so that people can arrange the cards as they like."""
        distance = np.hypot(*(self._corners[side] - near[:2]).T)
        distance[list(self._lying[side])] = np.inf
        self._lay(card, side, int(distance.argmin()))

    def scene(self, highlighted: Sequence[int] = (), without: int | None = None) -> Scene:
        """The cards that lie in the bins, or would lie there `without` one."""
        grey = {card: Drawing(self.box(card), self._grey_faces[card]) for card in highlighted}
        cards = self._drawings | grey
        if without is not None:
            cards.pop(without, None)
        return tuple(cards.values())

    def _lay(self, card: int, side: int, place: int) -> None:
        self.where[card], self._lying[side][place] = (side, place), card
        self._drawings[card] = Drawing(self.bins.places[side][place], self.faces[card])
