import pytest

from analysis.analyze import analyze
from analysis.results import summary
from plumbing.errors import UserError
from tests.analysis.made import PLAIN, answers, plain_rows, save, write_log


def test_fit_is_absolute_for_each_person_and_accuracy_is_signed(tmp_path):
    write_log(tmp_path, "right", given=answers(5, 0))
    write_log(tmp_path, "wrong", given=answers(5, 5))
    write_log(tmp_path, "middling", given=answers(5, 2))
    cell = analyze(tmp_path).complexity.iloc[0]
    assert (cell.m, cell.complexity, cell.accuracy) == pytest.approx((3, 4.4 / 3, 8 / 15))
    assert cell.p_accuracy == pytest.approx(0.5)


def test_the_ceiling_falls_where_one_item_had_both_labels(tmp_path):
    clash = [("x", "train", label, "A") for label in "AAB"] + [("y", "train", "B", "B")]
    write_log(tmp_path, "clash", "word/noise/4", clash)
    write_log(tmp_path, "clean", "word/noise/4", answers(4))
    results = analyze(tmp_path)
    assert list(results.sessions.ceiling) == list(results.sessions.fit) == [1, 2]
    cell = results.complexity.iloc[0]
    assert (cell.complexity, cell.ceiling, cell.m_one_label, cell.complexity_one_label) == (1.5, 1.5, 1, 2)


def test_a_table_without_items_has_no_ceiling(tmp_path):
    results = analyze(save(tmp_path / "t.csv", [PLAIN, *plain_rows("1", "word/noise/5", answers(5))]))
    assert results.complexity[["ceiling", "complexity_one_label"]].isna().all(axis=None)


def test_a_session_counts_if_and_only_if_its_test_is_whole(tmp_path):
    write_log(tmp_path, "stopped-after", status="stopped")
    write_log(tmp_path, "killed-after", status=None)
    write_log(tmp_path, "killed-during", status=None, stop_after=4)
    write_log(
        tmp_path, "novel-missing", "word/length/5", answers(5, 0, 100), status="stopped", stop_after=104
    )
    write_log(tmp_path, "declined", status="declined", stop_after=0)
    results = analyze(tmp_path)
    assert set(results.sessions.participant) == {"stopped-after", "killed-after"}
    assert list(results.problems.level) == ["left out", "left out", "note"]
    assert "104 test answers where 105 are due" in results.problems.reason[1]
    fates = results.attrition[["condition", "begun", "declined", "incomplete", "analyzed"]]
    assert fates.to_numpy().tolist() == [["shape/noise/5", 3, 1, 1, 2], ["word/length/5", 1, 0, 1, 0]]


def test_a_batch_with_no_whole_session_says_why(tmp_path):
    write_log(tmp_path, "P1", stop_after=1, status="stopped")
    with pytest.raises(UserError, match=r"(?s)No session can be scored.*P1.*was stopped"):
        analyze(tmp_path)


def test_quality_flags_are_shown_and_exclude_nobody(tmp_path):
    write_log(tmp_path, "fine", sums_right=7)
    write_log(tmp_path, "one-label", given=[(str(i), "train", "A", "A") for i in range(5)])
    write_log(tmp_path, "one-key", given=[(*answer[:3], "A") for answer in answers(5)])
    write_log(tmp_path, "sums", sums_right=6)
    write_log(tmp_path, "fast", rt=0.05)
    write_log(tmp_path, "short", lasted=170)
    results = analyze(tmp_path)
    assert results.sessions.set_index("participant")["flags"].to_dict() == {
        "fine": "",
        "one-label": "",
        "one-key": "one key throughout",
        "sums": "low filler accuracy",
        "fast": "fast answers",
        "short": "wrong study time",
    }
    assert results.sensitivity.set_index("sample").m.to_dict() == {"main": 6, "without flagged": 2}
    assert results.response_times.rt_median[0] == pytest.approx(0.8127)


def test_unlike_sessions_are_never_pooled_and_the_report_tells_them_apart(tmp_path):
    write_log(tmp_path, "1")
    write_log(tmp_path, "2", medium="paper", given=answers(5, 1))
    write_log(tmp_path, "3", protocol="other", given=answers(5, 2))
    write_log(tmp_path, "4", stimulus_set="shapes-new", given=answers(5, 2))
    results = analyze(tmp_path)
    assert list(results.complexity.m) == [1, 1, 1, 1]
    page = results.write(tmp_path / "out").read_text(encoding="utf-8")
    for text in (
        "n paper under protocol 5e6f7a8b",
        "<td>shapes-new</td>",
        "test was on paper",
        "Departures From the Original Study",
    ):
        assert text in page


def test_pilots_of_one_study_are_named_for_their_learners(tmp_path):
    for learner in ("perfect", "guesser"):
        write_log(tmp_path, learner, source="simulated", protocol=f"p-1a2b-{learner}")
    results = analyze(tmp_path)
    main, cautions = summary(results)
    assert [main.headings[0], *(row[0] for row in main.rows)] == ["Learner", "guesser", "perfect"]
    assert "1 session of the guesser learner" in cautions[0]


def test_by_compares_the_groups_of_a_field_however_they_were_typed(tmp_path):
    for i, (age, wrong) in enumerate(
        [("old", 2), ("Old ", 2), ("old", 1), ("young", 0), ("young", 1), ("", 0)]
    ):
        write_log(tmp_path, f"P{i}", given=answers(5, wrong), fields={"Age group": age})
    results = analyze(tmp_path, by="age group")
    assert results.groups.set_index("group")["mean"].to_dict() == pytest.approx({"old": 2 / 3, "young": 1.6})
    assert (results.effects.estimate[0], results.effects.people[0]) == pytest.approx((2 / 3 - 0.9, 5))
    assert results.complexity.m[0] == 6
    assert any("blank for 1 session" in caution for caution in results._report.cautions)
    with pytest.raises(UserError, match="Did you mean 'age_group'"):
        analyze(tmp_path, by="agegroup")
