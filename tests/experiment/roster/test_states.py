"""The state that the roster gives a session, from whichever of its files are there."""

import os
import shutil
import time

import pytest

from analysis.registry import read
from analysis.zhu2009.scores import score
from experiment.log import files
from experiment.roster import exclusion, heartbeat, ids
from experiment.roster import rescue_folders as rescue_folders
from experiment.roster.allocation import Allocator
from experiment.roster.cache import FileCache
from experiment.roster.file_entries import FORM, FileEntry
from experiment.roster.forms import HEADER, read_forms
from experiment.roster.marks import Marks, mark_file
from experiment.roster.packets import Printed
from experiment.roster.roster import Roster, roster_warnings
from experiment.roster.schedule import Slot, schedule, share, still_needed, turn
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.lab import make_study, only_log, record, sit
from tests.paper import fill_in, form_of, print_sheets, right_answers

SESSION = "s0123456789ab"
BLOCKS = "word/noise/2 + word/noise/2"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("states") / "s", {BLOCKS: 3}, "sums=0", "practice=false")
    sit(study, "P1")
    return study


@pytest.fixture
def study(original, tmp_path, monkeypatch):
    monkeypatch.setenv("RADEMACHER_HOME", str(tmp_path / "home"))
    return Study.open(shutil.copytree(original.path, tmp_path / "s"))


def states(study):
    return {each.participant: each.state for each in Roster(study).read().everyone}


def first_lines(log, count):
    return b"".join(log.read_bytes().splitlines(keepends=True)[:count])


def test_a_log_without_its_claim_is_judged_by_the_fullest_of_its_copies(study):
    log = only_log(study.logs("human"))
    shutil.rmtree(Roster(study).folder)
    (attempt,) = Roster(study).attempts()
    assert attempt[1:4] == (Slot(BLOCKS, 1, 1), "done", 0)
    (study.path / "early.csv").write_bytes(first_lines(log, 3))
    log.write_bytes(first_lines(log, 8))
    log.with_suffix(".json").unlink()
    assert states(study) == {"P1": "partial"}
    log.unlink()
    assert states(study) == {"P1": "stopped"}


def test_a_form_with_a_gap_before_its_stop_is_neither_partial_nor_scored(tmp_path):
    study = make_study(tmp_path / "s", {f"{BLOCKS} + word/noise/2": 1}, "sums=0", "arms={x={}, y={}}")
    for packet, name, fourth in zip(print_sheets(study), ("Gap", "Whole"), ("", "A"), strict=True):
        fill_in(form_of(study, packet), right_answers(packet, name) | {"item 4": fourth, "item 5": "stopped"})
    assert states(study) == {"Gap": "printed", "Whole": "partial"}
    assert list(score(read([study.path]))[0].participant) == ["Whole"] * 2


def test_a_log_with_a_faulty_row_is_not_done(study):
    log = only_log(study.logs("human"))
    log.write_bytes(log.read_bytes().rstrip() + b",stray\r\n")
    assert states(study) == {"P1": "missing"}


def test_a_no_in_the_record_of_a_finished_log_is_a_withdrawal(study):
    log = only_log(study.logs("human"))
    log.with_suffix(".json").write_bytes(files.to_json(record(log) | {"data_use": "no"}))
    assert states(study) == {"P1": "withdrawn"}


@pytest.mark.parametrize(("old", "new"), [(b",zhu2009,", b",unknown,"), (b",human,", b",rehearsal,")])
def test_a_log_of_another_experiment_or_of_a_rehearsal_is_nobodys(study, old, new):
    log = only_log(study.logs("human"))
    shutil.rmtree(Roster(study).folder)
    log.write_bytes(log.read_bytes().replace(old, new))
    assert states(study) == {}


def test_a_table_counts_a_person_with_every_answer_in_any_copy_and_no_pilot(study):
    header = "participant,source,domain,task,n,role,label,response\n"

    def person(name, source, last):
        return f"{name},{source},word,noise,2,train,A,A\n{name},{source},word,noise,2,train,A,{last}\n"

    people = [("T1", "", ""), ("T2", "", ""), ("T3", "simulated", "B"), ("T4", "rehearsal", "B")]
    (study.path / "a.csv").write_text(header + "".join(person(*each) for each in people))
    (study.path / "b.csv").write_text(header + person("T2", "", "B"))
    roster_state = Roster(study).read()
    assert states(study) == {"P1": "done", "T1": "stopped", "T2": "done"} and roster_state.pilots == 1
    assert {(each.slot, each.number) for each in roster_state.everyone if each.participant != "P1"} == {
        (Slot("word/noise/2", 0, 0), 0)
    }


