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
PEOPLE["rushed"] = PEOPLE.index.isin([4, 30])


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    plan = (
        declared("time", of="arm", expect="b < a"),
        declared("older", of="age", expect="negative", smallest=0.2),
        declared("check", of="arm", expect="a > b", measure="effort"),
        declared("hands", of="hand"),
        declared("size", of="n", expect="10 > 40", measure="fit"),
        declared("absent", of="height", expect="positive"),
        'analysis.by="Hand"',
    )
    return analyze(run_study(tmp_path_factory.mktemp("effects") / "s", PEOPLE, *plan).path)


def effect(results, term):
    (row,) = results.effects[results.effects.term.str.lower() == term].itertuples()
    return row


def by_hand(people, signs, strata, score="accuracy", weighted=True):
    """The estimate, interval and p of the mean of one contrast in each stratum, each counting by its precision."""
    cells = people.groupby(["arm", "domain", "n"])[score].agg(["mean", "var", "size"]).reset_index()
    cells["sign"] = cells.eval(signs, engine="python")
    cells["noise"] = (1 / cells.n + 1 / 40 if weighted else 1) / cells["size"]
    precision = 1 / cells.groupby(strata).noise.transform("sum")
    weights = cells.sign * precision / (1 / cells.groupby(strata).noise.sum()).sum()
    shares = weights**2 * cells["var"] / cells["size"]
    estimate, se = weights @ cells["mean"], shares.sum() ** 0.5
    df = se**4 / (shares**2 / (cells["size"] - 1)).sum()
    return pytest.approx(
        (estimate, *stats.t.interval(0.95, df, estimate, se), 2 * stats.t.sf(abs(estimate / se), df))
    )


def found(row):
    return row.estimate, row.ci_low, row.ci_high, row.p


A_MINUS_B, WORD_MINUS_SHAPE = "(2 * (arm == 'a') - 1)", "(2 * (domain == 'word') - 1)"
A_DOUBLING = "((n == 40) - 0.5)"


@pytest.mark.parametrize(
    ("term", "levels", "signs", "strata"),
    [
        ("arm", ("a", "b"), A_MINUS_B, ["domain", "n"]),
        ("domain", ("word", "shape"), WORD_MINUS_SHAPE, ["arm", "n"]),
        ("n", ("", ""), A_DOUBLING, ["arm", "domain"]),
        ("arm x domain", ("a", "b"), f"{A_MINUS_B} * {WORD_MINUS_SHAPE}", ["n"]),
        ("arm x n", ("a", "b"), f"{A_MINUS_B} * {A_DOUBLING}", ["domain"]),
    ],
)
def test_each_effect_weights_its_cells_by_the_design(results, term, levels, signs, strata):
    row = effect(results, term)
    assert (row.level_a, row.level_b, row.people) == (*levels, 43)
    assert found(row) == by_hand(PEOPLE, signs, strata)
    unflagged = row.estimate_unflagged, row.ci_low_unflagged, row.ci_high_unflagged, row.p_unflagged
    assert row.people_unflagged == 41 and unflagged == by_hand(PEOPLE[~PEOPLE.rushed], signs, strata)
    in_r = by_hand(PEOPLE.assign(fit=abs(4 * PEOPLE.accuracy - 2)), signs, strata, "fit").expected
    assert (row.complexity_difference, row.complexity_low, row.complexity_high) == pytest.approx(in_r[:3])


def test_a_covariate_is_correlated_within_cells(results):
    row, model = effect(results, "age"), smf.ols("accuracy ~ age + C(arm):C(domain):C(n)", PEOPLE).fit()
    t, df = model.tvalues["age"], model.df_resid
    assert (row.statistic, row.df, row.p) == pytest.approx((t, 43 - 8 - 1, model.pvalues["age"]))
    assert row.estimate == pytest.approx(t / np.sqrt(t**2 + df))
    fishers = np.tanh(np.arctanh(row.estimate) + np.array([-1.96, 1.96]) / np.sqrt(df - 1))
    assert [row.ci_low, row.ci_high] == pytest.approx(fishers, abs=0.005)
    upper = stats.norm.sf((np.arctanh(0.2) - abs(np.arctanh(row.estimate))) * np.sqrt(df - 1))
    assert results.hypotheses.set_index("name").p_equivalence["older"] == pytest.approx(upper, abs=0.01)


