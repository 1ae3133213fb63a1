"""Which files a withdrawal erases, which it names, and which it leaves alone."""

import shutil
import zipfile
from contextlib import suppress

import openpyxl
import pytest

from experiment.log import files
from experiment.roster import cache, exclusion, ids, traces
from experiment.roster.roster import Roster
from experiment.roster.traces import Person
from experiment.roster.withdrawal import Withdrawal
from experiment.study.folder import Study
from plumbing import ownership
from plumbing.errors import UserError
from tests.lab import make_study, only_log, record, sit

SESSION, OTHER = "s0123456789ab", "sba9876543210"
FORM = [["sheet", "question", "answer", "what to type"], [SESSION, "participant", "Ann1", "the id"]]


class Killed(BaseException):
    """Nothing catches it, so the log gets no end row."""


def kill(display):
    raise Killed


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    study = make_study(
        tmp_path_factory.mktemp("traces") / "s", {"word/noise/2": 3}, "sums=0", "practice=false"
    )
    sit(study, "Ann1")
    return study


@pytest.fixture
def study(original, tmp_path):
    return Study.open(shutil.copytree(original.path, tmp_path / "s"))


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("participant", "name", "content", "is_in"),
    [
        ("Ann1", "consent ann1.pdf", b"", True),
        ("Ann1", f"scan {SESSION}.png", b"", True),
        ("Ann1", "photo.png", b"Ann1", False),
        ("Ann1", "notes.txt", b"Ann12 and Joann1", False),
        ("17", "17.pdf", b"", True),
        ("17", "notes.txt", b"room 17", False),
        ("17", "iq.csv", b"id,iq\n16,90\n17,100\n", True),
        ("17", "iq.csv", b"id,iq\n16,17\n", False),
        ("A", "notes.txt", b"A table", False),
        ("Al", "notes.txt", b"Al came", True),
        ("", "iq.csv", b"id,iq\n,90\n0,100\n", False),
    ],
)
def test_a_person_is_found_by_name_and_content_but_not_by_chance(tmp_path, participant, name, content, is_in):
    assert Person(SESSION, participant).is_in(written(tmp_path / name, content)) == is_in


def test_an_archive_that_cannot_be_searched_is_named(study, monkeypatch):
    for name, size in (("broken.zip", 10), ("huge.zip", 2000)):
        with zipfile.ZipFile(study.path / name, "w") as archive:
            archive.writestr("a.txt", "x" * size)
    written(broken := study.path / "broken.zip", broken.read_bytes().replace(b"x" * 10, b"y" * 10))
    monkeypatch.setattr(traces, "MAX_BYTES", 1000)
    kept = Withdrawal.of(study, "Ann1").kept
    assert {path.name for path, why in kept.items() if "could not be searched" in why} == {
        "broken.zip",
        "huge.zip",
    }


@pytest.mark.parametrize(
    ("name", "content", "is_ours"),
    [
        (f".Ann1_{SESSION}.json.0a1b2c3d.tmp", b"{", True),
        ("copy.json", files.to_json({"session": SESSION}), True),
        (f"{SESSION}.json", files.to_json({"outcome": "done"}), True),
        (f"{SESSION}.json", files.to_json({"session": OTHER}), False),
        ("copy.json", files.to_json({"session": OTHER, "reason": "came with Ann1"}), False),
        ("copy.json", files.to_json({"note": "Ann1"}), False),
        (f"001_{SESSION}.csv", "\n".join(map(",".join, FORM)).encode(), False),
    ],
)
def test_only_our_own_record_of_this_session_may_be_erased(tmp_path, name, content, is_ours):
    assert Person(SESSION, "Ann1").may_erase(written(tmp_path / name, content), set()) == is_ours


def test_a_packets_pdf_may_be_erased_until_a_scan_takes_its_place(tmp_path):
    names, person = (f"001_{SESSION}.pdf", "Ann1.pdf"), Person(SESSION, "Ann1")
    ownership.write_files(tmp_path, dict.fromkeys(names, b"%PDF printed"))
    assert [person.may_erase(tmp_path / name, set()) for name in names] == [True, False]
    assert not person.may_erase(written(tmp_path / names[0], b"%PDF scanned"), set())


