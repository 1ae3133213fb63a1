"""The assistant's pages, on a display without a window that a script answers."""

import math
import time

import numpy as np
import pytest

from experiment.assistant.assistant import Assistant
from experiment.assistant.overview import next_id
from experiment.display.base import Stopped
from experiment.display.events import Key, Mouse, Typed
from experiment.display.scene import SMALLEST_TYPE, Text, find
from experiment.display.virtual import RecordingDisplay
from experiment.log.copier import LogCopy
from experiment.roster.roster import Roster
from tests.lab import edit, instead, make_study, only_log, record, rows, sit

GROUP = 'fields.group={question="Which group?", choices=["patient", "control"], when="assistant"}'
AGE = 'fields.age={question="Age?", number=true, when="assistant"}'
OURS = ("assistant", "changed", "please wait", "outcome", "unsaved", "exclude")
OURS += ("book", "note", "correct", "undo", "withdraw", "station", "unblind", "not eligible")


def typed(text):
    return [Typed(1, char) for char in text]


def key(*names):
    return [Key(1, name) for name in names]


START, BACK = ("assistant", typed("\r")), [("please wait", key("f9")), ("outcome", typed("\r"))]


class Desk(RecordingDisplay):
    def describe(self):
        facts = {"screen": 0, "fullscreen": False, "keep_awake": ["test"], "keyboard": "ptb"}
        return super().describe() | facts | {"frame_ms_median": 16.7, "frame_ms_max": 17}

    def next_event(self, deadline=math.inf):
        if deadline == pytest.approx(self.now() + 0.02, abs=1e-9):
            time.sleep(0.002)  # The study is being read.
        return super().next_event(deadline)


def day(study, *steps, at=None, all_said=True):
    """The texts of each of our pages. A step is a page's name and the events on it, or a function that gives them."""
    display, steps, pages = Desk(study.typesetter, (1024, 768)), list(steps), []
    participant = study.paradigm().simulate("guesser", study.settings.conditions[0], np.random.default_rng(0))

    def follow(name):
        display.responder = participant
        (at or {}).get(name, lambda display: None)(display)
        if name in OURS:
            texts = find(display.scenes[-1], Text)
            assert min(display.typesetter.fit(text)[0] for text in texts) >= SMALLEST_TYPE - 3
            pages.append("\n".join(text.text for text in texts))
            if not steps:
                raise Stopped("the script has ended")
            wanted, events = steps.pop(0)
            assert name == wanted, pages[-1]
            display.responder = lambda scene: events(scene) if callable(events) else events
            display.let_pilot_look(display.scenes[-1])
            display.responder = None

    assert Assistant(study.path, display).run(lambda *messages: None, follow) == all_said
    assert not steps
    return pages


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "s", {"word/noise/5": 1, "word/length/5": 1}, "test_items=2", "sums=1")


def test_two_people_in_a_row_with_offered_ids_and_no_condition_in_sight(study):
    fidgeting = ("please wait", key("space", "escape", "y", "return", "f", "f5") + typed("\r") + key("f9"))
    pages = day(study, START, fidgeting, BACK[1], START, *BACK, START)
    assert "0 done, 2 still to run" in pages[0] and "P001|" in pages[0]
    assert "F9" not in pages[1] and "The session is finished." in pages[2]
    assert "1 done, 1 still to run" in pages[3] and "P002|" in pages[3]
    assert "The design is full" in pages[-1]
    assert not [page for page in pages if "noise" in page or "length" in page]
    assert sorted((each.participant, each.state) for each in Roster(study).attempts()) == [
        ("P001", "done"),
        ("P002", "done"),
    ]


def test_the_assistants_fields_are_checked_kept_through_a_refusal_and_cleared_for_the_next(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 2}, GROUP, AGE)
    wrong = ("assistant", typed("K7\r") + key("right", "right") + typed("\rold\r"))
    mended = ("assistant", key("up") + typed("\b\b\b31,5\r"))
    pages = day(study, wrong, mended, *BACK, ("assistant", typed("\r\r")))
    assert "needs a number" in pages[1] and "Fill in this box first: Which group?" in pages[-1]
    saved = record(only_log(study.logs("human")))
    assert (saved["participant"], saved["fields"]) == ("K7", {"group": "control", "age": "31.5"})
    assert "K8|" in pages[-1] and "control" not in pages[-1]


def test_each_refusal_is_on_the_page_and_takes_no_slot(study):
    sit(study, "P1")
    toml = study.path / "study.toml"
    good = toml.read_bytes()

    def spoil(scene):
        toml.write_bytes(good.replace(b"sums =", b"sumz ="))
        return typed("\r")

    pages = day(study, ("assistant", typed("p1\r")), ("assistant", typed(" x\r")), ("assistant", spoil))
    assert (
        "has been used" in pages[1] and "cannot have ' '" in pages[2] and "sumz is not a setting" in pages[3]
    )
    assert "Keyboard" in pages[2] and "Keyboard" not in pages[3]
    toml.write_bytes(good)
    assert len(Roster(study).attempts()) == 1


