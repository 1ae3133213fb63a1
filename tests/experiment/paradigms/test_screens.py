"""Whole sessions as a participant meets them: which screens come, what stands on them, and what the log says."""

from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
import pytest

from experiment.display.events import ERASE, SUBMIT, Key, Turn, Typed
from experiment.display.lapses import HIDDEN
from experiment.display.scene import Drawing, Text, find
from experiment.display.virtual import VirtualDisplay
from experiment.paradigms.manifold.board import HIGHLIGHT
from stimuli.hatchlings.bird import bird
from stimuli.hatchlings.snake import snake
from tests.lab import instead, make_study, only_log, record, rows, sit

WORDS = ("zhu2009", "word/noise/2", "sums=2")
EGGS = ("active", "random", "noise=[0.4]", "eggs=2", "guess_every=2")
CARDS = ("manifold", "grid/2")
CLOCK_AT_START = 5000.0


@dataclass
class Screen:
    name: str
    onset: float
    scenes: list
    has_pointer: bool

    def texts(self, role=None, scene=0):
        return [text.text for text in find(self.scenes[scene], Text, role)]


@pytest.fixture
def watch(tmp_path, monkeypatch):
    """Runs a session on a clock that did not start with it, as a real one does not. Gives its log and screens."""

    def run(preset, condition, *changes, at=None):
        study, screens = make_study(tmp_path / "s", {condition: 1}, *changes, preset=preset), []
        start, frames, pointer = VirtualDisplay.__init__, [], [False]

        def begin(display, *arguments):
            start(display, *arguments)
            display._time = CLOCK_AT_START

        class Noting:
            def get(self, name, default):
                def note(display):
                    screens.append(Screen(name, display.now() - CLOCK_AT_START, [frames[-1]], pointer[-1]))
                    (at or {}).get(name, default)(display)

                return default if name in ("stop?", "carrying on") else note

        def show(display, scene):
            display._intended.clear()
            frames.append(scene)
            return display.now()

        monkeypatch.setattr(VirtualDisplay, "__init__", begin)
        monkeypatch.setattr(VirtualDisplay, "show", show)
        monkeypatch.setattr(
            VirtualDisplay, "redraw", lambda _, scene: screens and screens[-1].scenes.append(scene)
        )
        monkeypatch.setattr(VirtualDisplay, "show_pointer", lambda _, visible: pointer.append(visible))
        result = sit(study, "P1", at=Noting())
        assert result.outcome.status == "finished", result.outcome
        return result.log, screens

    return run


def named(screens, name):
    return next(screen for screen in screens if screen.name == name)


def typing(*texts):
    return instead(*(Typed(1, text) for text in texts))


@pytest.mark.parametrize(
    ("experiment", "order"),
    [
        (
            WORDS,
            "before practice, practice 1, practice 2, practice 3, practice 4, practice 5, practice 6, before study, "
            "study, before filler, filler 1, filler 2, before test, test 1, test 2, after test, interview, "
            "suspected_random",
        ),
        (
            (*WORDS, "practice=false", "sums=0", "test_layout=sheet"),
            "before study, study, before test, sheet, after test, interview, suspected_random",
        ),
        (
            EGGS,
            "eggs, how, before practice, practice_egg 1, practice_outcome 1, practice_egg 2, practice_outcome 2, "
            "practice_egg 3, practice_outcome 3, practice_guess 1, planet 1, egg 1, outcome 1, egg 2, outcome 2, "
            "guess 1, after planets, interview",
        ),
        (CARDS, "highlighting, before practice, practice, before sort, sort, interview"),
    ],
    ids=["words", "sheet", "eggs", "cards"],
)
def test_the_screens_come_in_order_each_waits_and_the_log_has_their_numbers_and_times(
    watch, experiment, order
):
    log, screens = watch(*experiment)
    waiting = [screen.name for screen, after in pairwise(screens) if after.onset > screen.onset]
    assert [name for name in waiting if name != "blank"] == ["welcome", *order.split(", "), "knew_study"]
    by_mouse = {"sheet", "sort", "practice"} & set(waiting)
    assert {screen.name for screen in screens if screen.has_pointer} == by_mouse

    start, *logged, end = rows(log)
    numbers, onsets = {}, {screen.name: screen.onset for screen in screens}
    for row in logged:
        phase = row["phase"]
        assert int(row["trial"]) == next(numbers.setdefault(phase, count(1)))
        names = (f"{phase} {row['trial']}", phase, "sheet", "sort")
        onset = next(onsets[name] for name in names if name in onsets)
        assert (float(row["onset"]), row["interrupted"]) == (pytest.approx(onset, abs=1e-3), "0")
    assert (float(start["onset"]), float(end["onset"])) == pytest.approx((0, onsets["debrief"]), abs=1e-3)


