"""Only files that we wrote, and that nobody has changed since, are replaced or deleted."""

import shutil
from pathlib import Path

import pytest

from plumbing import atomic, ownership
from tests.analysis.made import write_log
from tests.lab import edit, make_study, rademacher

RELEASED = Path(__file__).parents[2] / "frozen" / "results1"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    write_log(tmp_path / "logs", "N")
    return tmp_path / "logs"


@pytest.mark.parametrize("name", ["sessions.csv", "report.html", "figures/complexity.png"])
def test_a_labs_own_file_of_the_same_name_stops_the_writing_and_is_named(logs, tmp_path, name):
    (out := tmp_path / "out" / "figures").mkdir(parents=True)
    (own := out.parent / name).write_text("mine")
    ran = rademacher("analyze", logs, "--out", out.parent)
    assert ran.status == 1 and str(own) in ran.output
    assert contents(out.parent) == {own: b"mine"}


def test_a_supplied_complexity_survives_a_run_without_results(logs, tmp_path):
    out = tmp_path / "out"
    assert rademacher("analyze", logs, "--out", out).status == 0
    (out / "trends.csv").write_text("my notes")
    supplied = (out / "complexity.csv").read_bytes()
    (tmp_path / "nothing").mkdir()
    ran = rademacher("analyze", tmp_path / "nothing", "--out", out, "--complexity", out / "complexity.csv")
    assert ran.status == 1
    assert {path.name for path in out.glob("*.csv")} == {"complexity.csv", "trends.csv", "problems.csv"}
    assert ((out / "complexity.csv").read_bytes(), (out / "trends.csv").read_text()) == (supplied, "my notes")


def test_the_results_of_release_1_are_never_replaced_and_a_withdrawal_names_them(tmp_path):
    study = Path(shutil.copytree(RELEASED.with_name("format1") / "zhu2009", tmp_path / "study"))
    before = contents(Path(shutil.copytree(RELEASED, study / "results")))
    assert "Move or delete that" in rademacher("analyze", study).output
    named = rademacher("withdraw", study, "scripted-1", "--yes").output
    assert contents(study / "results") == before and all(str(path) in named for path in before)


def test_what_an_interrupted_writing_leaves_is_still_ours(tmp_path, monkeypatch):
    ownership.write_files(tmp_path, {"a": b"1", "b": b"1"})
    replace = atomic.replace

    def until_b(path, *arguments, **options):
        if path.name == "b":
            raise KeyboardInterrupt
        replace(path, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(atomic, "replace", until_b)
        ownership.write_files(tmp_path, {"a": b"2", "b": b"2"})
    assert ownership.write_files(tmp_path, {"a": b"3"}, stale=["b"]) == []
    assert list(ownership.unchanged(tmp_path)) == ["a"] and not (tmp_path / "b").exists()


def test_an_edited_debrief_page_is_kept_and_named(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1})
    rademacher("debrief", study.path)
    edit(study, "ask the experimenter", "write to us")
    assert "was edited" not in rademacher("debrief", study.path).output
    page = study.path / "debrief.html"
    page.write_bytes(own := page.read_bytes().replace(b"write to us", b"call us"))
    assert "was edited, so it was kept" in rademacher("debrief", study.path).output
    assert page.read_bytes() == own