@pytest.mark.parametrize("screen", ["study", "test 2"])
def test_the_assistant_learns_of_a_lapse_on_the_study_screen(study, screen):
    def covered(display):
        pending = [{"hidden": 4.2}]
        display.take_lapses = lambda: pending.pop() if pending else {}

    outcome = day(study, START, *BACK, at={screen: covered})[2]
    assert ("the window was hidden for 4.2 s" in outcome) == (screen == "study")


def test_a_changed_study_runs_only_on_purpose(study):
    sit(study, "P1")
    study = edit(study, "sums = 1", "sums = 2")
    pages = day(study, START, ("changed", typed("\r") + key("escape")), START, ("changed", key("f6")), *BACK)
    assert "sums from 1 to 2" in pages[1] and "1 done" in pages[2] and "2 done" in pages[-1]


def test_a_rehearsal_by_mouse_takes_no_slot_and_a_disturbed_session_can_be_excluded(study):
    def click_rehearse(scene):
        (button,) = (text for text in find(scene, Text) if text.text.startswith("Rehearse"))
        return [Mouse(1, action, *button.box.center) for action in ("press", "release")]

    excluding = [("assistant", key("f4")), ("exclude", typed("\r\r")), ("exclude", typed("fire alarm\r"))]
    pages = day(study, ("assistant", click_rehearse), *BACK, START, *BACK, *excluding)
    assert "will not be analyzed" in pages[2] and "0 done, 2 still to run" in pages[3]
    assert "both the id and the reason" in pages[-2] and "1 excluded" in pages[-1]
    assert list(Roster(study).read().evidence.marks.exclusions.values()) == ["fire alarm"]


def test_answers_that_no_folder_took_are_kept_until_one_does(study, monkeypatch):
    def full(*arguments, **options):
        raise OSError(28, "No space left on device")

    def free_space(scene):
        monkeypatch.undo()
        return typed("\r")

    steps = (START, BACK[0], ("unsaved", typed("\r")), ("unsaved", free_space), BACK[1])
    pages = day(study, *steps, at={"test 2": lambda display: monkeypatch.setattr(LogCopy, "write", full)})
    assert "Do not close this window" in pages[2] and "Now every answer is in" in pages[4]
    assert rows(only_log(study.logs("human")))[-1]["status"] == "finished"


@pytest.mark.parametrize(
    ("used", "offered"),
    [(["007"], "008"), (["S9", "pilot1", "S3"], "S10"), (["anna"], "P001"), (["p001"], "p002")],
)
def test_the_offered_id_follows_the_labs_own(tmp_path, used, offered):
    study = make_study(tmp_path / "s", {"word/noise/5": 3})
    for participant in used:
        sit(study, participant)
    assert next_id(study, Roster(study).attempts(), 1) == offered


def test_stations_with_their_own_copies_are_offered_different_ids(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 4}, "stations=2")
    assert [next_id(study, [], station) for station in (1, 2)] == ["S1-001", "S2-001"]


def test_progress_counts_every_arm_and_no_page_names_one(tmp_path):
    arms = ("arms.zippy.study_seconds=1", "arms.dawdle.study_seconds=2")
    study = make_study(tmp_path / "s", {"word/noise/5": 1}, *arms)
    pages = day(study, START, *BACK, START, *BACK, START)
    assert "0 done, 2 still to run" in pages[0] and "2 done, 0 still to run" in pages[-1]
    assert not [page for page in pages if "zippy" in page or "dawdle" in page]
    assert sorted(rows(log)[0]["arm"] for log in study.logs("human").glob("*.csv")) == ["dawdle", "zippy"]


def test_a_withdrawal_is_told_and_the_goodbye_is_the_arms_own(tmp_path):
    changes = ("consent.after_debrief=May we?", "arms.german.texts.goodbye=Bitte warten.")
    study = make_study(tmp_path / "s", {"word/noise/5": 1}, *changes)
    pages = day(study, START, *BACK, at={"data use": instead(Key(1, "j"))})
    assert pages[1] == "Bitte warten."
    assert "may not be used. It is erased" in pages[2] and "0 done, 1 withdrawn, 1 still to run" in pages[3]


def test_a_debrief_that_was_not_read_is_on_the_page_or_else_the_terminal_stays_open(tmp_path):
    def closed(display):
        raise Stopped("the window was closed")

    study = make_study(tmp_path / "s", {"word/noise/5": 1}, "debriefs.noise=It was coins.")
    assert "It was coins." in day(study, START, *BACK, at={"study": closed})[2]
    assert len(day(study, START, at={"study": closed}, all_said=False)) == 2