@pytest.mark.parametrize("names", [("A", "B"), ("Dax", "Wug")])
def test_each_studied_word_has_its_logged_label_beneath_it_and_each_key_its_logged_meaning(watch, names):
    texts = (f"texts.category_a={names[0]}", f"texts.category_b={names[1]}")
    log, screens = watch("zhu2009", "word/noise/20", "sums=0", "practice=false", *texts)
    name_of, cards = dict(zip("AB", names, strict=True)), named(screens, "study")
    assert list(zip(cards.texts("item"), cards.texts("label"), strict=True)) == [
        (row["item"], name_of[row["label"]]) for row in rows(log, "study")
    ]
    for row in rows(log, "test"):
        screen = named(screens, f"{row['phase']} {row['trial']}")
        assert screen.texts()[0] == row["item"]
        assert f"Press {row['key'].upper()} for {name_of[row['response']]}" in screen.texts("key reminder")


def test_a_wrong_key_in_the_practice_is_pointed_out_and_asked_again(watch):
    def other_key(display):
        usual = display.responder

        def once(scene):
            display.responder = usual
            return [Key(1, {"f": "j", "j": "f"}[usual(scene)[0].name])]

        display.responder = once

    log, screens = watch(*WORDS, at={"practice 1": other_key})
    wrong, again, *rest = rows(log, "practice")
    assert wrong["response"] != wrong["label"] == again["label"] == again["response"] and len(rest) == 5
    assert ["other key" in " ".join(named(screens, f"practice {k}").texts()) for k in (1, 2, 3)] == [0, 1, 0]


def test_a_blank_of_the_set_length_comes_before_each_item(watch):
    _, screens = watch(*WORDS, "blank_seconds=0.7")
    blanks = [(blank, item) for blank, item in pairwise(screens) if item.name.startswith("test ")]
    assert [(blank.texts("item"), item.onset - blank.onset) for blank, item in blanks] == [
        ([], pytest.approx(0.7))
    ] * 2


def test_the_countdown_turns_its_minute(watch):
    study = named(watch(*WORDS, "countdown=true", "study_seconds=61")[1], "study")
    assert [study.texts("countdown", scene) for scene in range(3)] == [["1:01"], ["1:00"], ["0:59"]]


def test_yes_is_the_first_key_and_no_the_second(watch):
    at = {"suspected_random": instead(Key(1, "f")), "knew_study": instead(Key(1, "j"))}
    log, screens = watch(*WORDS, at=at)
    assert [record(log)["interview"][name] for name in at] == ["yes", "no"]
    assert named(screens, "knew_study").texts("yes or no") == ["F = yes", "J = no"]


def test_a_lapse_is_timed_from_the_sessions_start_and_on_disk_before_the_next_screen(watch, tmp_path):
    def lapse(display):
        pending = [{HIDDEN: 1.0}, {HIDDEN: 2.0}]
        display.take_lapses = lambda: pending.pop() if pending else {}

    def read_record(display):
        on_disk.append(record(only_log(tmp_path / "s" / "sessions"))["lapses"])

    on_disk = []
    log, screens = watch(*WORDS, at={"study": lapse, "before filler": read_record})
    onset = pytest.approx(named(screens, "study").onset, abs=1e-3)
    assert (
        record(log)["lapses"]
        == on_disk[0]
        == [{"kind": HIDDEN, "screen": "study", "onset": onset, "seconds": 3}]
    )


def test_carrying_on_withdraws_the_question_whether_to_stop_but_another_key_does_not(watch):
    at = {
        "interview": instead(Key(1, "escape"), Key(1, "lshift"), *(Typed(1, char) for char in "my\r")),
        "test 1": instead(Key(1, "escape"), Key(1, "f")),
    }
    log, screens = watch(*WORDS, at=at)
    asks = [
        "Stop the session?" in " ".join(text.text for text in find(scene, Text))
        for scene in named(screens, "interview").scenes
    ]
    assert asks == [False, True, False, False, False] and record(log)["interview"]["rule"] == "my"
    assert [row["interrupted"] for row in rows(log, "test")] == ["1", "0"]


