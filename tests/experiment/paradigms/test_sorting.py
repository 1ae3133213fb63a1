import threading
from itertools import combinations

import numpy as np
import pytest

from experiment.display.base import Stopped
from experiment.display.events import Key, Mouse
from experiment.display.scene import Drawing, Text
from experiment.display.typesetter import Typesetter
from experiment.display.virtual import RecordingDisplay
from experiment.log.background import background_writer
from experiment.log.storage import Nowhere
from experiment.log.writer import SessionLog
from experiment.paradigms.manifold.bins import Bins
from experiment.paradigms.manifold.board import HIGHLIGHT
from experiment.paradigms.manifold.columns import COLUMNS
from experiment.paradigms.manifold.sorting import BinCaptions, Deal, Sorting
from experiment.routines.layout import Layout
from experiment.routines.stage import Stage
from experiment.routines.wording import Keys, Texts
from plumbing.errors import UserError
from stimuli.crosshairs.decks import moons

LAYOUT = Layout.within((1366, 768))
BINS = Bins.fitting(82, LAYOUT)
DECK = moons(4)
MIDDLE = [place.center for place in BINS.places[0][:78]]
LEFT, RIGHT, BUTTON = BINS.boxes[-1].center, BINS.boxes[1].center, BINS.button.center
STOP = [Key(1, "escape"), Key(1, "y")]


def drag(start, end):
    return [Mouse(1, "press", *start), Mouse(1, "drag", *end), Mouse(1, "release", *end)]


def click(where):
    return [Mouse(1, "press", *where), Mouse(0, "release", *where)]


def all_to(target, cards=MIDDLE):
    return [event for card in cards for event in drag(card, target)]


class Sorted:
    """The deck in its own order, so the middle bin opens with moons-01; class A is on the right."""

    def __init__(self, *events, highlighting=True):
        display, log = RecordingDisplay(Typesetter()), SessionLog(Nowhere(), COLUMNS, {})
        display.responder = lambda scene: [*events, *STOP]
        captions = BinCaptions({-1: "Red", 0: "Unsorted", 1: "Blue"}, "Sort.", "Finish")
        stage, deal = Stage(display, log, LAYOUT, Keys(), Texts()), Deal(DECK, DECK.ids, 1, highlighting)
        try:
            Sorting(stage, "sort", deal, BINS, captions).run("result")
            self.finished = True
        except Stopped:
            self.finished = False
        self.rows = log.rows()
        self.scenes = [[e for e in scene if isinstance(e, Drawing)] for scene in display.scenes]

    def log(self, *columns):
        return [tuple(row[name] for name in columns) for row in self.rows if row["phase"] == "sort"]

    def grey(self):
        return {card.paint.point for card in self.scenes[-1] if card.paint.paper == HIGHLIGHT}


@pytest.mark.parametrize(
    "size", [(1024, 768), (1280, 720), (1366, 768), (1280, 1024), (1920, 1080), (1080, 1920), (3840, 2160)]
)
def test_every_bin_holds_all_82_cards_at_48_pixels_or_more_with_nothing_overlapping(size):
    bins = Bins.fitting(82, Layout.within(size))
    furniture = bins.scene({-1: "▲ Red", 0: "Unsorted", 1: "■ Blue"}, "Sort.") + bins.button_scene(
        "Finish", True
    )
    assert bins.card_px >= 48
    for side, places in bins.places.items():
        assert len(places) >= 82
        assert all(
            bins.boxes[side].contains(x, y) and bins.boxes[side].contains(x + w, y + h)
            for x, y, w, h in places
        )
        assert not any(a.meets(b) for a, b in combinations(places, 2))
        assert not any(place.meets(element.box) for place in places for element in furniture)
    assert all(Typesetter().fit(element)[0] >= 16 for element in furniture if isinstance(element, Text))


def test_a_screen_that_is_too_small_is_refused():
    with pytest.raises(UserError, match=r"do not fit .* 800x600"):
        Bins.fitting(82, Layout.within((800, 600)))


def test_all_cards_are_on_screen_throughout_and_apart_even_when_dropped_on_one_spot():
    done = Sorted(*all_to(RIGHT), *click(BUTTON))
    assert done.finished
    assert {len({card.paint.point for card in scene}) for scene in done.scenes} == {82}
    assert len({card.box for card in done.scenes[-1]}) == 82
    results = [(row["label"], row["response"], row["bin"]) for row in done.rows if row["phase"] == "result"]
    assert sorted(results) == [("", "A", "right")] * 78 + [("A", "", "right")] * 2 + [("B", "", "left")] * 2


