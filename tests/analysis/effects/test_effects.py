"""effects.csv, and hypotheses.csv beside it, against closed forms, scipy and statsmodels."""

from itertools import product

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.weightstats import ttost_ind

from analysis.analyze import analyze
from tests.analysis.effects.studies import declared, random_people, run_study, table_of_blocks
from tests.analysis.made import answers

CELLS = list(product("ab", ("shape", "word"), (10, 40)))
PEOPLE = random_people(dict(zip(CELLS, (4, 7, 5, 4, 6, 4, 8, 5), strict=True)))
PEOPLE["suspected"] = np.resize(["yes", "no", "no"], len(PEOPLE))
PEOPLE["rushed"] = PEOPLE.index.isin([4, 30])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    plan = (
        declared("time", of="arm", expect="b < a"),
        declared("older", of="age", expect="negative", smallest=0.2),
        declared("check", of="arm", expect="a > b", measure="effort"),
        declared("hands", of="hand"),
        declared("size", of="n", expect="10 > 40"),
        declared("doubt", of="arm", measure="suspected_random"),
        declared("lefties", of="arm", measure="hand = Left"),
        declared("typo", of="arm", measure="hand = lfet"),
        declared("absent", of="height", expect="positive"),
        'analysis.by="Hand"',
    )
    return analyze(run_study(tmp_path_factory.mktemp("effects") / "s", PEOPLE, *plan).path)


def effect(results, term):
    return next(results.effects[results.effects.term.str.lower() == term].itertuples())


def by_hand(people, term, cells, score="accuracy", weighted=True):
    """The estimate, interval and p of CR2 in its plain form, with one row for each person."""
    weights = 1 / (1 / people.n + 1 / 40) if weighted else np.ones(len(people))
    model = smf.wls(f"{score} ~ I({term}) + {cells}", people, weights=weights).fit()
    x, place = model.model.exog, [name.startswith("I(") for name in model.params.index].index(True)
    shares = np.linalg.pinv(x.T @ (x * np.asarray(weights)[:, None]), 1e-12) @ x.T * np.asarray(weights)
    rest = np.eye(len(x)) - x @ shares
    adjusted = shares[place] / np.sqrt(np.diag(rest @ rest.T))
    se, p = np.sqrt(((adjusted * model.resid) ** 2).sum()), np.outer(adjusted, adjusted) * (rest @ rest.T)
    estimate, df = model.params.iloc[place], np.trace(p) ** 2 / (p**2).sum()
    return pytest.approx(
        (estimate, *stats.t.interval(0.95, df, estimate, se), 2 * stats.t.sf(abs(estimate / se), df))
    )


def found(row):
    return row.estimate, row.ci_low, row.ci_high, row.p


A_MINUS_B, WORD_MINUS_SHAPE, A_DOUBLING = "1.0 * (arm == 'a')", "1.0 * (domain == 'word')", "(n == 40) * 2.0"


@pytest.mark.parametrize(
    ("term", "levels", "signs", "strata"),
    [
        ("arm", ("a", "b"), A_MINUS_B, "domain:C(n)"),
        ("domain", ("word", "shape"), WORD_MINUS_SHAPE, "arm:C(n)"),
        ("n", ("", ""), A_DOUBLING, "arm:domain"),
        ("arm x domain", ("a", "b"), f"{A_MINUS_B} * {WORD_MINUS_SHAPE}", "(arm + domain) * C(n)"),
        ("arm x n", ("a", "b"), f"{A_MINUS_B} * {A_DOUBLING}", "(arm + C(n)) * domain"),
        ("hand", ("left", "right"), "1.0 * (hand == 'left')", "arm:domain:C(n)"),
    ],
)
def test_each_effect_is_a_weighted_regression_within_the_other_cells(results, term, levels, signs, strata):
    row = effect(results, term)
    assert (row.level_a, row.level_b, row.people) == (*levels, 43)
    assert found(row) == by_hand(PEOPLE, signs, strata)
    unflagged = row.estimate_unflagged, row.ci_low_unflagged, row.ci_high_unflagged, row.p_unflagged
    assert row.people_unflagged == 41 and unflagged == by_hand(PEOPLE[~PEOPLE.rushed], signs, strata)
    in_r = by_hand(PEOPLE.assign(fit=abs(4 * PEOPLE.accuracy - 2)), signs, strata, "fit").expected
    expected = [np.nan] * 3 if term.split()[-1] == "n" else in_r[:3]  # Guessers' R falls with n.
    assert [row.complexity_difference, row.complexity_low, row.complexity_high] == pytest.approx(
        expected, nan_ok=True
    )


def test_a_covariate_is_correlated_within_cells(results):
    row, model = effect(results, "age"), smf.ols("accuracy ~ age + C(arm):C(domain):C(n)", PEOPLE).fit()
    t, df = model.tvalues["age"], model.df_resid
    assert (row.statistic, row.df, row.p) == pytest.approx((t, 43 - 8 - 1, model.pvalues["age"]))
    assert row.estimate == pytest.approx(t / np.sqrt(t**2 + df))
    fishers = np.tanh(np.arctanh(row.estimate) + np.array([-1.96, 1.96]) / np.sqrt(df - 1))
    assert [row.ci_low, row.ci_high] == pytest.approx(fishers, abs=0.005)
    upper = stats.norm.sf((np.arctanh(0.2) - abs(np.arctanh(row.estimate))) * np.sqrt(df - 1))
    assert results.hypotheses.set_index("name").p_equivalence["older"] == pytest.approx(upper, abs=0.01)