def test_the_stop_key_still_stops_after_shift(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/2": 1}, "sums=0", "practice=false")
    presses = instead(Key(1, "escape"), Key(1, "lshift"), Typed(1, "Y"))
    assert sit(study, "P1", at={"test 1": presses}).outcome.reason == "Escape was pressed"


def test_what_is_typed_is_shown_and_kept_and_only_the_interview_has_lines(watch):
    fields = ("fields.land.question=Country?", 'fields.hand={question="Hand?", choices=["left", "right"]}')
    at = {
        "field land": typing("U", "\n", "x", ERASE, "K", SUBMIT),
        "field hand": typing("2", ".", SUBMIT),
        "filler 1": typing(SUBMIT, "a", "٤", ".", "2345678", SUBMIT),
        "interview": typing("one", "\n", "two", SUBMIT),
    }
    log, screens = watch(*WORDS, *fields, at=at)
    assert record(log)["fields"] == {"land": "UK", "hand": "right"}
    assert (record(log)["interview"]["rule"], rows(log, "filler")[0]["response"]) == ("one\ntwo", "423456")
    assert "UK|" in named(screens, "field land").texts(scene=-1)
    assert {"Hand?", "1   left", "2   right"} <= set(named(screens, "field hand").texts())


def test_a_rating_scale_shows_its_points_with_each_ends_words_beneath_it(watch):
    scale = 'fields.fun={question="Fun?", scale=5, ends=["none", "much"]}'
    log, screens = watch(*WORDS, scale, at={"field fun": typing(SUBMIT, "4", ".", SUBMIT)})
    boxes = {text.text: text.box for text in find(named(screens, "field fun").scenes[0], Text)}
    across = [boxes[point].center[0] for point in "12345"]
    assert across == sorted(set(across)) and record(log)["fields"] == {"fun": "4"}
    assert [boxes[end].center[0] for end in ("none", "much")] == pytest.approx(across[::4], abs=1)


def test_an_egg_and_its_animal_are_those_logged_and_snakes_are_at_the_spiky_end(watch):
    log, screens = watch(*EGGS, "eggs=20")
    for row in rows(log, "outcome"):
        before, after = (named(screens, f"{phase} {row['trial']}") for phase in ("egg", "outcome"))
        assert [find(each.scenes[0], Drawing, "egg")[0].paint.index for each in (before, after)] == [
            int(row["item"])
        ] * 2
        assert (
            find(after.scenes[0], Drawing, "hatched")[0].paint
            is {"bird": bird, "snake": snake}[row["outcome"]]
        )
        assert row["outcome"].title() in after.texts() and f"Egg {row['n']} of 20" in before.texts()
    for name in ("eggs", "guess 1"):
        drawn = sorted(find(named(screens, name).scenes[0], Drawing), key=lambda each: each.box.x)
        assert (drawn[0].paint, drawn[-1].paint) == (snake, bird)
    texts = sorted(find(named(screens, "guess 1").scenes[0], Text), key=lambda each: each.box.x)
    assert [text.text for text in texts if text.text.strip("← →") != text.text] == ["← spikier", "smoother →"]
    assert {(row["noise"], row["flipped"]) for row in rows(log, "practice_egg")} == {("0.0", "0")}


def test_a_chosen_egg_starts_from_the_last_and_only_enter_gives_a_guess(watch):
    def turn_and_hatch(display):
        usual = display.responder

        def turn(scene):
            display.responder = usual
            instead(Key(1, "space"))(display)
            return [Turn(1, 5)]

        display.responder = turn

    at = {
        "egg 1": turn_and_hatch,
        "egg 2": instead(Key(1, "f"), Key(1, "space")),
        "guess 1": instead(Typed(1, " "), Typed(1, SUBMIT)),
    }
    log, screens = watch("active", "active", *EGGS[2:], "practice=false", at=at)
    answers = [(row["item"], float(row["rt"])) for row in rows(log, "egg") + rows(log, "guess")]
    assert answers == [("165", 2), ("165", 2), ("160", 2)]
    assert "You choose each egg" in named(screens, "how").texts()[0]


def test_the_practice_sort_highlights_even_where_the_sort_does_not(watch):
    log, screens = watch(*CARDS)
    for name, greys in (("practice", True), ("sort", False)):
        cards = (card for scene in named(screens, name).scenes for card in find(scene, Drawing))
        assert any(card.paint.paper == HIGHLIGHT for card in cards) == greys
    places = sorted({float(row["x1"]) for row in rows(log, "practice") if row["x1"]})
    assert places == pytest.approx(np.linspace(0, 1, 20)[1:-1], abs=1e-5)
