"""A keyboard that is connected after the window has opened, which the precise backend never hears."""

import time

import pytest

from scripts.bootstrap import virtual_display
from tests.lab import QUICK, make_study, only_log, record, rows
from tests.workstation import Workstation

pytest.importorskip("Xlib")
from tests.late_keyboard import late_keyboard


@pytest.fixture
def station(workstation):
    """A workstation with a display of its own, as these tests change its devices."""
    with virtual_display() as display, Workstation(display) as own:
        own.env = workstation.env | {"DISPLAY": display}
        yield own


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "s", {"word/noise/3": 1}, *QUICK, "sums=0")


def test_the_page_does_not_start_a_session_from_it_but_does_from_the_first_keyboard(station, study):
    station.start("assistant", study.path, "--follow")
    station.turn("assistant", "F5")
    station.until("assistant")
    with late_keyboard(station.display) as press:
        time.sleep(0.35)
        press("Return")
        assert station.next_screen() == "assistant"
        assert not list(study.allocation.rglob("claims/*"))
        time.sleep(0.35)
        station.press("Return")
        assert station.next_screen() == "welcome"


def test_in_a_session_it_answers_and_stops_and_the_log_says_so(station, study):
    station.run(study.path, "P1")
    for page in ("welcome", "before study", "before test"):
        station.turn(page)
    station.until("test 1")
    with late_keyboard(station.display) as press:
        press("j")
        station.until("test 2")
        station.press("f")  # The first keyboard still answers, and only once.
        station.until("test 3")
        press("Escape", "y")
        station.until("debrief")
    time.sleep(0.35)
    station.press("space")
    assert "Escape was pressed" in station.finish()[1]
    log = only_log(study.logs("human"))
    assert [(row["key"], row["interrupted"]) for row in rows(log, "test")] == [("j", "1"), ("f", "0")]
    assert float(rows(log, "test")[0]["rt"]) < 0.5, "the wait for the backend is no part of the reaction time"
    assert [(lapse["kind"], lapse["screen"]) for lapse in record(log)["lapses"]] == [("unheard", "test 1")]


def test_its_very_first_keys_stop_a_session(station, study):
    station.run(study.path, "P1")
    station.turn("welcome")
    station.until("before study")
    with late_keyboard(station.display) as press:
        press("Escape", "y")
        station.until("debrief")
    assert record(only_log(study.logs("human")))["status"] == "stopped"


SLOW_WITH_J = """
import time
from experiment.display.keyboard import PreciseKeyboard
usual, held = PreciseKeyboard.presses, []
def presses(self):
    held.extend((time.monotonic() + 3 * (key.name == "j"), key) for key in usual(self))
    return [held.pop(0)[1]] if held and held[0][0] <= time.monotonic() else []
PreciseKeyboard.presses = presses
"""


def test_a_backend_that_is_only_slow_raises_no_alarm_and_its_press_counts_once(station, study):
    station.run(study.path, "P1", before=SLOW_WITH_J)
    for page in ("welcome", "before study", "before test"):
        station.turn(page)
    for trial, key in enumerate("jff", 1):
        station.turn(f"test {trial}", key)
    station.until("after test")
    station.press("Escape", "y")
    station.turn("debrief")
    station.finish()
    log = only_log(study.logs("human"))
    assert [row["key"] for row in rows(log, "test")] == ["j", "f", "f"]
    assert "unheard_seconds" not in record(log)