@pytest.mark.parametrize(
    ("sheets", "is_ours"),
    [
        ([FORM, []], True),
        ([[[*FORM[0], ""], [*FORM[1], ""], [SESSION, "item 1", "", ""]]], True),
        ([FORM, [["budget", ""], ["ink", "7"]]], False),
        ([[*FORM, ["call Bo on Monday"]]], False),
        ([[*FORM, [OTHER, "participant", "Bo2"]]], False),
        ([[[*FORM[0], "notes"], [*FORM[1], "pay 5"]]], False),
        ([FORM[:1]], False),
    ],
)
def test_a_form_may_be_erased_only_if_nothing_else_was_added_to_it(tmp_path, sheets, is_ours):
    book = openpyxl.Workbook()
    for sheet, table in ((book.create_sheet(), table) for table in sheets):
        for row in table:
            sheet.append(row)
    book.save(path := tmp_path / f"001_{SESSION}.xlsx")
    assert Person(SESSION, "Ann1").may_erase(path, set()) == is_ours


def test_a_finished_log_that_was_edited_is_named_and_an_earlier_copy_is_erased(study):
    whole = only_log(study.logs("human")).read_bytes()
    edited = written(study.path / "edited.csv", whole.replace(b",finished", b",stopped"))
    early = written(study.path / "early.csv", b"".join(whole.splitlines(keepends=True)[:3]))
    withdrawal = Withdrawal.of(study, "Ann1")
    assert list(withdrawal.kept) == [edited] and early in withdrawal.paths


def test_a_killed_sessions_log_is_erased_and_one_that_was_saved_again_is_named(study):
    with suppress(Killed):
        sit(study, "Bo2", at={"test 2": kill})
    (log,) = study.logs("human").glob("Bo2*.csv")
    resaved = written(study.path / "resaved.csv", log.read_bytes().replace(b"\r\n", b"\n"))
    withdrawal = Withdrawal.of(study, "Bo2")
    assert list(withdrawal.kept) == [resaved] and log in withdrawal.paths


def test_a_withdrawal_leaves_no_time_or_machine_and_names_none_of_our_own_workings(study):
    (attempt,) = Roster(study).attempts()
    exclusion.exclude(study, "Ann1", "ill")
    written(cache.cache_file(study), b'{"version": 0, "of": "Ann1"}')
    with (study.path / "study.toml").open("a", encoding="utf-8") as settings:
        settings.write("\n# Ann1 was the first.\n")
    theirs = [written(study.path / name, b"Ann1") for name in ("versions/a.txt", "notes.2.txt")]
    withdrawal = Withdrawal.of(study, "Ann1")
    withdrawal.carry_out()
    assert sorted(withdrawal.kept) == sorted(theirs) and not cache.cache_file(study).exists()
    assert withdrawal.paths[-1].parent.name == "ids", "the id must lead to the session until the end"
    left = {
        path.parent.name: set(files.read_json(path)) - {"format"}
        for path in study.allocation.rglob("*.json")
        if attempt.session in path.name + path.read_text(encoding="utf-8")
    }
    assert left == {"claims": {"session"}, "withdrawn": {"session", "id"}}
    assert Withdrawal.of(study, "Ann1").paths == []


def test_someone_whose_log_is_gone_is_still_sought_by_their_id_again_and_again(study):
    session, diary = (
        record(only_log(study.logs("human")))["session"],
        written(study.path / "diary.txt", b"Ann1"),
    )
    ids.reserve(study, "Bo2", OTHER)
    shutil.rmtree(study.logs("human"))
    withdrawal = Withdrawal.of(study, session)
    withdrawal.carry_out()

    shutil.rmtree(Roster(study).folder)
    assert list(withdrawal.kept) == list(Withdrawal.of(study, "Ann1").kept) == [diary]
    assert list(ids.unused(study, ["Ann1", "Bo2", "Cy3"])) == ["Cy3"]
    with pytest.raises(UserError, match="has withdrawn"):
        exclusion.exclude(study, "Ann1", "ill")
