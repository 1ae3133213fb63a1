"""A windowless pilot of each whole design, against the least that its screens would cost in a PsychoPy window.

That least is one flip of an empty 1366x768 window for each screen, under Xvfb, which does not wait for a monitor.
"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.result import Result
from benchmarks.windowed import on_own_display
from experiment.display.virtual import VirtualDisplay
from experiment.paradigms.registry import PARADIGMS
from experiment.session.pilot import Pilot
from experiment.study.folder import Study

FLIPS = 300


def seconds_a_flip() -> list[float]:
    from psychopy import visual

    window, seconds = visual.Window((1366, 768), fullscr=True, checkTiming=False), []
    for _ in range(FLIPS):
        start = time.perf_counter()
        window.flip()
        seconds.append(time.perf_counter() - start)
    return seconds


def _piloted(name: str) -> tuple[float, int]:
    """The seconds that a pilot of the experiment's whole design takes, and how many screens it shows."""
    screens, show = 0, VirtualDisplay.show

    def counting(*arguments: Any, **options: Any) -> Any:
        nonlocal screens
        screens += 1
        return show(*arguments, **options)

    with tempfile.TemporaryDirectory() as folder, mock.patch.object(VirtualDisplay, "show", counting):
        study = Study.create(Path(folder), name)
        paradigm = study.paradigm()
        start = time.perf_counter()
        Pilot(study, paradigm, paradigm.learners[0], seed=1).run()
        return time.perf_counter() - start, screens


def run() -> list[Result]:
    flip, results = statistics.median(on_own_display(seconds_a_flip)), []
    for name in PARADIGMS:
        took, screens = _piloted(name)
        results.append(
            Result.at_most(0.25, f"Windowless pilot, {name}, {screens:,} screens", took, screens * flip, "s")
        )
    return results