def test_a_form_without_its_packet_has_no_place_and_a_waiting_packet_raises_no_doubt(study):
    (study.path / "form.csv").write_text(f"sheet,question,answer\n{SESSION},participant,Q1\n")
    next(Allocator(Roster(study)).claims("paper"))
    assert states(study) == {"P1": "done", "": "printed"} and not list(roster_warnings(Roster(study).read()))


def test_an_exclusion_holds_even_if_its_mark_is_damaged_and_only_one_can_be_undone(study):
    with pytest.raises(UserError, match="not excluded"):
        exclusion.include_again(study, "P1")
    session = exclusion.exclude(study, "P1", "ill").session
    (mark := mark_file(study.path, "exclusions", session)).write_bytes(b"")
    assert states(study) == {"P1": "excluded"}
    assert Marks.of([study.path]) == Marks({session: "no reason given"}, {}, [mark])


def test_a_damaged_mark_of_withdrawal_does_not_hide_the_id_in_another_copy(tmp_path):
    for name, content in (("a", files.to_json({"session": SESSION, "id": "t1"})), ("b", b"")):
        (mark := mark_file(tmp_path / name, "withdrawn", SESSION)).parent.mkdir(parents=True)
        mark.write_bytes(content)
    assert Marks.of([tmp_path / "a", tmp_path / "b"]).withdrawn[SESSION].id == "t1"


def test_a_pilots_slot_is_held_while_it_runs_and_then_only_by_a_finished_log(study):
    roster = Roster(study, "perfect")
    allocator = Allocator(roster)
    claims = [allocator.claim() for _ in range(3)]
    study.logs("simulated").mkdir(exist_ok=True)
    for claim, done in zip(claims, (True, False), strict=False):
        (study.logs("simulated") / f"pilot_{claim.session}.csv").touch()
        allocator.release(claim, done)
    found = {each.session: each.state for each in roster.attempts()}
    assert [found[claim.session] for claim in claims] == ["done", "stopped", "running"]


def test_a_rescued_log_is_left_where_it_is_while_its_session_may_be_running(study):
    log, rescue_folder = only_log(study.logs("human")), rescue_folders.rescue_folders(study)[0]
    begun, done = first_lines(log, 3), record(log)["session"].encode()
    running = Allocator(Roster(study)).claim().session.encode()
    rehearsal = begun.replace(b",human,", b",rehearsal,")
    rescue_folder.mkdir(parents=True)
    for name, content in {
        "finished": log.read_bytes(),
        "killed": begun,
        "running": begun.replace(done, running),
        "rehearsing": rehearsal,
        "rehearsed": rehearsal,
    }.items():
        (rescue_folder / f"{name}.csv").write_bytes(content)
    os.utime(rescue_folder / "rehearsed.csv", (time.time() - 7200,) * 2)
    assert [each.path.stem for each in rescue_folders.rescued_logs(study)] == [
        "finished",
        "killed",
        "rehearsed",
    ]


def test_no_heartbeat_overwrites_the_outcome(tmp_path, monkeypatch):
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 0.05)
    with heartbeat.beating(path := tmp_path / "beat.json"):
        pass
    path.write_bytes(b"done")
    time.sleep(0.15)
    assert path.read_bytes() == b"done"


@pytest.mark.parametrize(("age", "value", "reads"), [(60, "ended", 1), (60, "", 2), (0, "ended", 2)])
def test_the_cache_keeps_only_what_has_ended_and_settled(tmp_path, age, value, reads):
    (folder := tmp_path / "study").mkdir()
    (folder / "log").touch()
    os.utime(folder / "log", (time.time() - age,) * 2)
    paths = []
    for _ in range(2):
        known, (entry,) = FileCache(tmp_path / "cache.json"), os.scandir(folder)
        assert known.get(entry, lambda path: paths.append(path) or value) == value
        known.save()
    assert len(paths) == reads


