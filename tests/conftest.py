import os
import shutil
import sys

import pytest

from experiment.display import opening
from plumbing.errors import UserError
from scripts.bootstrap import virtual_display
from tests.workstation import Workstation


@pytest.fixture(autouse=True, scope="session")
def keep_off_the_real_desktop_and_home(tmp_path_factory):
    os.environ.pop("DISPLAY", None)
    os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)
    os.environ["RADEMACHER_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    """No window opens in a test's own process. Windows and macOS always have a display that could show one."""

    def refuse():
        raise UserError("There is no display in this test.")

    if sys.platform != "linux":
        monkeypatch.setattr(opening, "_screens", refuse)


@pytest.fixture(scope="session")
def x_display():
    if sys.platform != "linux" or not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("real windows are tested on Linux, with Xvfb and xdotool")
    with virtual_display() as display:
        yield display


@pytest.fixture
def workstation(x_display, tmp_path_factory):
    with Workstation(x_display) as station:
        # PsychoPy keeps the monitors' profiles there.
        station.env["HOME"] = str(tmp_path_factory.mktemp("user"))
        station.env["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        yield station
