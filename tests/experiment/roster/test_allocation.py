import os
import shutil
import subprocess
import sys
import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiment.roster import heartbeat
from experiment.roster.allocation import Allocator
from experiment.roster.roster import Roster, slots_taken
from experiment.roster.schedule import schedule, share
from experiment.study import machine
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.lab import edit, make_study, rademacher, record, sit, stop

DESIGN = {"word/noise/5": 2, "word/noise/10": 2}


def age(folder, seconds):
    for path in folder.rglob("*.json"):
        os.utime(path, (time.time() - seconds,) * 2)


def test_each_block_of_the_schedule_is_balanced_and_shuffled():
    design = {**dict.fromkeys("abcdefgh", 10), **dict.fromkeys("stuvwxyz", 5)}
    order = [slot.condition for slot in schedule(design, seed=1)]
    blocks = [order[start : start + 24] for start in range(0, 120, 24)]
    assert all(Counter(block) == {name: people // 5 for name, people in design.items()} for block in blocks)
    assert len({tuple(block) for block in blocks}) == 5
    assert order != [slot.condition for slot in schedule(design, seed=2)]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.sampled_from("abcdefg"), st.integers(0, 12), min_size=1), st.integers(1, 7))
def test_stations_shares_are_disjoint_whole_and_as_even_as_can_be(design, stations):
    numbers = range(1, stations + 1)
    slots = [slot for station in numbers for slot in schedule(design, 0, stations, station)]
    assert len(set(slots)) == len(slots)
    assert Counter(slot.condition for slot in slots) == +Counter(design)
    shares = [share(design, stations, station) for station in numbers]
    for sizes in (
        [sum(each.values()) for each in shares],
        *([each[name] for each in shares] for name in design),
    ):
        assert max(sizes) - min(sizes) <= 1


CLAIMER = """
import sys, time
from pathlib import Path
from experiment.roster.allocation import Allocator
from experiment.study.folder import Study
from experiment.roster.roster import Roster
from plumbing.errors import UserError

allocator = Allocator(Roster(Study.open(Path(sys.argv[1]))))
print("ready", flush=True)
sys.stdin.readline()
try:
    while True:
        claim = allocator.claim()
        if sys.argv[2] == "doomed":
            print("holding", flush=True)
            time.sleep(600)
        allocator.release(claim, done=True)
        print(claim.slot, flush=True)
except UserError:
    pass
"""


@pytest.mark.slow
def test_sixteen_processes_some_killed_give_no_slot_twice_and_end_balanced(tmp_path):
    design = {f"word/noise/{n}": 20 for n in (5, 10, 20, 40)}
    study = make_study(tmp_path / "s", design)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    roles = ["doomed"] * 5 + ["steady"] * 11
    claimers = [
        subprocess.Popen([sys.executable, "-c", CLAIMER, study.path, role], **pipes) for role in roles
    ]
    try:
        assert [claimer.stdout.readline() for claimer in claimers] == ["ready\n"] * 16
        for claimer in claimers:
            print(file=claimer.stdin, flush=True)
        killed = 0
        for claimer in claimers[:5]:
            killed += claimer.stdout.readline() == "holding\n"
            claimer.kill()
        given_out = [slot for claimer in claimers for slot in claimer.communicate()[0].split()]
    finally:
        for claimer in claimers:
            claimer.kill()
    given_out += [str(claim.slot) for claim in Allocator(Roster(study)).claims()]
    assert sorted(given_out) == sorted(str(slot) for slot in schedule(design, 0))
    assert slots_taken(Roster(study).attempts()) == design
    assert sum(attempt.state == "stopped" for attempt in Roster(study).attempts()) == killed > 0


def test_a_session_elsewhere_holds_its_slot_until_its_heartbeat_stops(tmp_path, monkeypatch):
    study = make_study(tmp_path / "s", {"word/noise/5": 1})
    roster = Roster(study)
    monkeypatch.setattr(machine, "this_process", lambda: {"boot": "another machine", "pid": 1, "born": 0})
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 0.01)
    claim = Allocator(roster).claim()
    age(roster.folder, 1000)
    with heartbeat.beating(roster.heartbeat_file(claim.session)):
        while not roster.heartbeat_file(claim.session).exists():
            time.sleep(0.01)
        monkeypatch.setattr(
            time, "time", lambda real=time.time: real() + 3600
        )  # This machine's clock is wrong.
        assert Allocator(roster).open_slots() == []
        monkeypatch.undo()
    age(roster.folder, heartbeat.SILENCE_SECONDS + 5)
    assert Allocator(roster).claim().slot == claim.slot


def test_a_claim_cut_off_before_it_had_content_expires(tmp_path):
    roster = Roster(make_study(tmp_path / "s", {"word/noise/5": 1}))
    claim = Allocator(roster).claim()
    roster.claim_file(claim.slot, 1).write_bytes(b"")
    assert Allocator(roster).open_slots() == []
    age(roster.folder, 1000)
    assert Allocator(roster).open_slots() == [(claim.slot, 2)]


