"""Moves cards in a real window, after pauses that let the display get ready or not, and prints what each frame did."""

import json
import time
from contextlib import suppress
from unittest.mock import patch

import numpy as np

from experiment.display.base import Stopped
from experiment.display.events import Mouse
from experiment.display.opening import open_window
from experiment.display.typesetter import Typesetter
from experiment.log.storage import Nowhere
from experiment.log.writer import SessionLog
from experiment.paradigms.manifold.bins import Bins
from experiment.paradigms.manifold.columns import COLUMNS
from experiment.paradigms.manifold.sorting import BinCaptions, Deal, Sorting
from experiment.routines.layout import Layout
from experiment.routines.stage import Stage
from experiment.routines.wording import Keys, Texts
from stimuli.crosshairs.decks import moons
from tests.workstation import PATIENCE, paint_scene

ALL = None
STEPS = (0, 1, 5, 40, ALL, ALL, 2, ALL, ALL, 9, ALL, ALL, ALL, ALL)
"""How many steps of getting ready come before each card is moved."""


def watch(display):
    canvas, layout, deck, frames = display._canvas, Layout.within(display.size), moons(4), []
    bins, wait, work, results = Bins.fitting(82, layout), display.next_event, canvas.work_ahead, []
    canvas.work_ahead = lambda: results.append(work()) or results[-1]

    def pause(steps):
        results.clear()
        deadline = time.monotonic() + PATIENCE
        while steps is ALL and all(results):
            assert time.monotonic() < deadline
            wait(display.now() + 0.01)
        for _ in range(steps or 0):
            work()

    def frame():
        with patch.object(canvas, "_painted", wraps=canvas._painted) as painted:
            canvas.draw(display._scene)
        shown = np.asarray(display._window.getMovieFrame("back"), int)
        display._window.flip()
        return {
            "error": int(np.abs(shown - paint_scene(display._scene, display.size, display.typesetter)).max()),
            "painted": painted.call_count,
            "drawn": len(canvas._shown),
            "stims": len(canvas._sprites) + len(canvas._spare),
        }

    def events():
        # Neighbours, a pinned card, and a card that was moved before.
        starts = [place.center for place in bins.places[0][18:30]]
        starts += [bins.places[1][0].center, bins.places[-1][59].center]
        for move, (steps, start) in enumerate(zip(STEPS, starts, strict=True)):
            pause(steps)
            end = bins.places[1 if move % 2 else -1][49 + move].center
            for action, spot in (("press", start), ("drag", (end[0] - 9, end[1] + 7)), ("release", end)):
                yield Mouse(display.now(), action, *spot)
                frames.append({"action": action, "ready": steps is ALL, **frame()})
        raise Stopped("done")

    mouse = events()
    display.next_event = lambda deadline: next(mouse)
    stage = Stage(display, SessionLog(Nowhere(), COLUMNS, {}), layout, Keys(), Texts())
    captions = BinCaptions({-1: "Red", 0: "Unsorted", 1: "Blue"}, "Sort.", "Finish")
    with suppress(Stopped):
        Sorting(stage, "sort", Deal(deck, deck.ids, 1, True), bins, captions).run()
    return frames


if __name__ == "__main__":
    with open_window(Typesetter(), precise=False) as opened:
        watched = watch(opened)
    print(json.dumps(watched))
