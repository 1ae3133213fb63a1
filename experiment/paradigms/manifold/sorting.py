"""Sorting cards with the mouse, from a middle bin into two others, until the finish button is pressed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from experiment.display.events import Mouse
from experiment.display.scene import Box, Drawing, Panel, Scene
from experiment.log.background import Row, background_writer
from experiment.log.columns import Value
from experiment.paradigms.manifold.bins import SIDES, Bins
from experiment.paradigms.manifold.board import Board
from experiment.routines.stage import Stage
from stimuli.crosshairs.decks import Deck
from stimuli.domain import LETTERS

_CHOSEN = "#e69f00"


@dataclass(frozen=True)
class Deal:
    """A deck as one participant gets it."""

    deck: Deck
    order: Sequence[str]
    a_side: int
    """The bin of class A, which is +1."""
    highlighting: bool


@dataclass(frozen=True)
class BinCaptions:
    """The texts of the sorting screen."""

    bins: dict[int, str]
    hint: str
    button: str


class Sorting:
    """The screen of one sort."""

    def __init__(self, stage: Stage, phase: str, deal: Deal, bins: Bins, captions: BinCaptions) -> None:
        self._stage, self._phase, self._deal, self._bins = stage, phase, deal, bins
        rows = [deal.deck.ids.index(card) for card in deal.order]
        points, sides = deal.deck.points[rows], deal.deck.labels[rows] * deal.a_side
        highlights = deal.deck.graph[np.ix_(rows, rows)] & deal.highlighting
        self._board = Board(bins, points, sides, highlights)
        self._furniture = {
            works: bins.scene(captions.bins, captions.hint) + bins.button_scene(captions.button, works)
            for works in (False, True)
        }
        self._chosen: int | None = None
        self._grip: tuple[int, int] | None = None
        """Where on the chosen card the pointer holds it; None while it lies."""
        self._on_button = False
        self._events = 0

    def run(self, result_phase: str | None = None) -> None:
        """Show the sort until it is finished. With `result_phase`, a row for each card then says where it ended."""
        stage = self._stage
        stage.display.show_pointer(True)
        stage.show(self._phase, self._scene())
        self._expect_next_press()
        mouse = (event for event in stage.events() if isinstance(event, Mouse))
        with background_writer(stage.log) as write:
            while not self._finishes(event := next(mouse), write):
                pass
        rows = [self._row("finish", event)]
        if result_phase:
            rows += [
                stage.row(result_phase, card + 1, event.time, **self._about(card))
                for card in range(len(self._deal.order))
            ]
        stage.log.write(*rows)
        stage.display.show_pointer(False)

    def _finishes(self, event: Mouse, write: Callable[[Row], None]) -> bool:
        """Act on one event of the mouse; return whether it ends the sort."""
        board, at_button = self._board, self._bins.button.contains(event.x, event.y)
        if event.action != "drag":
            if self._grip is not None:
                # A press with a card in the hand means that the release was lost, as to another window.
                self._drop(event, self._bins.side_at(event.x, event.y) if event.action == "release" else None)
                write(self._row("drop", event, self._chosen))
            if event.action == "release" and self._on_button and at_button:
                return True
            self._on_button = event.action == "press" and at_button and board.all_sorted
            if event.action == "press" and (card := board.card_at(event.x, event.y)) is not None:
                self._choose(card, event)
                write(self._row("click" if self._grip is None else "pick_up", event, card))
        self._stage.redraw(self._scene(self._chosen, None if self._grip is None else self._in_hand(event)))
        return False

    def _choose(self, card: int, event: Mouse) -> None:
        self._chosen = card
        if not self._board.faces[card].pinned:
            box = self._board.box(card)
            self._grip = (event.x - box.x, event.y - box.y)
            self._board.lift(card)

    def _drop(self, event: Mouse, side: int | None) -> None:
        """Outside every bin, the card goes back to where it was."""
        assert self._chosen is not None
        if side is None:
            self._board.drop(self._chosen, self._board.where[self._chosen][0], self._board.box(self._chosen))
        else:
            self._board.drop(self._chosen, side, self._in_hand(event))
        self._grip = None
        self._expect_next_press()

    def _in_hand(self, event: Mouse) -> Box:
        assert self._grip is not None
        area, size = self._stage.layout.area, self._bins.card_px
        x = min(max(event.x - self._grip[0], area.x), area.x + area.w - size)
        y = min(max(event.y - self._grip[1], area.y), area.y + area.h - size)
        return Box(x, y, size, size)

    def _scene(self, chosen: int | None = None, hand: Box | None = None) -> Scene:
        """The screen, with the chosen card framed and its neighbours grey. `hand` is where it is held, if it is."""
        board, gap = self._board, self._bins.gap
        furniture = self._furniture[board.all_sorted and not hand]
        if chosen is None:
            return furniture + board.scene()
        face = board.faces[chosen]
        frame = Panel((hand or board.box(chosen)).inset(-gap), None, _CHOSEN, gap + 1, 0)
        if hand:
            return (*furniture, *board.scene(face.greys, without=chosen), Drawing(hand, face), frame)
        return (*furniture, *board.scene(face.greys), frame)

    def _expect_next_press(self) -> None:
        """Tell the display how a press on each card would look, so that the frame of a press paints nothing."""
        board = self._board
        presses = (
            self._scene(card, None if face.pinned else board.box(card))
            for card, face in enumerate(board.faces)
        )
        self._stage.display.expect(self._scene(), presses)

    def _row(self, action: str, event: Mouse, card: int | None = None) -> Row:
        self._events += 1
        about = {} if card is None else self._about(card)
        return self._stage.row(
            self._phase,
            self._events,
            event.time,
            action=action,
            pointer_x=event.x,
            pointer_y=event.y,
            **about,
        )

    def _about(self, card: int) -> dict[str, Value]:
        (side, place), face = self._board.where[card], self._board.faces[card]
        return {
            "item": self._deal.order[card],
            **dict(zip(("x1", "x2"), face.point, strict=False)),
            "bin": SIDES[side],
            "place": place + 1,
            "label" if face.pinned else "response": LETTERS.get(side * self._deal.a_side),
        }
