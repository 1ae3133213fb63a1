"""Small studies, and the command run in the test's own process."""

import contextlib
import csv
import io
import json
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from unittest import mock

import numpy as np

from experiment.display.virtual import VirtualDisplay
from experiment.session.human import HumanSession
from experiment.study.folder import Study
from rademacher.cli import main

QUICK = ("study_seconds=0.5", "sums=1", "practice=false", "blank_seconds=0.02")


@dataclass
class Ran:
    status: int
    output: str


def rademacher(*arguments, typed=""):
    output = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["rademacher", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.StringIO(typed)),
        mock.patch.dict(os.environ, COLUMNS="200"),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            main()
        except SystemExit as exit_:
            return Ran(exit_.code or 0, output.getvalue())
    raise AssertionError("the command did not exit")


@cache
def _default_words():
    """The default words, frozen once for all the studies that show them."""
    folder = Path(tempfile.mkdtemp(dir=os.environ.get("RADEMACHER_HOME")))
    return Study.create(folder, changes=['design={"word/noise/5" = 1}']).path / "stimuli"


def make_study(path, design, *changes, preset="zhu2009"):
    table = ", ".join(f'"{condition}" = {people}' for condition, people in design.items())
    if preset == "zhu2009" and "word/" in table and not any("domains" in change for change in changes):
        shutil.copytree(_default_words(), Path(path, "stimuli"), dirs_exist_ok=True)
    Study.create(path, preset, [f"design={{{table}}}", *changes])
    return Study.open(path)


def edit(study, old, new):
    """Change study.toml as a person would, and open the study again."""
    path = study.path / "study.toml"
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return Study.open(study.path)


def rows(log, phase=None):
    with open(log, encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if phase in (None, row["phase"])]


def record(log):
    return json.loads(log.with_suffix(".json").read_text(encoding="utf-8"))


def only_log(folder):
    (log,) = folder.glob("*.csv")
    return log


def sit(study, participant, at=None, learner=None, **options):
    """A session on the people's path, answered without a window. `at` maps screens' names to mishaps."""
    paradigm = study.paradigm()
    display = VirtualDisplay(study.typesetter)

    def draw(arm, condition, rng, turn):
        display.responder = arm.simulate(learner or arm.learners[0], condition, np.random.default_rng(0))
        return type(arm).draw(arm, condition, rng, turn)

    for arm in paradigm.arms().values():
        arm.draw = partial(draw, arm)
    session = HumanSession(study, paradigm, participant, **options)
    session.require_possible()
    return session.run(display, lambda name: (at or {}).get(name, lambda display: None)(display))


def stop(display):
    display.stop_reason = "the test stopped it"


class Killed(BaseException):
    """Nothing catches it, so the log gets no end row."""


def kill(display):
    raise Killed


def instead(*events):
    """On this screen the participant does this, and is their usual self again after it."""

    def mishap(display):
        usual = display.responder

        def once(scene):
            display.responder = usual
            return events

        display.responder = once

    return mishap
