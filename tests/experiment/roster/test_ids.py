import pytest

from experiment.roster import ids
from experiment.roster.roster import Roster
from plumbing.errors import UserError
from tests.lab import make_study, rademacher, sit, stop


@pytest.mark.parametrize("typed", ["a/b", "a\\b", "P 1", "..", "=1+1", "-1", "a:b", "", " ", "x" * 41])
def test_an_id_that_could_break_a_file_name_or_a_spreadsheet_is_refused(typed):
    with pytest.raises(UserError, match="participant id"):
        ids.clean(typed)


def test_stray_spaces_are_dropped_and_any_script_is_taken():
    assert [ids.clean(typed) for typed in (" P1 ", "007", "Zoe\u0308-2", "被试1")] == [
        "P1",
        "007",
        "Zoë-2",
        "被试1",
    ]


def test_an_id_is_refused_in_any_case_naming_the_earlier_session_even_a_stopped_one(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 3})
    log = sit(study, "Ab1", at={"test 1": stop}).log
    before = log.read_bytes()
    ran = rademacher("run", study.path, "--participant", "aB1 ")
    assert (ran.status, log.name in ran.output, log.read_bytes()) == (1, True, before)


def test_007_stays_007_after_excel_saved_the_log_and_7_is_the_same_id(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 3})
    log = sit(study, "007").log
    log.write_bytes(log.read_bytes().replace(b",007,", b",7,").replace(b",", b";").replace(b".", b","))
    for spelling in ("7", "07", "７"):
        with pytest.raises(UserError, match="as '007'"):
            sit(study, spelling)
    assert [(each.participant, each.state) for each in Roster(study).attempts()] == [("007", "done")]


def test_two_stations_cannot_reserve_one_id(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 3})
    ids.reserve(study, "P1", "sfirst")
    with pytest.raises(UserError, match="sfirst"):
        ids.reserve(study, "p1", "ssecond")
