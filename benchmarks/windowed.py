"""Runs a measurement in a new process on a new Xvfb, since a process can have only one display."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from experiment.display.base import Display
from experiment.log.storage import Durable
from experiment.log.writer import SessionLog
from experiment.paradigms.zhu2009.columns import COLUMNS
from experiment.routines.layout import Layout
from experiment.routines.stage import Stage
from experiment.study.folder import Study
from scripts.bootstrap import virtual_display

_MARK = "measured: "
"""Tells the result from what PsychoPy prints."""


def on_own_display(measure: Callable[[], Any]) -> Any:
    """What `measure`, a function of a benchmark's module, returns; it must be JSON."""
    code = f"import json, {measure.__module__} as m; print({_MARK!r} + json.dumps(m.{measure.__name__}()))"
    with virtual_display() as display:
        printed = subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "DISPLAY": display}, text=True
        )
    return json.loads(printed.partition(_MARK)[2].splitlines()[0])


def logged_stage(study: Study, display: Display, path: Path) -> Stage:
    """A stage as a session has it, with a log that is synced row by row."""
    log = SessionLog(Durable(path), COLUMNS, {})
    return Stage(display, log, Layout.within(display.size), study.settings.keys, study.settings.texts)