def test_groups_are_compared_within_cells_and_once(results):
    cells = PEOPLE.groupby(["arm", "domain", "n", "hand"]).accuracy.agg(["mean", "size"]).unstack()
    n = cells.index.get_level_values("n")
    weights = 1 / (1 / cells["size"]).sum(axis=1) / (1 / n + 1 / 40)
    row = effect(results, "hand")
    assert (row.level_a, row.level_b) == ("left", "right")
    assert row.estimate == pytest.approx(
        np.average(cells["mean"].left - cells["mean"].right, weights=weights)
    )


def test_each_hypothesis_has_its_effects_test_on_its_own_measure(results):
    rows = {row.name: row for row in results.hypotheses.itertuples()}
    for name, term in (("time", "arm"), ("older", "age"), ("hands", "hand")):
        assert found(rows[name]) == pytest.approx(found(effect(results, term)))
    assert found(rows["check"]) == by_hand(PEOPLE, A_MINUS_B, ["domain", "n"], "effort", weighted=False)
    assert rows["size"].estimate == pytest.approx(-2 * effect(results, "n").complexity_difference)
    time = rows["time"]
    assert (time.verdict, time.verdict_unflagged, time.people_unflagged) == ("supported", "supported", 41)
    assert (rows["absent"].verdict, rows["absent"].note) == ("undecided", "the data lack height")


def test_in_one_cell_the_tests_are_welchs_and_two_one_sided_ones(tmp_path):
    people = random_people({("a", "word", 20): 6, ("b", "word", 20): 9})
    study = run_study(tmp_path / "s", people, declared("time", of="arm", expect="b > a", smallest=0.25))
    (row,) = analyze(study.path).hypotheses.itertuples()
    a, b = (own for _, own in people.groupby("arm").accuracy)
    test = stats.ttest_ind(b, a, equal_var=False)
    assert found(row) == pytest.approx((b.mean() - a.mean(), *test.confidence_interval(), test.pvalue))
    assert row.p_equivalence == pytest.approx(ttost_ind(b, a, -0.25, 0.25, usevar="unequal")[0])
    assert row.verdict == "opposite"


def test_blocks_stay_paired_and_repeated_ones_count_once(tmp_path):
    wrong = np.random.default_rng(0).integers(4, size=(7, 3)) + np.arange(7)[:, None]
    conditions = ["word/noise/20", "shape/noise/20", "word/noise/20"]
    people = [[(c, answers(20, each)) for c, each in zip(conditions, own, strict=True)] for own in wrong]
    row = effect(analyze(table_of_blocks(tmp_path, people), columns={"block": "block"}), "domain")
    test = stats.ttest_rel(1 - wrong[:, ::2].mean(axis=1) / 20, 1 - wrong[:, 1] / 20)
    assert (row.people, row.df, row.statistic, row.p) == pytest.approx((7, 6, test.statistic, test.pvalue))


def test_a_domains_rule_tasks_are_averaged_before_overfitting_is_compared(tmp_path):
    wrong = {"word/emotion/5": [5, 7, 6], "word/length/5": [1, 2, 6], "shape/band/5": [0, 1, 2]}
    people = [[(condition, answers(5, 0, 10, each))] for condition, own in wrong.items() for each in own]
    effects = analyze(table_of_blocks(tmp_path, people)).effects
    (row,) = effects[effects.measure == "overfitting"].itertuples()
    assert (row.term, row.people, row.estimate) == ("domain", 9, pytest.approx((0.6 + 0.3) / 2 - 0.1))
