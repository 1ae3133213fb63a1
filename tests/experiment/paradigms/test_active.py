import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from experiment.display.events import SUBMIT, Key, Turn, Typed
from experiment.display.painter import paint
from experiment.display.scene import Box, Drawing, Text, find
from experiment.display.virtual import VirtualDisplay
from experiment.learners.threshold import THRESHOLD_LEARNERS, Ideal
from experiment.log.storage import Nowhere
from experiment.paradigms.active.frames import EggFrames
from experiment.session import proofreading
from experiment.session.pilot import Pilot
from experiment.session.session import Assignment, Session
from experiment.study import config
from plumbing.errors import UserError
from tests.lab import make_study, record, rows, sit, stop

CONDITIONS = ("random", "active", "yoked")
SHORT = ("noise=[0.0, 0.2]", "eggs=3", "practice=false")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return make_study(
        tmp_path_factory.mktemp("eggs") / "study", dict.fromkeys(CONDITIONS, 1), preset="active"
    )


@pytest.fixture(scope="module")
def logs(study):
    return {rows(log)[0]["condition"]: log for log in Pilot(study, study.paradigm(), "ideal", 1).run().logs}


def changed(study, *changes):
    return replace(study, settings=config.override(study.settings, changes))


def answered(study, condition, instead=lambda scene: None):
    """A session's rows, and its scenes. `instead` may answer a scene in the learner's place."""
    display, scenes_seen = VirtualDisplay(study.typesetter), []
    assignment = Assignment("p", "s", "simulated", condition, 5, learner="ideal")
    session = Session(study, study.paradigm(), assignment, display, Nowhere())
    learner = display.responder

    def respond(scene):
        scenes_seen.append(scene)
        return learner(scene) if (events := instead(scene)) is None else events

    display.responder = respond
    assert session.run().status == "finished"
    return session.stage.log.rows(), scenes_seen


@pytest.mark.parametrize("condition", CONDITIONS)
def test_five_blocks_each_have_their_own_threshold_and_a_guess_after_every_third_egg(logs, condition):
    task = [row for row in rows(logs[condition]) if row["phase"] in ("egg", "outcome", "guess")]
    assert [row["phase"] for row in task] == (["egg", "outcome"] * 3 + ["guess"]) * 75
    assert [int(row["n"]) for row in task[6::7]] == list(range(3, 46, 3)) * 5
    assert [int(row["trial"]) for row in task[6::7]] == list(range(1, 76))
    blocks = {(row["block"], float(row["noise"]), float(row["threshold"])) for row in task}
    assert sorted(noise for _, noise, _ in blocks) == [0, 0.05, 0.1, 0.2, 0.4]
    assert len({threshold for *_, threshold in blocks}) == 5
    assert all(float(row["rt"]) > 0 for row in task)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_every_outcome_follows_from_the_egg_the_threshold_and_the_saved_plan(logs, condition):
    plan = {block["number"]: block for block in record(logs[condition])["plan"]["blocks"]}
    for row in rows(logs[condition], "egg"):
        block = plan[int(row["block"])]
        flipped = block["flips"][int(row["n"]) - 1]
        assert float(row["x"]) == int(row["item"]) / 320
        assert (float(row["threshold"]), int(row["flipped"])) == (block["threshold"], flipped)
        assert (row["outcome"] == "bird") == ((float(row["x"]) >= block["threshold"]) != flipped)


def test_plans_flip_at_their_noise_and_spread_eggs_thresholds_and_orders_evenly(study):
    paradigm, rng = study.paradigm(), np.random.default_rng(0)
    plans = [paradigm.draw("random", rng).blocks[1:] for _ in range(200)]
    blocks = [block for plan in plans for block in plan]
    for noise in study.settings.noise:
        assert np.mean([b.flips for b in blocks if b.noise == noise]) == pytest.approx(noise, abs=0.015)
        assert 25 <= sum(plan[0].noise == noise for plan in plans) <= 55
    thresholds = [block.threshold for block in blocks]
    assert 1 / 16 <= min(thresholds) < 0.07
    assert 0.93 < max(thresholds) <= 15 / 16
    assert {egg for block in blocks for egg in block.eggs} == set(range(321))


@pytest.mark.parametrize("condition", ["active", "yoked"])
def test_without_noise_an_ideal_pilots_guesses_keep_to_the_bisection_bound(logs, condition):
    guesses = [row for row in rows(logs[condition], "guess") if float(row["noise"]) == 0]
    assert len(guesses) == 15
    for row in guesses:
        assert abs(float(row["guess"]) - float(row["threshold"])) <= 2 ** -(int(row["n"]) + 1) + 1 / 320


