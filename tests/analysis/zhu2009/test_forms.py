"""Filled forms, from printing to the report."""

import csv
import shutil
from unittest import mock

import pandas as pd
import pytest

from analysis.analyze import analyze
from experiment.roster.roster import Roster
from experiment.study.folder import Study
from plumbing.errors import UserError
from plumbing.tables import read_rows
from tests.lab import edit, make_study, only_log, rademacher, rows, sit
from tests.manual import run_commands, worked_example
from tests.paper import fill_in, form_of, print_sheets, records, right_answers


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """Two sets, the first filled in without a mistake."""
    field = 'fields.hand={question="Which hand?", choices=["left", "right"]}'
    study = make_study(
        tmp_path_factory.mktemp("printed"), {"word/length/5": 3}, "test_items=7", "sums=2", field
    )
    first, _ = print_sheets(study, "--slots", 2)
    fill_in(form_of(study, first), right_answers(first, "007"))
    return study


@pytest.fixture
def study(printed, tmp_path):
    return Study.open(shutil.copytree(printed.path, tmp_path / "study"))


@pytest.fixture
def form(study):
    return form_of(study, records(study)[0])


def save_as_csv(path, table, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows(table)


def refusal(path):
    with pytest.raises(UserError) as raised:
        analyze(path)
    return str(raised.value)


def test_the_same_answers_score_the_same_on_paper_and_on_screen(tmp_path):
    study = make_study(tmp_path, {"word/emotion/10": 2}, "test_items=20")
    with mock.patch("secrets.randbits", return_value=2009):
        (record,) = print_sheets(study, "--slots", 1)
        sit(study, "on-screen")
    log = only_log(study.logs("human"))
    assert [row["item"] for row in rows(log, "test")] == [trial.item for trial in record.plan.blocks[0].test]
    typed = {
        f"{name} {row['trial']}": row["response"]
        for phase, name in (("filler", "sum"), ("test", "item"))
        for row in rows(log, phase)
    }
    fill_in(form_of(study, record), {"participant": "on-paper", **typed})

    results = analyze(tmp_path)
    scores = ["fit", "train_error", "test_error", "ceiling", "filler_accuracy", "stimulus_set", "protocol"]
    sessions = results.sessions.set_index("medium")
    assert sessions.loc["paper", scores].tolist() == sessions.loc["screen", scores].tolist()
    assert 0 < sessions.loc["paper", "test_error"] < 0.5
    assert sorted(results.attrition["medium"]) == ["paper", "screen"]


def test_an_empty_form_is_only_noted_and_untyped_sums_are_not_wrong(study):
    results = analyze(study.path)
    (person,) = results.sessions.itertuples()
    assert (person.participant, person.fit, person.test_error, person.flags) == ("007", 2, 0, "")
    assert set(results.problems["level"]) == {"note"}
    assert results.problems["reason"].str.contains("has not been filled in").sum() == 1


def test_fields_sums_and_the_interview_come_through(study, form):
    first = records(study)[0].plan.blocks[0].sums[0].answer
    fill_in(form, {"field hand": "LEFT", "sum 1": first, "rule": "long words", "knew_study": "N"})
    person = analyze(study.path).sessions.iloc[0]
    answers = person[["field_hand", "filler_accuracy", "interview_rule", "interview_knew_study"]]
    assert answers.tolist() == ["left", 0.5, "long words", "no"]


def test_a_form_may_be_sorted_lower_case_titled_and_saved_with_semicolons(study, form):
    header, *body = read_rows(form)
    body = sorted([cell.lower() + " " for cell in row] for row in body)
    save_as_csv(
        form.with_name("Tuesday.csv"), [["My notes"], [], map(str.upper, header), *body], delimiter=";"
    )
    form.unlink()
    assert analyze(study.path).sessions[["participant", "fit", "test_error"]].to_numpy().tolist() == [
        ["007", 2, 0]
    ]
    assert [each.participant for each in Roster(study).attempts() if each.files] == ["007"]


def test_a_form_is_scored_by_its_own_plan_after_the_study_has_changed(study):
    before = analyze(study.path).sessions
    edit(study, "test_items = 7", "test_items = 50")
    pd.testing.assert_frame_equal(analyze(study.path).sessions, before)


def test_a_categorys_name_beats_the_letter_that_it_looks_like(tmp_path):
    study = make_study(
        tmp_path, {"word/length/5": 1}, "test_items=9", "texts.category_a=B", "texts.category_b=Ünd"
    )
    (record,) = print_sheets(study)
    fill_in(form_of(study, record), right_answers(record, "P1", names=("b", "ÜND")))
    assert analyze(tmp_path).sessions[["train_error", "test_error"]].to_numpy().tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"item 3": None}, "row 8 has no response"),
        ({"item 3": "AB"}, "row 8: response is 'AB'"),
        ({"participant": None}, "there is no participant id"),
    ],
)
def test_a_gap_or_slip_leaves_the_form_out_and_says_where(study, form, typed, message):
    fill_in(form, typed)
    assert message in refusal(study.path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: [row[1:] for row in table], "needs columns headed sheet, question, answer"),
        (lambda table: table[:7] + table[8:], "the row for item 3 is missing"),
        (lambda table: [*table, [table[1][0], "item 13", "A"]], "which this sheet does not ask"),
        (lambda table: [*table, [table[1][0], "item 3", "?"]], "Rows 8 and 21 both answer 'item 3'"),
        (lambda table: [*table, ["../plan", "item 3", "A"]], "Put back the id"),
    ],
)
def test_rows_that_were_lost_or_added_are_named(study, form, change, message):
    save_as_csv(form.with_suffix(".csv"), change(read_rows(form)))
    form.unlink()
    assert message in refusal(study.path)