def test_a_stopped_session_reopens_its_slot_with_a_new_sample(tmp_path):
    study = make_study(tmp_path / "s", DESIGN)
    first, second = record(sit(study, "P1", at={"test 2": stop}).log), record(sit(study, "P2").log)
    assert first["slot"] == second["slot"]
    assert first["plan"]["study"] != second["plan"]["study"]


def test_a_session_stopped_after_the_test_keeps_its_slot(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1})
    assert sit(study, "P1", at={"interview": stop}).outcome.complete
    shutil.rmtree(Roster(study).folder / "heartbeats")
    assert [attempt.state for attempt in Roster(study).attempts()] == ["done"]


def test_a_full_design_says_how_to_extend_it_and_that_works(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1})
    log = sit(study, "P1").log
    log.rename(tmp_path / log.name)  # Archiving a log does not reopen its slot,
    assert "its log is not in sessions/" in rademacher("status", study.path).output  # but it is missed.
    ran = rademacher("run", study.path, "--participant", "P2")
    assert ran.status == 1 and "raise the numbers under [design]" in ran.output
    assert record(sit(edit(study, '5" = 1', '5" = 2'), "P2").log)["slot"] == "word/noise/5#1.2"


def test_pilots_and_rehearsals_take_no_slot(tmp_path):
    study = make_study(tmp_path / "s", DESIGN)
    assert rademacher("pilot", study.path).status == 0
    log = sit(study, "P1", rehearsal=True).log
    assert (log.parent.name, record(log)["source"]) == ("rehearsals", "rehearsal")
    assert len(Allocator(Roster(study)).open_slots()) == 4
    assert sit(study, "P1").outcome.complete


def test_offline_stations_run_disjoint_shares_and_merge_by_copying(tmp_path):
    one = make_study(tmp_path / "one", {"word/noise/5": 3, "word/noise/10": 3}, "stations=2")
    two = Study.open(shutil.copytree(one.path, tmp_path / "two"))
    with pytest.raises(UserError, match="--station"):
        machine.station(one)
    for number, study in ((1, one), (2, two)):
        machine.station(study, number)
        for person in range(3):
            sit(study, f"S{number}P{person}", station=machine.station(study))
        with pytest.raises(UserError, match=f"Station {number}'s share"):
            sit(study, "extra", station=number)
    shutil.copytree(two.logs("human"), one.logs("human") / "from two")
    assert slots_taken(Roster(one).attempts()) == one.settings.design
    shutil.copytree(two.path, one.path, dirs_exist_ok=True)
    assert slots_taken(Roster(one).attempts()) == one.settings.design
    assert "The design is full" in rademacher("status", one.path).output


def test_adding_a_station_midway_overfills_no_condition(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 4})
    for person in range(3):
        sit(study, f"P{person}")
    roster = Roster(edit(study, "stations = 1", "stations = 2"))
    assert [len(Allocator(roster, station).open_slots()) for station in (1, 2)] == [0, 1]


def test_status_counts_each_state_by_condition(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 5})
    sit(study, "P1")
    sit(study, "P2", at={"study": stop})
    Allocator(Roster(study)).claim()
    output = rademacher("status", study.path, "--sessions", "--schedule").output
    table = [line.replace("┃", " ").replace("│", " ").split() for line in output.splitlines()]
    assert ["condition", "planned", "done", "running", "stopped", "remaining"] in table
    assert ["word/noise/5", "5", "1", "1", "1", "3"] in table
    assert any(row[:1] + row[-1:] == ["P2", "stopped"] for row in table)
    assert ["word/noise/5#1.5"] in table


def test_a_stray_log_of_another_experiment_blocks_nothing(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1})
    cards = make_study(tmp_path / "cards", {"grid/2": 1}, "practice=false", preset="manifold")
    shutil.copy(sit(cards, "P1").log, study.logs("human"))
    assert sit(study, "P1").outcome.complete


def test_a_condition_too_long_for_a_files_name_is_claimed_like_any_other(tmp_path):
    blocks = " + ".join(["word/noise/1"] * 20)
    study = make_study(tmp_path / "s", {blocks: 2}, "sums=0", "practice=false")
    roster = Roster(study)
    assert rademacher("pilot", study.path, "--sessions", 1).status == 0
    sit(study, "P1"), sit(study, "P2")
    assert rademacher("withdraw", study.path, "P2", "--yes").status == 0
    assert max(len(path.name) for path in study.path.rglob("*")) < 60
    claim = Allocator(roster).claim()
    roster.claim_file(claim.slot, 2).write_bytes(b"")
    age(roster.folder, 1000)
    assert Allocator(roster).open_slots() == [(claim.slot, 3)]
    assert slots_taken(Roster(edit(study, blocks, "word/noise/5")).attempts()) == {blocks: 1}
