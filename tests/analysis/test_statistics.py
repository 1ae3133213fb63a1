import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from analysis.statistics.intervals import exact_interval, t_interval
from analysis.statistics.significance import binomial_tail, contrast, holm, p_below_zero, welch

A = np.array([2, 2, 1.2, 2, 0.4, 1.2, 2, 2, 1.2, 2])
B = np.array([0.4, 1.2, 0.4, 2, 0.4, 1.2, 0.4])


def test_the_t_interval_matches_statsmodels():
    assert t_interval(A) == pytest.approx(DescrStatsW(A).tconfint_mean())


def test_the_one_sided_t_test_matches_scipy_and_is_not_fooled_by_rounding():
    assert p_below_zero(B - 1) == pytest.approx(stats.ttest_1samp(B, 1, alternative="less").pvalue)
    assert p_below_zero([-1e-18] * 9) == pytest.approx(0.5)


def test_one_person_gives_no_interval_and_no_spread_gives_no_test():
    assert np.isnan(t_interval([1])).all()
    assert np.isnan(welch([1.2] * 7, [2] * 3).p)


@pytest.mark.parametrize("wrong", [0, 1, 37, 100])
def test_the_exact_interval_and_test_match_independent_ones(wrong):
    theirs = proportion_confint(wrong, 100, method="beta")
    assert np.array(exact_interval(wrong, 100)) == pytest.approx(theirs)
    p = stats.binomtest(wrong, 100, 0.3, alternative="greater").pvalue
    assert binomial_tail(wrong, 100, 0.3) == pytest.approx(p, rel=1e-9, abs=0)


def test_welch_and_hedges_match_statsmodels():
    ours, theirs = welch(A, B), CompareMeans(DescrStatsW(A), DescrStatsW(B))
    assert (ours.t, ours.p, ours.df) == pytest.approx(theirs.ttest_ind(usevar="unequal"))
    assert (ours.ci_low, ours.ci_high) == pytest.approx(theirs.tconfint_diff(usevar="unequal"))
    g, _ = effectsize_smd(A.mean(), A.std(ddof=1), len(A), B.mean(), B.std(ddof=1), len(B))
    assert ours.hedges_g == pytest.approx(g)


def test_holm_matches_statsmodels_and_passes_over_missing_tests():
    p = [0.04, 0.001, 0.03, 0.6, 0.7]
    adjusted = holm([np.nan, *p])
    assert np.isnan(adjusted[0])
    assert adjusted[1:] == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize(("margin", "is_shown"), [(0.2, True), (0.25, False)])
def test_a_margin_is_exceeded_if_the_one_sided_test_beyond_it_succeeds(margin, is_shown):
    assert (stats.ttest_ind(A - margin, B, equal_var=False, alternative="greater").pvalue < 0.05) == is_shown
    assert contrast((1, -1), (A, B)).exceeds(margin, 0.05) == is_shown
