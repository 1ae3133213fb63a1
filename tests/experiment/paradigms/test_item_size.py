import math
import re

import pytest

from experiment.display.geometry import Geometry
from experiment.display.scene import Picture, find
from experiment.display.virtual import VirtualDisplay
from experiment.log.storage import Nowhere
from experiment.session import proofreading
from experiment.session.session import Assignment, Session
from experiment.study import config
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.lab import make_study, rademacher

LAPTOP = ((1366, 768), Geometry(1366, 31.0, 50.0))
DESKTOP = ((1920, 1080), Geometry(1920, 53.1, 70.0))


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    return make_study(tmp_path_factory.mktemp("both") / "s", {"shape/noise/10": 1, "word/noise/10": 1})


def changed(study, *changes):
    return Study(study.path, config.override(study.settings, changes))


def screen(study, size, geometry):
    display = VirtualDisplay(study.typesetter, size)
    display.geometry = geometry
    return display


def sizes(study, size, geometry):
    return study.paradigm().item_sizes(study.settings.layout(screen(study, size, geometry)), study.typesetter)


@pytest.mark.parametrize(("size", "geometry"), [LAPTOP, DESKTOP])
def test_what_is_drawn_and_logged_has_the_set_size_on_unlike_monitors(both, size, geometry):
    per_cm = geometry.width_px / geometry.width_cm
    angle = 2 * geometry.distance_cm * math.tan(math.radians(1.75))
    for setting, cm in (("4 cm", 4), ("3.5 deg", angle), ("200 px", 200 / per_cm)):
        study = changed(both, f"item_size={setting}")
        scenes = proofreading.screens(study, study.paradigm(), "shape/noise/10", size, geometry)
        assert {picture.box.w for scene in scenes for picture in find(scene, Picture)} == {round(cm * per_cm)}
        assert sizes(study, size, geometry)["word"] == pytest.approx(cm * per_cm / 6, abs=0.8)
        assignment = Assignment("P1", "s1", "human", "shape/noise/10", 0)
        session = Session(study, study.paradigm(), assignment, screen(study, size, geometry), Nowhere())
        logged = session.stage.log.record
        assert logged["item_cm"] == pytest.approx(cm, abs=0.02)
        assert logged["item_deg"] == pytest.approx(math.degrees(cm / geometry.distance_cm), abs=0.04)


@pytest.mark.parametrize("unit", ["px", "cm", "deg"])
@pytest.mark.parametrize(
    ("preset", "condition"),
    [
        ("zhu2009", "shape/noise/1"),
        ("zhu2009", "word/noise/40"),
        ("active", "active"),
        ("manifold", "grid/2"),
    ],
)
def test_a_size_that_cannot_fit_is_refused_with_the_largest_that_can(tmp_path, preset, condition, unit):
    study = make_study(tmp_path / "s", {condition: 1}, *["eggs=3"] * (preset == "active"), preset=preset)
    with pytest.raises(UserError, match="do not fit") as refusal:
        sizes(changed(study, f"item_size={2000 if unit == 'px' else 60} {unit}"), *DESKTOP)
    study = changed(study, re.search(r'item_size = ".*"', str(refusal.value))[0].replace(" = ", "="))
    (largest,) = sizes(study, *DESKTOP).values()
    with pytest.raises(UserError, match="do not fit"):
        sizes(changed(study, f"item_size={largest + 1} px"), *DESKTOP)
    if unit == "px":
        assert proofreading.fit_faults(study, study.paradigm(), *DESKTOP) == []


def test_words_can_have_a_size_of_their_own_and_too_small_a_one_is_refused(both):
    assert sizes(changed(both, "item_size=60 px", "word_size=1 cm"), *DESKTOP) == {"shape": 60, "word": 36}
    with pytest.raises(UserError, match='smallest possible is word_size = "16 px"'):
        sizes(changed(both, "item_size=60 px"), *DESKTOP)


def test_centimetres_need_a_measured_screen_but_a_pilot_needs_none(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1}, "item_size=1 cm")
    with pytest.raises(UserError, match="--width-cm"):
        sizes(study, (1920, 1080), None)
    assert rademacher("pilot", study.path).status == 0


def test_one_size_is_one_protocol_however_it_is_spelled(both):
    spellings = {changed(both, f"item_size={size}").protocol() for size in ("3.5 deg", "3,50°", " 3.5DEG")}
    assert len(spellings) == 1 and both.protocol() not in spellings
    for wrong in ("240", "4 in", "0 cm", "-4 cm", "180 deg"):
        with pytest.raises(UserError, match="item_size"):
            changed(both, f"item_size={wrong}")
