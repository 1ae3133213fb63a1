"""The models' complexities, against values that are known without them."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression

import rademacher
from analysis.zhu2009.models.catalogue import MODELS, Model
from analysis.zhu2009.models.monte_carlo import Cell, learner_scores
from experiment.learners.registry import LEARNERS
from stimuli.domain import Domain, Item
from tests.lab import make_study


def line(weights):
    items = tuple(Item(str(i), (i / len(weights),), weight=weight) for i, weight in enumerate(weights))
    return Domain("line", "word", "line", items, {}, ("x",))


LINE = line([1] * 321)


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    return make_study(tmp_path_factory.mktemp("words"), {"word/noise/4": 1, "word/length/10": 1}).path


@pytest.mark.parametrize(
    ("name", "replacing", "known", "rounding"),
    [
        ("constant", True, {5: 0.75, 10: 0.492188, 20: 0.352394, 40: 0.250741}, 0),
        ("guesser", True, {5: 0.75, 40: 0.250741}, 0),
        ("nearest", True, {5: 1.988, 10: 1.972, 20: 1.942, 40: 1.885}, 0.002),
        ("threshold", False, {5: 1.4, 10: 1.05625, 20: 0.784085}, 0),
    ],
)
def test_the_floor_the_ceiling_and_the_best_threshold_come_out(name, replacing, known, rounding):
    found = Model(name, LEARNERS[name]).measure([Cell(LINE, n, replacing) for n in known], 10_000, 0, None)
    for estimate, value in zip(found, known.values(), strict=True):
        assert estimate.se < 0.006
        assert estimate.mean == pytest.approx(value, abs=3 * estimate.se + rounding)


def test_the_standard_error_is_the_exact_sd_over_the_root_of_the_replicates():
    (found,) = MODELS["constant"].measure([Cell(LINE, 5)], 4_321, 0, None)
    assert found.se == pytest.approx(math.sqrt((4 / 5 - 0.75**2) / 4_321), rel=0.04)


def test_a_seed_gives_the_same_fits_on_any_number_of_cores():
    def run(seed, jobs):
        return np.concatenate(
            list(learner_scores([(LEARNERS["exemplar"], Cell(LINE, 5))], 7_000, seed, jobs))
        )

    assert len(run(1, 1)) == 7_000
    assert (run(1, 1) == run(1, 3)).all()
    assert (run(1, 1) != run(2, 1)).any()


def test_samples_follow_the_weights_with_and_without_replacement():
    domain, rng = line([6, 3, 1]), np.random.default_rng(0)
    items, _ = Cell(domain, 2).draw(20_000, rng)
    assert np.bincount(items.ravel()) / 40_000 == pytest.approx([0.6, 0.3, 0.1], abs=0.01)
    items, _ = Cell(domain, 2, with_replacement=False).draw(20_000, rng)
    assert (items[:, 0] != items[:, 1]).all()
    assert (items < 2).all(axis=1).mean() == pytest.approx(0.6 * 3 / 4 + 0.3 * 6 / 7, abs=0.01)


def test_a_rule_is_tested_on_further_draws_that_follow_the_weights():
    # One studied item gives its label to all: wrong on 0.9 of the draws once in ten, and otherwise on 0.1.
    domain = replace(line([9, 1]), rules={"rule": (1, -1)})
    (found,) = MODELS["constant"].measure([Cell(domain, 1, task="rule")], 4_000, 0, None)
    assert found.mean == pytest.approx(2 * 0.9 * 0.1, abs=3 * found.se)


def test_a_scikit_learn_model_is_measured_on_the_designs_sizes(words):
    table = rademacher.model_complexity(DummyClassifier(), words, replicates=300)
    assert table[["model", "domain", "n", "kind"]].to_numpy().tolist() == [
        ["DummyClassifier", "word", n, "lower estimate"] for n in (4, 10)
    ]
    assert ((table["complexity"] - table["chance_floor"]).abs() < 3 * table["se"]).all()


def test_regressors_and_classifiers_that_refuse_one_label_can_be_measured(words):
    assert rademacher.model_complexity(LogisticRegression(), words, n=[1], replicates=5)["complexity"][0] == 2
    # Nine coefficients pass through any four different words.
    assert rademacher.model_complexity(LinearRegression(), words, n=[4], replicates=40)["complexity"][0] > 1.9


def test_a_random_model_follows_the_seed_and_leaves_the_callers_generator_alone(words):
    np.random.seed(5)
    tables = [
        rademacher.model_complexity(DummyClassifier(strategy="uniform"), words, replicates=60) for _ in "12"
    ]
    assert tables[0].equals(tables[1])
    assert np.random.random() == np.random.RandomState(5).random()


class Wordy:
    def fit(self, features, labels):
        pass

    def predict(self, features):
        return ["A"] * len(features)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("treshold", {}, "Did you mean 'threshold'"),
        (DummyClassifier, {}, "with its parentheses"),
        (Wordy(), {"jobs": 1}, "one number for each item"),
        ("nearest", {"n": [0]}, "n cannot be 0"),
        ("nearest", {"inputs": "items"}, "a model of your own"),
        ("nearest", {"features": {"wrod": "f.csv"}}, "Did you mean 'word'"),
        ("nearest", {"rescale": True}, "no table of features"),
        ("nearest", {"domains": ["shape"]}, "no domain 'shape'"),
        ("nearest", {"replicates": 1}, "at least 2"),
    ],
)
def test_a_mistake_is_named(words, model, options, message):
    with pytest.raises(rademacher.UserError, match=message):
        rademacher.model_complexity(model, words, **options)
