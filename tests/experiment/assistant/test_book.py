"""The session book, and the notes and corrections that every command follows."""

import shutil

import pytest

from analysis.analyze import analyze
from experiment.roster.roster import Roster
from experiment.study import machine
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.experiment.assistant.test_assistant import AGE, day, key, typed
from tests.lab import instead, make_study, rademacher, sit, stop

BOOK, LEAVE = ("assistant", key("f7")), [("book", key("escape")), ("assistant", key("escape"))]


@pytest.fixture
def study(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 3}, "sums=0", AGE, "arms={secret={}, hidden={}}")
    sit(study, "P071", fields={"age": "30"})
    sit(study, "P2", {"test 2": stop}, fields={"age": "40"})
    return study


def states(study):
    return {each.participant: each.state for each in Roster(study).attempts()}


def logs(study):
    return {path.name: path.read_bytes() for path in study.logs("human").iterdir()}


def test_a_false_start_returns_to_the_page_with_its_entries(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1}, AGE)
    start = ("assistant", typed("K7") + key("tab") + typed("33\r"))
    _, page = day(study, start, ("assistant", key("escape")), at={"welcome": instead(*key("escape", "y"))})
    assert "K7" in page and "33" in page and "Nothing was recorded" in page and states(study) == {}


def test_the_book_counts_everyone_and_names_no_condition(study):
    sit(study, "P3")
    assert rademacher("withdraw", study.path, "P3", "--yes").status == 0
    main, book, _ = day(study, BOOK, *LEAVE)
    assert "3 in all: 1 done, 1 stopped, 1 withdrawn." in book and "1 withdrawn" in main
    assert "P071" in book and not any(word in book for word in ("P3", "noise", "secret", "hidden"))


def test_the_assistant_notes_corrects_excludes_and_undoes(study):
    before = logs(study)
    pages = day(
        study,
        BOOK,
        ("book", typed("P071") + key("f2")),
        ("note", typed("=Came late\r")),
        ("book", key("f3")),
        ("correct", key("tab") + typed("P017\rSwapped\r")),
        ("book", key("f3")),
        ("correct", key("right", "tab") + typed("old\rTypo\r")),
        ("correct", typed("\b\b\b") + key("escape")),
        ("book", key("f3")),
        ("correct", key("right", "tab") + typed("31\rTypo\r")),
        ("book", key("f4")),
        ("exclude", typed("Fire alarm\r")),
        ("book", key("f4")),
        ("undo", typed("\r")),
        *LEAVE,
    )
    assert "needs a number" in pages[7] and "1 excluded" in pages[12]
    assert states(study) == {"P017": "done", "P2": "stopped"} and logs(study) == before
    results = analyze(study.path)
    (row,) = results.sessions.itertuples()
    assert (row.participant, float(row.field_age), row.notes) == ("P017", 31, "=Came late")
    assert list(zip(results.corrections.was, results.corrections.now, strict=True))[1:] == [
        ("P071", "P017"),
        ("30", "31"),
    ]
    assert "Swapped" not in results.write(study.results).read_text(encoding="utf-8")


def test_withdrawing_takes_the_id_typed_again(study):
    steps = [BOOK, ("book", typed("P071") + key("f5")), ("withdraw", typed("\r"))]
    assert "nothing was erased" in day(study, *steps, ("withdraw", key("escape")), *LEAVE)[3]
    assert states(study)["P071"] == "done"
    day(study, *steps, ("withdraw", typed("p071\r")), *LEAVE)
    assert states(study) == {"": "withdrawn", "P2": "stopped"}


def test_the_station_is_set_from_the_page(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 2}, "stations=2")
    steps = [("assistant", key("f8")), ("station", typed("3\r")), ("station", typed("\b2\r"))]
    pages = day(study, *steps, ("assistant", key("escape")))
    assert "from 1 to 2." in pages[2] and "Start" in pages[3] and machine.station(study, None) == 2


def test_a_correction_holds_on_merged_stations_in_the_export_and_for_withdraw(study, tmp_path):
    other = shutil.copytree(study.path, tmp_path / "other")
    assert (
        rademacher("correct", other, "P071", "--id", "P017", "--field", "age=31", "--reason", "Typo").status
        == 0
    )
    assert rademacher("note", study.path, "P071", "Said something private.").status == 0
    shutil.copytree(other / "allocation", study.allocation, dirs_exist_ok=True)
    assert "P017" in rademacher("status", study.path, "--sessions").output
    assert (
        "has been used" in rademacher("run", study.path, "--participant", "P017", "--field", "age=1").output
    )

    assert rademacher("export", study.path, "--bids", tmp_path / "bids", "--include", "age").status == 0
    assert float(analyze(tmp_path / "bids").sessions.field_age[0]) == 31
    shared = b"".join(path.read_bytes() for path in (tmp_path / "bids").rglob("*.*") if path.is_file())
    assert not any(word in shared for word in (b"something private", b"P017", b"P071"))

    assert rademacher("withdraw", study.path, "P017", "--yes").status == 0
    left = b"".join(
        path.name.encode() + path.read_bytes() for path in study.path.rglob("*") if path.is_file()
    )
    assert not any(word in left for word in (b"something private", b"P017", b"P071"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--id", "p2"], "has been used"),
        (["--field", "aeg=3"], "Did you mean 'age'"),
        (["--id", "P9", "--field", "age=old"], "needs a number"),
        ([], "Nothing is to be corrected"),
    ],
)
def test_a_correction_that_is_refused_changes_nothing(study, options, message):
    ran = rademacher("correct", study.path, "P071", "--reason", "Typo", *options)
    assert (ran.status, message in ran.output) == (1, True)
    assert not (study.allocation / "corrections").exists()


def test_two_ids_that_were_swapped_can_be_put_right(study):
    for old, new in (("P071", "spare"), ("P2", "P071"), ("spare", "P2")):
        ran = rademacher("correct", study.path, old, "--id", new, "--reason", "Swapped")
        assert ran.status == 0, ran.output
    assert states(study) == {"P2": "done", "P071": "stopped"}


def test_a_former_id_is_never_joined_to_its_next_holder_and_is_sought_by_withdraw(study):
    (survey := study.path / "survey.csv").write_text("participant,iq\nP071,90\n", encoding="utf-8")
    assert rademacher("correct", study.path, "P071", "--id", "P017", "--reason", "Typo").status == 0
    assert "was corrected to 'P017'" in rademacher("exclude", study.path, "P071", "--reason", "x").output
    other = Study.open(shutil.copytree(study.path, study.path.with_name("other")))
    sit(study, "P071")
    with pytest.raises(UserError, match="may be either's"):
        analyze(study.path, join=survey)
    assert "survey.csv mentions P071" in rademacher("withdraw", other.path, "P017", "--yes").output


def test_the_page_asks_before_an_assistants_entry_screens_someone_out(tmp_path):
    field = 'fields.age={question="Age?", number=true, when="assistant", eligible={minimum=18}}'
    study = make_study(tmp_path / "s", {"word/noise/5": 1}, field)
    start = ("assistant", typed("K7") + key("tab") + typed("2\r"))
    pages = day(study, start, ("not eligible", key("escape")), ("assistant", key("escape")))
    assert "only at least 18 is eligible" in pages[1] and states(study) == {}
    sit(study, "K7", fields={"age": "22"})
    assert (
        "not eligible" in rademacher("correct", study.path, "K7", "--field", "age=16", "--reason", "x").output
    )