def test_two_forms_for_one_sheet_count_once_and_must_agree(study, form):
    copy = shutil.copy(form, form.with_name("second typist.xlsx"))
    assert len(analyze(study.path).sessions) == 1
    fill_in(copy, {"item 1": right_answers(records(study)[0], "007", names="BA")["item 1"]})
    assert "same session id but other content" in refusal(study.path)


def test_a_form_away_from_its_study_asks_to_be_put_back(form, tmp_path):
    assert "put the form into sessions/" in refusal(shutil.copy(form, tmp_path))


def test_exclusion_and_withdrawal_by_the_sheets_id_reach_its_form(study, form):
    first, second = records(study)
    fill_in(form_of(study, second), right_answers(second, "008"))
    rademacher("exclude", study.path, first.session, "--reason", "took notes")
    assert analyze(study.path).sessions["excluded"].tolist() == [True, False]

    kept = form.read_bytes()
    assert rademacher("withdraw", study.path, first.session, "--yes").status == 0
    assert [path.parent.name for path in study.path.rglob(f"*{first.session}*")] == ["withdrawn"]
    form.with_name("backup.xlsx").write_bytes(kept)
    results = analyze(study.path)
    assert results.sessions["participant"].tolist() == ["008"]
    assert "withdrew" in results.problems["reason"][0]


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (_, printing), (_, typed), (_, analyzing) = worked_example("paper.md")
    run_commands(printing)
    study = Study.open(tmp_path / "pencil")
    first, _ = records(study)
    answers = dict(line.rsplit(maxsplit=1) for line in typed.splitlines()[1:])
    fill_in(form_of(study, first), answers)
    run_commands(analyzing)

    signs = [1 if answers[f"item {number}"] in "Aa" else -1 for number in range(1, 6)]
    agreement = sum(sign * trial.label for sign, trial in zip(signs, first.plan.blocks[0].test, strict=True))
    (person,) = pd.read_csv(study.results / "sessions.csv", dtype={"participant": str}).itertuples()
    assert (person.participant, person.medium, person.fit) == (
        "007",
        "paper",
        pytest.approx(abs(2 * agreement / 5)),
    )
    assert "test was on paper" in (study.results / "report.html").read_text(encoding="utf-8")
