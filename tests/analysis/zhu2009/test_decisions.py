"""The interval, the verdicts' rules and the comparison with the paper, against known values and simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.analyze import analyze
from analysis.planning.request import Request
from analysis.statistics.significance import contrast
from analysis.zhu2009.claims.observations import OBSERVATIONS
from analysis.zhu2009.goals.by_simulation import goals_by_simulation
from analysis.zhu2009.goals.populations import PAPERS_COMPLEXITY, Population, noise_people, papers_people
from analysis.zhu2009.theory import accuracy_interval, expected_ceiling, fit_interval
from tests.analysis.made import PLAIN, answers, plain_rows, save, write_log


def table(path, errors):
    """A table in which each condition's people make so many errors."""
    people = [(condition, wrong) for condition, each in errors.items() for wrong in each]
    rows = [
        row
        for i, (c, wrong) in enumerate(people)
        for row in plain_rows(i, c, answers(int(c.split("/")[2]), wrong))
    ]
    return save(path / "study.csv", [PLAIN, *rows])


def shares(people):
    population = Population(people, 0.05, 1000)
    studies = population.draw(population.design(10))
    return [observation.chance_of_support(studies) for observation in OBSERVATIONS]


def test_the_interval_at_the_ceiling_and_the_difference_from_the_paper(tmp_path):
    results = analyze(table(tmp_path, {"shape/noise/5": [0] * 10, "word/noise/5": [0] * 9 + [1]}))
    cells = results.complexity
    assert list(cells.ci_low) == pytest.approx([1.663636, 1.561492], abs=1e-6)
    assert list(cells.ci_high) == [2, 2] and cells.t_high[1] == pytest.approx(2.100973, abs=1e-6)
    word = results.replication.iloc[1]
    assert (word.difference, word.ci_low, word.ci_high) == pytest.approx(
        (0.16, 1.561492 - 1.76, 0.24), abs=1e-6
    )
    assert word.both_low < word.ci_low and word.ci_high < word.both_high


@pytest.mark.parametrize(("n", "accuracy", "m"), [(5, 0.98, 10), (2, 0.9, 8), (3, 0.5, 8), (40, 0.5, 5)])
def test_the_interval_covers(n, accuracy, m):
    values = np.abs(4 * np.arange(n + 1) - 2 * n) / n
    fits = values[np.random.default_rng(n).binomial(n, accuracy, (5000, m))]
    low, high = fit_interval(fits.mean(axis=1), fits.std(axis=1, ddof=1), m, n)
    truth = values @ stats.binom.pmf(np.arange(n + 1), n, accuracy)
    assert ((low <= truth) & (truth <= high)).mean() >= 0.93


@pytest.mark.parametrize(("n", "perfect", "m"), [(40, 0.4, 5), (80, 0.2, 10), (160, 0.4, 5)])
def test_the_interval_covers_where_people_either_guess_or_are_perfect(n, perfect, m):
    values = np.abs(4 * np.arange(n + 1) - 2 * n) / n
    chances = (1 - perfect) * stats.binom.pmf(np.arange(n + 1), n, 0.5)
    chances[n] += perfect
    fits = np.random.default_rng(n).choice(values, (100_000, m), p=chances)
    low, high = fit_interval(fits.mean(axis=1), fits.std(axis=1, ddof=1), m, n)
    assert ((low <= values @ chances) & (values @ chances <= high)).mean() >= 0.93


def test_a_contrast_of_two_is_welchs_test_and_the_ceiling_is_as_simulated():
    a, b = np.random.default_rng(0).normal(size=(2, 3, 8)) * [[[1]], [[3]]]
    ours, theirs = contrast([1, -1], [a, b]), stats.ttest_ind(a, b, axis=1, equal_var=False)
    assert np.allclose([ours.t, ours.df, ours.p], [theirs.statistic, theirs.df, theirs.pvalue])
    assert [expected_ceiling(n, 321) for n in (5, 40)] == pytest.approx([1.988, 1.885], abs=0.002)


def test_a_true_replication_is_told_so_and_perfect_memory_is_not():
    people = papers_people()
    *others, grows, limited = np.take(shares(people), [0, 1, 3, 4, 2])
    assert grows == pytest.approx(0.8, abs=0.04)  # It would be 0.91 without the least gap.
    # Observation 3 takes 6 mistakes in 100 answers, where the paper's people make 7.6.
    assert min(others) > 0.85 and limited == pytest.approx(stats.binom.sf(5, 100, 0.076), abs=0.04)
    assert max(shares(pd.concat([noise_people(*cell, 2.0) for cell in PAPERS_COMPLEXITY]))) < 0.05
    (goal,) = (each for each in goals_by_simulation(people, Request()) if each.name == "Observation 2")
    assert goal.reached(goal.fewest_people() - 1) < 0.8 <= goal.reached(goal.fewest_people())


@pytest.mark.parametrize(
    ("mistakes", "verdict"), [(1, "not supported"), (4, "not supported"), (5, "supported")]
)
def test_limited_memory_takes_more_mistakes_than_slips_explain(tmp_path, mistakes, verdict):
    for person in range(12):
        write_log(tmp_path, f"P{person}", "word/noise/5", answers(5, person < mistakes))
    found = analyze(tmp_path).observations.iloc[2]
    assert found.verdict == verdict and f"{mistakes} of the 60 answers" in found.evidence
    assert (stats.binom.sf(mistakes - 1, 60, 0.02) < 0.025) == (verdict == "supported")


def test_the_interval_for_accuracy_excludes_chance_about_as_often_as_its_test():
    right = np.random.default_rng(0).binomial(40, 0.6, (2000, 10))
    low, _ = accuracy_interval(right.mean(axis=1) / 40, right.std(axis=1, ddof=1) / 40, 10, 40)
    rejected = stats.binom.sf(right.sum(axis=1) - 1, 400, 0.5) < 0.025
    assert (low > 0.5).mean() == pytest.approx(rejected.mean(), abs=0.02)


def test_not_supported_says_what_the_data_rule_out(tmp_path):
    errors = [0, 1, 2, 3, 4]
    found = analyze(table(tmp_path, {"word/noise/20": errors, "shape/noise/20": errors})).observations.iloc[1]
    margin = stats.t.ppf(0.975, 8) * np.sqrt(2 * np.var(np.array(errors) / 5, ddof=1) / 5)
    assert found.verdict == "not supported"
    assert f"rule out any advantage for words of more than {margin:.2f}" in found.evidence


def test_a_study_of_other_materials_leads_with_its_own_comparison(tmp_path):
    results = analyze(table(tmp_path, {"faces/noise/20": [0, 1, 2, 1, 0], "cars/noise/20": [7, 8, 6, 9, 7]}))
    findings = results._report.findings
    assert findings[0].claim == "Whether accuracy on the studied items varies with the domain"
    assert [each.verdict for each in findings if each.verdict] == ["effect found"]
    assert not results.observations.judged.any() and results.replication.empty


@pytest.mark.parametrize(
    ("sizes", "warning"), [((10,), "had no effect"), ((5, 10), "gave no R for word at n = 10")]
)
def test_a_supplied_complexity_that_is_not_used_gets_a_warning(tmp_path, sizes, warning):
    write_log(tmp_path, "N", "word/noise/10")
    for n in sizes:
        write_log(tmp_path, f"R{n}", f"word/length/{n}", answers(n, 0, 5))
    assert warning in " ".join(analyze(tmp_path, complexity="paper").problems.reason)
