"""Arm against arm, in all three experiments and in typed tables."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analysis.analyze import analyze
from analysis.preregister import preregister
from experiment.session.pilot import Pilot
from tests.analysis.made import PLAIN, answers, plain_rows, save, write_log
from tests.lab import make_study, sit


def test_a_tables_arms_are_compared_on_fit_and_overfitting_unless_the_column_is_ignored(tmp_path):
    wrong = {"paid": (0, 1, 1, 3), "plain": (2, 4, 3), "rushed": (5, 4, 4)}
    rows = [
        [*row, arm.upper() if i else arm]
        for arm, errors in wrong.items()
        for i, each in enumerate(errors)
        for task, given in (("noise", answers(10, each)), ("emotion", answers(10, 0, 10, each)))
        for row in plain_rows(f"{arm}{task}{i}", f"word/{task}/10", given)
    ]
    table = save(tmp_path / "answers.csv", [[*PLAIN, "arm"], *rows])
    assert "arm_comparisons" not in analyze(table, ignore=["arm"]).tables
    results = analyze(table)
    tests = results.arm_comparisons
    for test in tests.itertuples():
        a, b = (np.array(wrong[arm]) / 10 for arm in (test.arm_a, test.arm_b))
        a, b = (2 - 4 * a, 2 - 4 * b) if test.task == "noise" else (a, b)
        assert (test.difference, test.p) == pytest.approx(
            (a.mean() - b.mean(), stats.ttest_ind(a, b, equal_var=False)[1])
        )
    assert len(tests) == 6 and list(tests.p_holm) == pytest.approx(multipletests(tests.p, method="holm")[1])
    assert list(results.complexity.m) == [4, 3, 3] and set(results.bounds.arm) == set(wrong)


def test_arms_that_score_alike_by_luck_are_still_tested_and_other_protocols_are_not_compared(tmp_path):
    for i in range(4):
        write_log(tmp_path, f"A{i}", protocol="p-1:all")
        write_log(tmp_path, f"B{i}", given=answers(5, 2), protocol="p-1:few")
        write_log(tmp_path, f"C{i}", given=answers(5, i % 2), protocol="p-2:late")
    (test,) = analyze(tmp_path).arm_comparisons.itertuples()
    # As if one of each four had made one more mistake, which costs 0.8.
    assert (test.arm_a, test.arm_b, test.t) == ("all", "few", pytest.approx(1.6 / (2 * 0.8**2 / 16) ** 0.5))


@pytest.mark.parametrize(
    ("preset", "condition", "changes", "table", "column"),
    [
        (
            "active",
            "active",
            ("eggs=6", "noise=[0.0, 0.2]", "arms.b.tell_noise=false"),
            "blocks",
            "log_error",
        ),
        ("manifold", "moons/4", ("arms.b.practice=false",), "attribution", "graph"),
    ],
)
def test_the_other_experiments_compare_their_arms(tmp_path, preset, condition, changes, table, column):
    study = make_study(tmp_path / "s", {condition: 4}, "arms.a={}", *changes, preset=preset)
    paradigm = study.paradigm()
    Pilot(study, paradigm, paradigm.learners[0], seed=1).run()
    results = analyze(study.path)
    each = results[table].groupby(["arm", "participant"])[column].mean()
    (overall,) = results.arm_overall.itertuples()
    assert (overall.m_a, overall.difference) == (4, pytest.approx(each["a"].mean() - each["b"].mean()))
    # Everybody has all the cells, so the test is Welch's on people's means.
    assert overall.p == pytest.approx(stats.ttest_ind(each["a"], each["b"], equal_var=False).pvalue)
    assert results._report.findings[0].claim == "Do the arms differ?" and results._report.findings[0].is_main
    assert results._report.plots[0].name == "arms"


def test_a_preregistration_counts_people_in_each_arm(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/5": 1}, "arms.a={}", "arms.b.sums=2")
    assert (
        "In the b arm, between study and test, participants will work two sums"
        in preregister(study).registration.text
    )
    sit(study, "P1", arm="b")
    assert list(analyze(study.path).departures.reason) == [
        "The numbers analyzed were 0 for 1 planned in a:word/noise/5."
    ]
    sit(study, "P2")
    assert "departures" not in analyze(study.path).tables


def test_the_test_over_all_cells_takes_cells_of_two_people_and_not_of_one(tmp_path):
    for arm, shift in (("a", 0), ("b", 1)):
        for n, people in ((10, 2), (20, 3), (40, 1)):
            for i in range(people):
                write_log(
                    tmp_path, f"{arm}{n}-{i}", f"word/noise/{n}", answers(n, i + shift), protocol=f"p-1:{arm}"
                )
    (overall,) = analyze(tmp_path).arm_overall.itertuples()
    assert (overall.cells, overall.m_a, overall.difference) == (2, 5, pytest.approx((0.4 + 0.2) / 2))
