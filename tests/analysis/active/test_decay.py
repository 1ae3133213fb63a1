import numpy as np
import pytest
from scipy import stats

from analysis.active import curve_shape
from analysis.active.decay import LogMeans, fall_interval, fall_weights, fit, jackknife_se, resampled_means
from analysis.active.theory import active_upper_bound, passive_lower_bound, theory_decay
from analysis.statistics.intervals import percentiles
from benchmarks.egg_learners import planted

N = np.arange(0, 46, 3.0)


def test_the_theorys_decay_constants_are_the_reference_values():
    constants = [theory_decay(noise) for noise in (0, 0.05, 0.1, 0.2, 0.4)]
    assert constants == pytest.approx([0.3466, 0.1657, 0.1116, 0.0527, 0.0051], abs=5e-5)


def test_the_bounds_match_values_worked_by_hand():
    assert passive_lower_bound(9, 0) == pytest.approx(1 / 40)
    assert passive_lower_bound(3, 0.25) == pytest.approx(3**0.5 / 16)
    assert active_upper_bound(4, 0) == pytest.approx(0.5)
    assert active_upper_bound(2, 0.1) == pytest.approx(1.6)


def test_the_fits_are_ordinary_least_squares_on_the_guesses_alone():
    means = 0.3 * np.exp(-0.05 * N) * np.random.default_rng(0).lognormal(0, 0.2, len(N))
    semilog, loglog = (stats.linregress(x, np.log(means[1:])) for x in (N[1:], np.log(N[1:])))
    expected = (-semilog.slope, loglog.slope, 15)
    assert fit(N, means) == pytest.approx(expected)


def test_the_fit_ends_where_the_mean_first_reaches_the_floor_even_if_it_rises_again():
    means = np.array([0.9, 0.16, 0.04, 0.01, 2 / 320, 0.05, 0.0])
    found = fit(N[:7], means)
    assert (found.decay, found.guesses) == pytest.approx((np.log(4) / 3, 3))


def test_one_guess_before_the_floor_is_fitted_from_the_starting_egg_and_none_is_not_fitted():
    found = fit(N[:3], np.array([[0.24, 0.03, 0.001], [0.24, 0.001, 0.03]]))
    assert found.decay[0] == pytest.approx(np.log(2))
    assert np.isnan([found.decay[1], *found.loglog_slope]).all()


def test_resampling_matches_scipys_bootstrap_and_ignores_the_order_of_people():
    errors = 0.3 * np.exp(-0.05 * N) * np.random.default_rng(1).exponential(size=(20, len(N)))
    ours = percentiles(fit(N, resampled_means(errors)).decay, 20)
    theirs = stats.bootstrap(
        (np.arange(20),),
        lambda people: -np.polyfit(N[1:], np.log(errors[people, 1:].mean(axis=0)), 1)[0],
        n_resamples=2000,
        confidence_level=0.9682,
        method="percentile",
        random_state=np.random.default_rng(0),
    )
    assert ours == pytest.approx(tuple(theirs.confidence_interval), abs=0.0007)
    assert percentiles(fit(N, resampled_means(errors[::-1])).decay, 20) == pytest.approx(ours)


def test_the_jackknife_gives_the_standard_error_of_a_mean():
    errors = np.random.default_rng(2).exponential(size=(9, 1))
    assert jackknife_se(np.exp(LogMeans.of(errors).without_each)) == pytest.approx(stats.sem(errors))


@pytest.mark.parametrize("people", [5, 12])
def test_the_interval_holds_the_constant_where_one_in_ten_never_learns(people):
    errors, rng = planted(1, 0.3 * np.exp(-0.1 * N))[:4000, :1], np.random.default_rng(0)
    errors[::10] = errors[::10, :, :1]
    truth, weights = fit(N, errors.mean(axis=0)).decay, fall_weights(N)[0]
    low, high = np.hstack([fall_interval(rng.choice(errors, people), weights) for _ in range(400)])
    assert ((low <= truth) & (truth <= high)).mean() >= 0.93
    assert np.median(high - low) < 0.25


def test_with_many_people_the_interval_is_narrow():
    errors = planted(1, 0.3 * np.exp(-0.04 * N))[:2000, :1]
    (low,), (high,) = fall_interval(errors, fall_weights(N)[0])
    assert 0.037 < low < 0.04 < high < 0.043


def test_the_two_shapes_are_told_apart_by_what_each_adds_to_the_other():
    a, b = ((x - x.mean()) / np.linalg.norm(x - x.mean()) for x in (N[1:], np.log(N[1:] + 1)))
    assert curve_shape.exponential_beyond_power(N[1:]) == pytest.approx(-(a - (a @ b) * b))
    assert curve_shape.power_beyond_exponential(N[1:]) == pytest.approx(-(b - (a @ b) * a))


def test_the_level_of_an_error_that_levels_off_is_found():
    fitted = curve_shape.fit_levelling(N[1:], np.log(0.03 + 0.25 * np.exp(-0.15 * N[1:])))
    assert (fitted.level, fitted.decay) == pytest.approx((0.03, 0.15), rel=0.12)