def typed(items, sums=()):
    answers = {f"item {k}": item for k, item in enumerate(items.replace("!", "stopped").split(","), 1)}
    return FileEntry(FORM, SESSION, "Q1", complete=True, typed=answers | dict(sums))


@pytest.mark.parametrize(
    ("forms", "state"),
    [
        ([typed("A,b,1,-1,Dax,B")], "done"),
        ([typed("A,B,A,B,A,C")], "printed"),
        ([typed("A,B,!,,,")], "partial"),
        ([typed("A,B,A,!,,")], "partial"),
        ([typed("A,!,,,,")], "printed"),
        ([typed("A,,!,,,")], "printed"),
        ([typed("A,B,A,,!,")], "printed"),
        (
            [
                typed("A,A,A,A,A,A", {"sum 1": "5", "sum 2": "6"}.items()),
                typed("a,a,a,a,a,a", [("sum 2", "6"), ("sum 1", "5"), ("sum 3", "")]),
            ],
            "done",
        ),
        ([typed("A,A,A,A,A,A", [("sum 1", "5")]), typed("A,A,A,A,A,A", [("sum 1", "6")])], "printed"),
    ],
)
def test_a_packet_of_three_blocks_is_done_when_its_forms_are_whole_and_agree(forms, state):
    assert Printed(SESSION, "slot", [2, 4, 6], {"dax": "A"}).outcome(forms) == state.replace(
        "done", "finished"
    )


def test_pasted_forms_may_repeat_their_header_and_their_answers_but_not_contradict_them():
    header, answer = list(HEADER), [SESSION, "Item  1", "A"]
    (form,) = read_forms([header, answer, ["typed on Monday", "", ""], header, [SESSION, "item 1", "a"]])
    assert form.cells == {"item 1": (2, "A")}
    for rows, message in (
        ([header, answer, [SESSION, "item 1", "B"]], "Rows 2 and 3"),
        ([header, answer, ["s01", "item 2", "B"]], "Row 3: the sheet"),
    ):
        with pytest.raises(UserError, match=message):
            read_forms(rows)
        assert read_forms(rows, strict=False) == [form]
    with pytest.raises(UserError, match="two columns"):
        read_forms([[*header, "answer"], [*answer, "B"]])


def test_slots_turns_and_reservations_never_change_since_stations_must_agree_on_them(study):
    design = {"b": 3, "a": 3, "c": 1}
    assert [share(design, 2, station) for station in (1, 2)] == [
        {"a": 2, "b": 1, "c": 1},
        {"a": 1, "b": 2, "c": 0},
    ]
    assert [turn(Slot(name, 1, 1), design, 2) for name in "abc"] == [0, 1, 2]
    assert "".join(slot.condition for slot in schedule({"a": 6, "b": 3, "c": 2}, seed=1)) == "aabcaabcaab"
    assert ids.reservation(study, "P1").stem == "9e5264d410a977c82c64"


def test_someone_outside_todays_slots_cancels_the_last_free_one():
    assert still_needed({"a": 3}, 1, [Slot("a", 2, 1)]) == [Slot("a", 1, 1), Slot("a", 1, 2)]


def test_an_allocator_keeps_to_its_arm_and_condition_and_counts_turns_across_stations(tmp_path):
    design = {"word/noise/2": 4, "word/noise/3": 4}
    study = make_study(tmp_path / "s", design, "stations=2", "arms={x={}, y={}}")
    allocator = Allocator(Roster(study), 2, "word/noise/2", arm="x")
    assert [(str(slot), allocator.turn(slot)) for slot, _ in allocator.open_slots()] == [
        ("x:word/noise/2#2.1", 2),
        ("x:word/noise/2#2.2", 3),
    ]


def test_pilots_take_their_slots_in_one_order_in_every_study(tmp_path):
    design = {f"word/noise/{n}": 2 for n in range(1, 5)}
    allocator = Allocator(Roster(make_study(tmp_path / "s", design, "stations=2"), "perfect"))
    assert [slot for slot, _ in allocator.open_slots()] == schedule(design, seed=0)