def test_every_pick_up_and_drop_is_logged_with_its_time_and_a_card_can_be_moved_again():
    there = BINS.places[1][30].center
    assert Sorted(*drag(MIDDLE[0], there), *drag(there, LEFT)).log(
        "action", "item", "bin", "response", "rt"
    ) == [
        ("pick_up", "moons-01", "middle", "", "1.0"),
        ("drop", "moons-01", "right", "A", "3.0"),
        ("pick_up", "moons-01", "right", "A", "4.0"),
        ("drop", "moons-01", "left", "B", "6.0"),
    ]


def test_a_card_follows_the_pointer_by_the_spot_where_it_was_taken():
    x, y, _, _ = BINS.places[0][0]
    held = Sorted(Mouse(1, "press", x + 5, y + 7), Mouse(1, "drag", 205, 307)).scenes[-1][-1]
    assert held.box[:2] == (200, 300)


@pytest.mark.parametrize("events", [click(MIDDLE[4]), drag(MIDDLE[4], BUTTON), drag(MIDDLE[4], (-50, 2000))])
def test_a_click_or_a_drop_outside_the_bins_leaves_the_card_in_its_place(events):
    assert Sorted(*events).log("action", "bin", "place") == [
        ("pick_up", "middle", "5"),
        ("drop", "middle", "5"),
    ]


def test_a_card_that_was_dropped_outside_can_be_taken_again():
    done = Sorted(*drag(MIDDLE[4], BUTTON), *drag(MIDDLE[4], LEFT))
    assert done.log("item", "bin")[-1] == ("moons-05", "left")


def test_only_a_pinned_card_is_framed_in_its_bins_colour():
    for card in Sorted().scenes[0]:
        red, _, blue, _ = card.paint(56, 56).getpixel((1, 1))
        assert np.sign(blue - red) == card.paint.pinned


def test_a_pinned_card_highlights_but_does_not_move():
    done = Sorted(*drag(BINS.places[-1][0].center, RIGHT))
    assert done.log("action", "item", "label") == [("click", "moons-00", "B")]
    assert {card.box for card in done.scenes[-1]} == {card.box for card in done.scenes[0]}
    assert done.grey() == {tuple(DECK.points[1])}


def test_exactly_the_last_clicked_cards_neighbours_are_grey_and_only_with_highlighting():
    clicks = [*click(MIDDLE[2]), *click(MIDDLE[24])]
    near = np.linalg.norm(DECK.points - DECK.points[25], axis=1) < 0.065
    assert Sorted(*clicks).grey() == {tuple(point) for point in DECK.points[near]} - {tuple(DECK.points[25])}
    assert Sorted(*clicks, highlighting=False).grey() == set()


@pytest.mark.parametrize(
    "events",
    [
        [*all_to(LEFT, MIDDLE[1:]), *click(BUTTON)],
        [*all_to(LEFT), *drag(LEFT, MIDDLE[0]), *click(BUTTON)],
        [*all_to(LEFT), *drag(LEFT, BUTTON)],
        [*all_to(LEFT), *drag(BUTTON, LEFT)],
    ],
    ids=["one left", "one put back", "a card dropped on it", "released elsewhere"],
)
def test_the_button_works_only_by_a_click_once_all_are_sorted(events):
    done = Sorted(*events)
    assert not done.finished
    assert {row["phase"] for row in done.rows} == {"sort"}


def test_a_card_whose_release_was_lost_goes_back_at_the_next_press():
    done = Sorted(*drag(MIDDLE[0], LEFT)[:2], *drag(MIDDLE[1], RIGHT))
    assert done.log("action", "item", "bin")[1:] == [
        ("drop", "moons-01", "middle"),
        ("pick_up", "moons-02", "middle"),
        ("drop", "moons-02", "right"),
    ]


class StuckDisk(Nowhere):
    def __init__(self):
        self.reached, self.freed, self.saved = threading.Event(), threading.Event(), b""

    def save(self, table, record=None):
        self.reached.set()
        assert self.freed.wait(30)
        self.saved = bytes(table)


def test_a_row_goes_to_disk_at_once_but_a_stuck_disk_holds_nobody_up_and_loses_nothing():
    disk = StuckDisk()
    with pytest.raises(Stopped), background_writer(SessionLog(disk, (), {})) as write:
        write({"trial": 1})
        assert disk.reached.wait(30)
        write({"trial": 2})
        write({"trial": 3})
        assert not disk.saved
        disk.freed.set()
        raise Stopped("Escape was pressed")
    assert [line.split(",")[10] for line in disk.saved.decode().splitlines()] == ["trial", "1", "2", "3"]


def test_a_row_that_cannot_be_written_is_not_lost_in_silence():
    with (
        pytest.raises(ValueError, match="undeclared"),
        background_writer(SessionLog(Nowhere(), (), {})) as write,
    ):
        write({"no_such_column": 1})
