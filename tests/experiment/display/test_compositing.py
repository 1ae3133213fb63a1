import json
import subprocess
import sys

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from experiment.display.compositing import Backdrop
from experiment.display.scene import Box, Drawing, Group, Panel
from experiment.display.typesetter import Typesetter
from experiment.paradigms.manifold.board import Face
from scripts.bootstrap import ROOT
from tests.workstation import paint_scene

# On a coarse grid, so that boxes often stand in line, touch, overlap and coincide.
boxes = st.builds(Box, *[st.sampled_from(range(0, 300, 30))] * 2, *[st.sampled_from((24, 30, 31, 90))] * 2)
panels = st.builds(Panel, boxes, st.sampled_from((None, "#ff0000", "#0000ff80")))
cards = st.builds(
    lambda box, x: Drawing(box._replace(h=box.w), Face((x, 0.5))), boxes, st.sampled_from((0.2, 0.8))
)
LYING = tuple(Drawing(Box(58 * x, 58 * y, 56, 56), Face((x / 9, y / 9))) for x in range(9) for y in range(9))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(panels | cards, max_size=30), st.data())
def test_any_scene_has_the_same_pixels_over_any_backdrop(still, data):
    backdrop, scene = Backdrop(tuple(still)), list(still)
    for _ in range(3):
        for _ in range(min(len(scene), data.draw(st.integers(0, 3)))):
            taken = scene.pop(data.draw(st.integers(0, len(scene) - 1)))
            scene[(at := data.draw(st.integers(0, len(scene)))) : at] = data.draw(
                st.lists(st.just(taken) | panels | cards, max_size=2)
            )
        wanted, drawn = (
            np.asarray(paint_scene(each, (360, 360), Typesetter()), int)
            for each in (scene, backdrop.layers(tuple(scene)))
        )
        assert np.abs(wanted - drawn).max() <= 1


def test_two_elements_that_only_change_their_order_are_drawn_in_the_new_one():
    red, blue = Panel(Box(0, 0, 20, 20), "#ff0000"), Panel(Box(10, 0, 20, 20), "#0000ff")
    top = Panel(Box(50, 0, 5, 5))
    drawn = paint_scene(Backdrop((red, blue, top)).layers((blue, red, top)), (60, 20), Typesetter())
    assert drawn.getpixel((15, 10)) == (255, 0, 0)


def test_cards_that_lie_together_are_one_picture_and_a_far_one_is_another():
    far = Drawing(Box(900, 0, 56, 56), Face((0.5, 0.5)))
    assert [patch.box for patch in Backdrop((*LYING, far)).patches] == [Box(0, 0, 520, 520), far.box]


def test_a_card_in_the_hand_adds_its_empty_place_and_itself_in_its_frame():
    held = Drawing(Box(7, 9, 56, 56), LYING[40].paint)
    frame = Panel(held.box.inset(-2))
    _, place, top = Backdrop(LYING).layers((*LYING[:40], *LYING[41:], held, frame))
    assert (place.box, len(place.elements), top) == (LYING[40].box, 1, Group(frame.box, (held, frame)))


def test_a_real_window_shows_each_frame_of_a_sort_rightly_and_paints_nothing_in_it_once_ready(workstation):
    command = [sys.executable, "-m", "tests.experiment.display.watched_sort"]
    printed = subprocess.check_output(command, cwd=ROOT, env=workstation.env, text=True)
    frames = json.loads(printed.splitlines()[-1])
    ready = [frame for frame in frames if frame["ready"]]
    assert (len(frames), len(ready)) == (42, 24)
    assert max(frame["error"] for frame in frames) <= 1
    assert {frame["painted"] for frame in ready if frame["action"] != "release"} == {0}
    assert max(frame["drawn"] for frame in ready) < 35
    # Each card grey, in its frame and as an empty place, and some for the backdrop and to spare.
    assert frames[-1]["stims"] < 3 * 82 + 30
