"""Keys and block orders go on in their cycle, whatever happens to the rest of the design."""

import shutil

import pytest

from experiment.roster.allocation import Allocator
from experiment.roster.roster import Roster
from experiment.roster.schedule import turn
from tests.lab import edit, make_study, rademacher, record, sit
from tests.paper import print_sheets

TWO = "word/noise/4 + word/noise/5"
SETTINGS = ("sums=0", "practice=false", "key_assignment=counterbalanced")


def with_an_earlier_condition(study):
    return edit(study, "[design]\n", '[design]\n"word/noise/2" = 1\n')


def order_and_keys(log):
    plan = record(log)["plan"]
    return plan["blocks"][0]["n"], plan.get("swapped", False)


@pytest.mark.parametrize("is_of_release_1", [False, True])
def test_people_get_every_order_with_both_keys_though_a_condition_is_added(tmp_path, is_of_release_1):
    study = make_study(tmp_path / "s", {TWO: 4}, *SETTINGS)
    logs = [sit(study, "P0").log]
    if is_of_release_1:
        shutil.rmtree(Roster(study).folder / "turns")
    study = with_an_earlier_condition(study)
    sit(study, "Other", condition="word/noise/2")
    logs += [sit(study, f"P{number}", condition=TWO).log for number in (1, 2, 3)]
    assert list(map(order_and_keys, logs)) == [(4, False), (5, True), (4, True), (5, False)]


def test_so_do_pilots(tmp_path):
    study = make_study(tmp_path / "s", {TWO: 2}, *SETTINGS)
    rademacher("pilot", study.path, "--sessions", 1)
    rademacher("pilot", with_an_earlier_condition(study).path, "--condition", TWO)
    assert sorted(map(order_and_keys, study.logs("simulated").glob("*.csv"))) == [(4, False), (5, True)]


def test_printing_keeps_the_cycle_of_a_study_that_release_1_began(tmp_path):
    study = make_study(tmp_path / "s", {TWO: 4}, "sums=0", "practice=false")
    sit(study, "P0")
    shutil.rmtree(Roster(study).folder / "turns")
    study = with_an_earlier_condition(study)
    print_sheets(study, "--slots", 1)
    allocator = Allocator(Roster(study), condition=TWO)
    assert {allocator.turn(slot) - slot.number for slot, _ in allocator.open_slots()} == {-1}


def test_a_stations_cycle_survives_a_raised_number_and_an_unchanged_design_has_its_usual_turns(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/2": 4, "word/noise/3": 4}, "stations=2")
    allocator = Allocator(Roster(study), 2, "word/noise/3")
    first = allocator.claim().slot
    assert allocator.turn(first) == turn(first, study.settings.quotas, 2) == 3
    allocator = Allocator(Roster(edit(study, '"word/noise/3" = 4', '"word/noise/3" = 6')), 2, "word/noise/3")
    assert allocator.turn(allocator.claim().slot) == 4
