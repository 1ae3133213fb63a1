"""The frame time while a card is dragged, against a plain PsychoPy loop that draws 82 ImageStims.

Ours is the real routine with highlighting, bins, texts and a synced log, over a whole sort, from taking a
mouse event to the end of the flip. The baseline draws only the cards, at the same size, and moves one. The two
take turns frame by frame in one 1366x768 window under Xvfb, which has no vsync and no graphics card.
Before each press the display is left to get ready, as it is while a person moves to the next card. That is timed apart.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.result import Result
from experiment.display.events import Event, Mouse
from experiment.display.opening import open_window
from experiment.display.typesetter import Typesetter
from experiment.log.storage import Durable
from experiment.log.writer import SessionLog
from experiment.paradigms.manifold.bins import Bins
from experiment.paradigms.manifold.board import Face
from experiment.paradigms.manifold.columns import COLUMNS
from experiment.paradigms.manifold.participant import Sorter
from experiment.paradigms.manifold.sorting import BinCaptions, Deal, Sorting
from experiment.routines.layout import Layout
from experiment.routines.stage import Stage
from experiment.routines.wording import Keys, Texts
from scripts.bootstrap import virtual_display
from stimuli.crosshairs.decks import moons


def _frames(display: Any, log: SessionLog) -> dict[str, list[float]]:
    from psychopy import visual

    deck, layout, window = moons(4), Layout.within(display.size), display._window
    bins = Bins.fitting(len(deck.ids), layout)
    side, centre = bins.card_px, np.array(display.size) / 2
    stims = [
        visual.ImageStim(
            window, Face(tuple(point))(side, side), pos=place.center - centre, size=side, autoLog=False
        )
        for point, place in zip(deck.points, bins.places[0], strict=False)
    ]
    milliseconds: dict[str, list[float]] = {
        "press": [],
        "drag": [],
        "release": [],
        "plain": [],
        "pause": [],
        "step": [],
    }

    def taking_turns() -> Iterator[Event]:
        while True:
            event = display._intended.popleft()
            assert isinstance(event, Mouse)
            if event.action == "press":
                marks = [time.perf_counter()]
                while display._canvas.work_ahead():
                    marks.append(time.perf_counter())
                steps = 1000 * np.diff([*marks, time.perf_counter()])
                milliseconds["pause"].append(steps.sum())
                milliseconds["step"].append(steps.max())
            start = time.perf_counter()
            yield event
            display._flip()
            between = time.perf_counter()
            stims[-1].pos = (event.x, event.y) - centre
            for stim in stims:
                stim.draw()
            window.flip()
            milliseconds[event.action].append(1000 * (between - start))
            milliseconds["plain"].append(1000 * (time.perf_counter() - between))

    events = taking_turns()
    display.next_event = lambda deadline=math.inf: next(events)
    display.responder = Sorter(np.random.default_rng(0), Keys(), "graph", 0, deck.epsilon)
    order = np.random.default_rng(0).permutation(deck.ids).tolist()
    captions = BinCaptions(
        {-1: "▲ Red", 0: "Unsorted", 1: "■ Blue"}, "Drag every card into a bin. " * 2, "Finish"
    )
    stage = Stage(display, log, layout, Keys(), Texts())
    Sorting(stage, "sort", Deal(deck, order, 1, True), bins, captions).run()
    return milliseconds


def run() -> list[Result]:
    with virtual_display() as display:
        printed = subprocess.check_output(
            [sys.executable, "-m", "benchmarks.dragging"],
            cwd=Path(__file__).parents[1],
            env={**os.environ, "DISPLAY": display},
            text=True,
        )
    times = json.loads(next(line for line in printed.splitlines() if line.startswith("{")))
    drag, plain, pick_up, drop, pause, step = (
        statistics.median(times[name]) for name in ("drag", "plain", "press", "release", "pause", "step")
    )
    return [
        Result.at_most(1, "A frame while dragging", drag, plain, "ms"),
        Result.at_most(1.25, "The frame of a pick-up", pick_up, plain, "ms"),
        Result.at_most(1.25, "The frame of a drop", drop, plain, "ms"),
        Result("Getting ready between a drop and the next press", pause, plain, "ms"),
        Result("Its longest step, for which a press may wait", step, plain, "ms"),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, open_window(Typesetter(), precise=False) as opened:
        storage = Durable(Path(folder) / "log.csv")
        print(json.dumps(_frames(opened, SessionLog(storage, COLUMNS, {}))))
        storage.close()
