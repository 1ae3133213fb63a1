import gc
import io
import os
import shutil
import sys

import pytest
from PIL import Image

from analysis.writing import figures
from experiment.display import opening
from plumbing.errors import UserError
from scripts.bootstrap import virtual_display
from tests.workstation import Workstation

# With every library imported, Python's usual rate of garbage collection takes a good part of the tests' time.
gc.set_threshold(100_000, 20, 100)


def pytest_addoption(parser):
    parser.addoption(
        "--slow", action="store_true", help="Run the tests that the quick set leaves out, in its place."
    )


def pytest_collection_modifyitems(config, items):
    """A test is slow if it is marked so, or if it opens a real window and is not marked quick."""

    def is_slow(item):
        in_a_window = "x_display" in item.fixturenames and not item.get_closest_marker("quick")
        return in_a_window or bool(item.get_closest_marker("slow"))

    slow = config.getoption("--slow")
    config.hook.pytest_deselected(items=[item for item in items if is_slow(item) != slow])
    items[:] = [item for item in items if is_slow(item) == slow]


@pytest.fixture(autouse=True)
def figures_are_drawn_but_not_saved(request, monkeypatch):
    """Saving is nine tenths of a figure's time. The slow set, and tests marked real_figures, do save them."""
    if not (request.config.getoption("--slow") or request.node.get_closest_marker("real_figures")):
        Image.new("L", (1, 1)).save(png := io.BytesIO(), "PNG")
        monkeypatch.setattr(figures, "as_files", lambda figure: {"png": png.getvalue(), "pdf": b"%PDF-"})


@pytest.fixture(autouse=True, scope="session")
def keep_off_the_real_desktop_and_home(tmp_path_factory):
    os.environ.pop("DISPLAY", None)
    os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)
    os.environ["RADEMACHER_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def on_a_machine_that_remembers_nobody(keep_off_the_real_desktop_and_home):
    """Copies of one frozen study share their sessions, and a withdrawal would hold for every later test."""
    for name in ("refusals", "studies"):
        shutil.rmtree(os.path.join(os.environ["RADEMACHER_HOME"], name), ignore_errors=True)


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