def test_each_hypothesis_has_its_effects_test_on_its_own_measure(results):
    rows = {row.name: row for row in results.hypotheses.itertuples()}
    for name, term in (("time", "arm"), ("older", "age"), ("hands", "hand")):
        assert found(rows[name]) == pytest.approx(found(effect(results, term)))
    assert found(rows["check"]) == by_hand(PEOPLE, A_MINUS_B, "domain:C(n)", "effort", weighted=False)
    assert rows["size"].estimate == pytest.approx(-2 * effect(results, "n").estimate)
    outcomes = PEOPLE.assign(yes=1.0 * (PEOPLE.suspected == "yes"), left=1.0 * (PEOPLE.hand == "left"))
    for name, column in (("doubt", "yes"), ("lefties", "left")):
        assert found(rows[name]) == by_hand(outcomes, A_MINUS_B, "domain:C(n)", column, weighted=False)
    assert rows["typo"].note == "nobody's answer to hand was “lfet”"
    time = rows["time"]
    assert (time.verdict, time.verdict_unflagged, time.people_unflagged) == ("supported", "supported", 41)
    assert (rows["absent"].verdict, rows["absent"].note) == ("undecided", "the data lack height")


def test_in_one_balanced_cell_the_tests_are_students_and_two_one_sided_ones(tmp_path):
    people = random_people({("a", "word", 20): 8, ("b", "word", 20): 8})
    study = run_study(tmp_path / "s", people, declared("time", of="arm", expect="b > a", smallest=0.25))
    (row,) = analyze(study.path).hypotheses.itertuples()
    a, b = (own for _, own in people.groupby("arm").accuracy)
    test = stats.ttest_ind(b, a)
    assert found(row) == pytest.approx((b.mean() - a.mean(), *test.confidence_interval(), test.pvalue))
    assert row.p_equivalence == pytest.approx(ttost_ind(b, a, -0.25, 0.25)[0])
    assert row.verdict == "opposite"


def test_blocks_stay_paired_and_repeated_ones_count_once(tmp_path):
    wrong = np.random.default_rng(0).integers(4, size=(7, 3)) + np.arange(7)[:, None]
    conditions = ["word/noise/20", "shape/noise/20", "word/noise/20"]
    people = [[(c, answers(20, each)) for c, each in zip(conditions, own, strict=True)] for own in wrong]
    row = effect(analyze(table_of_blocks(tmp_path, people), columns={"block": "block"}), "domain")
    test = stats.ttest_rel(1 - wrong[:, ::2].mean(axis=1) / 20, 1 - wrong[:, 1] / 20)
    assert (row.people, row.df, row.statistic, row.p) == pytest.approx((7, 6, test.statistic, test.pvalue))


def test_those_who_stop_after_one_block_do_not_bias_a_difference_within_people(tmp_path):
    finished = [
        [(f"{domain}/noise/20", answers(20, 2 + (i + j) % 2)) for j, domain in enumerate(("word", "shape"))]
        for i in range(8)
    ]
    weak = [[("word/noise/20", answers(20, 9))]] * 6
    results = analyze(table_of_blocks(tmp_path, finished + weak), columns={"block": "block"})
    assert (effect(results, "domain").people, effect(results, "domain").estimate) == (8, pytest.approx(0))
    assert results.comparisons.difference[0] == pytest.approx(0)


def test_tasks_are_compared_within_a_domain_and_domains_over_their_tasks(tmp_path):
    wrong = {
        "word/emotion/5": [5, 7, 6, 6, 6],
        "word/length/5": [1, 2, 6, 3, 3],
        "shape/band/5": [0, 1, 2, 1, 1],
    }
    people = [[(condition, answers(5, 0, 10, each))] for condition, own in wrong.items() for each in own]
    effects = analyze(table_of_blocks(tmp_path, people)).effects.query("measure == 'overfitting'")
    assert list(effects.contrast) == ["word − shape", "emotion − length"] and list(effects.people) == [15, 10]
    assert list(effects.estimate) == pytest.approx([(0.6 + 0.3) / 2 - 0.1, 0.3])


def test_a_rare_group_uses_every_cell_that_it_is_in(tmp_path):
    people = random_people({("a", domain, n): 10 for domain in ("word", "shape") for n in (5, 10, 20, 40)})
    people["hand"] = np.where(people.index % 10, "right", "left")
    assert effect(analyze(run_study(tmp_path / "s", people).path, by="hand"), "hand").people == 80


def test_with_four_people_at_a_level_there_is_an_estimate_and_no_test(tmp_path):
    people = random_people({("a", "word", 20): 12, ("b", "word", 20): 4})
    results = analyze(run_study(tmp_path / "s", people, declared("time", of="arm")).path)
    assert effect(results, "arm").estimate > 0 and np.isnan(found(effect(results, "arm"))[1:]).all()
    assert "under 5 participants" in results.hypotheses.note[0]


def test_if_everybody_is_flagged_the_check_has_nobody(tmp_path):
    people = random_people({(arm, "word", 20): 6 for arm in "ab"}).assign(rushed=True)
    results = analyze(run_study(tmp_path / "s", people, declared("time", of="arm")).path, covariates=["age"])
    assert list(results.effects.people) == [12, 12] and list(results.effects.people_unflagged) == [0, 0]
