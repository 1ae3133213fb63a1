"""--join and --covariate, on files as people save them."""

import numpy as np
import openpyxl
import pytest

from analysis.analyze import analyze
from plumbing.errors import UserError
from tests.analysis.made import answers, save, write_log
from tests.lab import make_study, rademacher, sit

IDS, IQ = ("007", "P2", "Zoë", "P4", "P5"), (120.5, 111, 108, 95, 99)
ROWS = [["participant", "iq"], *zip(IDS, IQ, strict=True)]


@pytest.fixture
def logs(tmp_path):
    for wrong, participant in enumerate(IDS):
        write_log(tmp_path, participant, "word/noise/10", answers(10, wrong), fields={"age": str(20 + wrong)})
    return tmp_path


def joined(logs, rows, missing=None, keep=None, **dialect):
    table = save(logs / "scores.csv", rows, **dialect)
    return analyze(logs, join=table, covariates=["IQ"], missing=missing, keep=keep)


def warnings(results):
    return " ".join(results.problems[results.problems.level != "note"].reason)


def test_every_way_of_saving_gives_the_same_correlation(logs):
    german = [["Scores, spring term"], [], ["Note", " Subject ID ", "IQ "]]
    german += [["", f" {who.lower()}", str(iq).replace(".", ",")] for who, iq in ROWS[:0:-1]]
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, rows in (("spring", ROWS[1:3]), ("autumn", ROWS[3:])):
        sheet = book.create_sheet(name)
        for row in (("Proband", "iq"), *rows):
            sheet.append(row)
    every = [joined(logs, ROWS), joined(logs, german, delimiter=";", encoding="cp1252")]
    (logs / "scores.csv").unlink()
    book.save(logs / "scores.xlsx")
    for results in (*every, analyze(logs, join=logs / "scores.xlsx", covariates="iq")):
        assert results.covariates.r[0] == pytest.approx(np.corrcoef(IQ, -np.arange(5))[0, 1])
        assert not warnings(results) and list(results.people.field_iq != "") == [True] * 5


def test_every_id_that_only_one_side_has_is_named(logs):
    said = warnings(joined(logs, [ROWS[0], (7, 120), *ROWS[2:4], ("P9", 1), ("P10", 2), ("", 3)]))
    assert "no row for 2 participants: P4 and P5." in said
    assert "no session for 3 ids in it: P9, P10 and row 7, which has none." in said


def test_doubtful_values_are_named_and_never_guessed(logs):
    rows = [
        ["id", "iq", "age"],
        ("007", 101, 20),
        ("P2", "absent", 31),
        ("Zoë", "NA"),
        ("P4", 95),
        ("P4", 96),
        ("P5", 99),
    ]
    with pytest.raises(UserError, match="P2, IQ is 'absent', which is not a number"):
        joined(logs, rows)
    results = joined(logs, rows, missing=["absent"], keep=["age"])
    assert (results.covariates.people[0], list(results.sessions.field_age).count("31")) == (2, 0)
    for part in ("95 in row 5 and 96 in row 6", "For P2, age is not what the session recorded"):
        assert part in warnings(results)
    assert "'1200', which is far" in warnings(joined(logs, [*ROWS[:5], ("P5", 1200)]))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[1:], "nothing to join"),
        ([ROWS[0], ("Q1", 100)], "No id in .* is a participant's. It has Q1"),
        ([["id", "iq", "IQ"], ("P2", 1, 2)], "two columns headed 'iq'"),
        ([ROWS[0], ("P2", 101, 5), *ROWS[3:]], "row 2 has more cells"),
        ([["id", "iq", "source"], ("P2", 100, "simulated")], "never joined to people"),
        ([["id", "iq"], ("P2", "high")], "holds no numbers.*--by"),
        ([["id", "iq2"], ("P2", 100)], "no participant field 'IQ'"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(logs, rows, message):
    with pytest.raises(UserError, match=message):
        joined(logs, rows)


def test_a_field_is_a_covariate_too_and_a_joined_column_makes_groups(logs):
    hands = save(logs / "hands.csv", [["id", "hand"], *zip(IDS, "LLRRR", strict=True)])
    results = analyze(logs, join=hands, by="hand", covariates=["age"])
    assert (list(results.groups.m), results.covariates.slope[0]) == ([2, 3], pytest.approx(-0.1))


def test_someone_who_withdrew_is_not_named_and_a_planned_covariate_that_is_absent_is_a_departure(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 2}, 'analysis.covariates=["iq"]')
    sit(study, "stays")
    sit(study, "leaves")
    assert rademacher("withdraw", study.path, "leaves", "--yes").status == 0
    assert list(analyze(study.path).departures.topic) == ["covariates"]
    results = analyze(study.path, join=save(tmp_path / "iq.csv", [ROWS[0], ("stays", 1), ("leaves", 2)]))
    assert (
        warnings(results)
        == "There is no session for 1 id in it: row 3. Delete the row of anyone who withdrew."
    )
    assert "departures" not in results.tables