def test_a_yoked_participant_goes_on_seeing_both_sides_of_a_boundary_that_is_found(logs):
    late = [row for row in rows(logs["yoked"], "egg") if float(row["noise"]) == 0 and int(row["n"]) > 40]
    assert {row["outcome"] for row in late} == {"snake", "bird"}
    assert np.ptp([int(row["item"]) for row in late]) == 1


def test_the_practice_is_logged_apart_and_can_be_turned_off(study, logs):
    assert len(rows(logs["active"], "practice_egg")) == 3
    assert len(rows(logs["active"], "practice_guess")) == 1
    without, _ = answered(changed(study, *SHORT), "active")
    assert {row["phase"] for row in without} == {"start", "egg", "outcome", "guess", "end"}


@pytest.mark.parametrize(("tell", "known"), [("true", {0.0, 0.2}), ("false", {None})])
def test_a_pilot_knows_the_noise_only_if_a_page_gives_it(study, tell, known, monkeypatch):
    told = []
    monkeypatch.setitem(
        THRESHOLD_LEARNERS, "ideal", lambda count, noise: told.append(noise) or Ideal(count, noise)
    )
    short = changed(study, *SHORT, f"tell_noise={tell}")
    answered(short, "yoked")
    assert set(told[1:]) == known
    scenes = proofreading.screens(short, short.paradigm(), "yoked", (1024, 768))
    read = " ".join(text.text for scene in scenes for text in find(scene, Text))
    assert ("20 eggs in 100" in read) == ("no exceptions" in read) == (tell == "true")


def test_a_guess_starts_in_the_middle_and_neither_a_double_press_nor_the_hatching_key_gives_it(study):
    def fumble(scene):
        if find(scene, Text, "guess"):
            slips = [Typed(0.05, SUBMIT), Key(1, "space"), Turn(1, -7), Typed(1, SUBMIT)]
            return slips if find(scene, Drawing, "egg")[0].paint.index == 160 else []
        return None

    log, _ = answered(changed(study, *SHORT), "active", fumble)
    assert [(row["item"], row["rt"]) for row in log if row["phase"] == "guess"] == [("153", "3.05")] * 2


@pytest.mark.parametrize(("screen", "guesses", "counts"), [("guess 2", 1, False), ("interview", 2, True)])
def test_a_stopped_session_keeps_every_answer_and_counts_once_the_last_guess_is_in(
    study, screen, guesses, counts
):
    result = sit(changed(study, *SHORT), f"P{guesses}", {screen: stop})
    assert (result.outcome.status, result.outcome.complete) == ("stopped", counts)
    assert (len(rows(result.log, "egg")), len(rows(result.log, "guess"))) == (6, guesses)


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (3840, 2160)])
def test_every_screen_fits(study, size):
    short = changed(study, "eggs=3")
    assert proofreading.fit_faults(short, short.paradigm(), size) == []
    scenes = proofreading.screens(short, short.paradigm(), "active", size)
    for x, y, w, h in {element.box for scene in scenes for element in scene}:
        assert 0 <= x <= size[0] - w
        assert 0 <= y <= size[1] - h


def test_once_one_frame_is_painted_the_others_need_no_disk_and_match_their_files(study, tmp_path):
    originals = [item.image for item in study.domains()["shape"].items[::160]]
    frames = EggFrames([shutil.copy(path, tmp_path) for path in originals])
    box = Box(0, 0, 500, 500)
    paint(frames.drawing(0, box), study.typesetter)
    for path in tmp_path.glob("*.png"):
        path.unlink()
    for index, path in enumerate(originals):
        with Image.open(path) as source:
            expected = np.asarray(source.convert("RGBA").resize((500, 500)), dtype=float)
        assert np.abs(np.asarray(paint(frames.drawing(index, box), study.typesetter)) - expected).mean() < 0.5


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        ("noise=[0.5]", "less than 0.5"),
        ("noise=[]", "one or more different levels"),
        ("noise=[0.1, 0.1]", "one or more different levels"),
        ("eggs=10", "multiple of guess_every"),
        ("design.yokd=3", "yoked"),
        ("domains.shape.source=vader", 'source = "shapes"'),
        ("keys.go_on=right", "arrow keys shape the egg"),
    ],
)
def test_a_design_that_cannot_be_run_is_refused_with_its_cure(study, change, cure):
    with pytest.raises(UserError, match=cure):
        changed(study, change)
