import subprocess
import sys

import pytest

from experiment.display.scene import Drawing, find
from experiment.session import proofreading
from experiment.session.pilot import Pilot
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.lab import make_study, only_log, rademacher, record, rows, sit, stop


def manifold(path, design, *changes):
    return make_study(path, design, *changes, preset="manifold")


def test_the_preset_has_the_six_conditions_and_the_control(tmp_path):
    assert rademacher("init", tmp_path, "--preset", "manifold").status == 0
    six = {f"{cards}/{labels}" for cards in ("grid", "moons", "highlighted") for labels in (2, 4)}
    assert set(Study.open(tmp_path).settings.conditions) == six | {"permuted/4"}


@pytest.mark.parametrize(
    ("design", "change", "message"),
    [
        ({"moon/4": 1}, "practice=true", "moons/4"),
        ({"moons/4": 1}, "lapse_rate=5", "lapse_rate cannot be 5"),
        ({"moons/4": 1}, "domains.shape.source=shapes", "draws its own cards"),
    ],
)
def test_a_wrong_setting_is_explained(tmp_path, design, change, message):
    with pytest.raises(UserError, match=message):
        manifold(tmp_path, design, change)


@pytest.mark.parametrize("practice", [True, False])
def test_a_session_is_the_practice_if_wanted_then_the_sort_then_the_questions(tmp_path, practice):
    study = manifold(tmp_path, {"grid/2": 1}, f"practice={str(practice).lower()}")
    log = sit(study, "P1").log
    assert [len(rows(log, phase)) for phase in ("practice", "sort", "result")] == [37 * practice, 161, 82]
    assert set(record(log)["interview"]) == {"rule", "knew_study"}
    assert (rows(log)[0]["item_px"], rows(log)[-1]["status"]) == ("56", "finished")


@pytest.mark.parametrize(("screen", "complete"), [("sort", False), ("interview", True)])
def test_a_stopped_session_counts_only_if_its_sort_was_finished(tmp_path, screen, complete):
    outcome = sit(manifold(tmp_path, {"moons/4": 1}), "P1", at={screen: stop}).outcome
    assert (outcome.status, outcome.complete) == ("stopped", complete)


@pytest.mark.parametrize(
    ("condition", "highlights"),
    [("grid/4", False), ("moons/2", False), ("highlighted/2", True), ("permuted/4", True)],
)
def test_only_the_highlighted_conditions_grey_any_card(tmp_path, condition, highlights):
    study = manifold(tmp_path, {condition: 1}, "practice=false")
    scenes = proofreading.screens(study, study.paradigm(), condition, (1366, 768))
    papers = {element.paint.paper for scene in scenes for element in scene if isinstance(element, Drawing)}
    assert len(papers) == 1 + highlights


def test_each_class_goes_to_either_side_and_the_log_still_gives_the_class(tmp_path):
    study = manifold(tmp_path, {"highlighted/4": 6}, "lapse_rate=0", "practice=false")
    logs = Pilot(study, study.paradigm(), "graph", seed=1).run().logs
    assert {rows(log)[0]["a_bin"] for log in logs} == {"left", "right"}
    assert len({tuple(record(log)["plan"]["order"]) for log in logs}) == 6
    for log in logs:
        for row in rows(log, "result"):
            is_a = int(row["item"][-2:]) > 40
            assert row["label"] + row["response"] == "BA"[is_a]
            assert (row["bin"] == rows(log)[0]["a_bin"]) == is_a


def test_the_scene_gives_away_no_class_but_those_of_the_pinned_cards(tmp_path):
    study = manifold(tmp_path, {"moons/2": 1}, "practice=false")
    scenes = proofreading.screens(study, study.paradigm(), "moons/2", (1366, 768))
    faces = next([card.paint for card in cards] for scene in scenes if (cards := find(scene, Drawing)))
    assert sorted(face.point for face in faces if face.pinned) == [(0, 0.1), (1, 0.9)]
    assert len(faces) == 82 and not any(face.greys for face in faces)


def test_the_lapse_rate_does_not_part_peoples_sessions(tmp_path):
    first, second = (manifold(tmp_path / rate, {"grid/2": 1}, f"lapse_rate={rate}") for rate in ("0", "0.2"))
    assert first.protocol() == second.protocol()
    assert first.protocol("graph") != second.protocol("graph")


def test_the_stimuli_command_lists_each_conditions_cards(tmp_path):
    study = manifold(tmp_path, {"moons/4": 1})
    assert rademacher("stimuli", study.path).status == 0
    cards = (study.results / "stimuli" / "moons-4.csv").read_text(encoding="utf-8-sig").splitlines()[1:]
    assert (len(cards), sum(not card.endswith(",0") for card in cards)) == (82, 4)
    assert (study.results / "stimuli" / "moons-4.png").exists()


def test_a_pilot_loads_neither_psychopy_nor_the_analysis_libraries(tmp_path):
    study = manifold(tmp_path, {"highlighted/4": 1})
    code = (
        "import sys, atexit; from rademacher.cli import main\n"
        "atexit.register(lambda: print({'psychopy', 'scipy', 'pandas', 'matplotlib'} & set(sys.modules)))\n"
        "main()"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, "pilot", study.path], text=True)
    assert printed.endswith("set()\n")
    assert rows(only_log(study.logs("simulated")))[-1]["status"] == "finished"
