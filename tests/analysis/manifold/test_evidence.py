import numpy as np
import pytest
from scipy.stats import norm

from analysis.manifold.kernels import Hyperparameters, evidence, kernels, twin_classes
from analysis.manifold.mixtures import maximize
from analysis.manifold.selection import choose, select
from experiment.learners.manifold import MODELS
from stimuli.crosshairs.decks import moons

SMOOTH = Hyperparameters(0.3, 5.0, variance=4.0, intercept=0.5)


def labelled(labels, setting=SMOOTH):
    deck = moons(labels)
    known = np.flatnonzero(deck.labels)
    return kernels(deck, setting)[:, known[:, None], known], deck.labels[known]


def test_the_graph_kernel_is_the_published_formula():
    deck = moons(4)
    graph, base = kernels(deck, SMOOTH._replace(variance=1))[:2]
    weighted = 5 * (np.diag(deck.graph.sum(axis=1)) - deck.graph)
    expected = base - base @ np.linalg.inv(np.eye(82) + weighted @ base) @ weighted @ base
    assert graph == pytest.approx(expected, abs=1e-10)


def test_every_kernel_that_we_use_is_a_covariance():
    assert np.linalg.eigvalsh(kernels(moons(4), select().chosen)).min() > -1e-8


def test_the_evidence_for_two_labels_is_the_closed_form():
    k, y = labelled(2)
    rho = y[0] * y[1] * k[:, 0, 1] / np.sqrt((1 + k[:, 0, 0]) * (1 + k[:, 1, 1]))
    assert evidence(k, y) == pytest.approx(1 / 4 + np.arcsin(rho) / (2 * np.pi), abs=1e-14)


@pytest.mark.parametrize("setting", [SMOOTH, Hyperparameters(0.05, 1e6), Hyperparameters(0.4, 1, 10, 0)])
def test_the_evidence_for_four_labels_is_the_mean_likelihood_of_draws_from_the_prior(setting):
    stack, y = labelled(4, setting)
    for k, ours in zip(stack, evidence(stack, y), strict=True):
        f = np.random.default_rng(0).multivariate_normal(np.zeros(4), k, 200_000)
        likelihood = norm.cdf(y * f).prod(axis=1)
        assert ours == pytest.approx(likelihood.mean(), abs=4 * likelihood.std() / np.sqrt(len(f)))


def test_the_evidence_for_four_labels_is_exact_where_it_is_known():
    assert evidence(np.ones((4, 4)), np.ones(4)) == pytest.approx(1 / 5, abs=1e-10)
    pairs = np.kron(np.eye(2), np.full((2, 2), 19.0))
    expected = (1 / 4 + np.arcsin(0.95) / (2 * np.pi)) * (1 / 4 - np.arcsin(0.95) / (2 * np.pi))
    assert evidence(pairs, np.array([1, 1, 1, -1])) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("model", range(7))
def test_a_twin_gives_the_sign_of_the_posterior_mean_by_importance_sampling(model):
    # Labels that break the moons' symmetry, so that every weight matters.
    labels = np.zeros(82, dtype=int)
    labels[[3, 20, 50, 75]] = 1, -1, 1, 1
    k, known = kernels(moons(4), SMOOTH)[model], labels != 0
    f = np.random.default_rng(1).multivariate_normal(np.zeros(82), k, 30_000, method="eigh")
    mean = np.average(f, axis=0, weights=norm.cdf(labels[known] * f[:, known]).prod(axis=1))
    clear = np.abs(mean) > 0.06
    assert clear.sum() > 60
    assert (twin_classes(k, labels)[clear] == np.sign(mean[clear])).all()


def pair(k11, k12, k22):
    return [[k11, k12], [k12, k22]]


def test_tied_kernels_give_the_whole_face_of_their_mixtures():
    optima = maximize(np.array([pair(1, 0, 1), pair(1, 0.5, 1), pair(3, 0, 2)]), np.array([1, -1]))
    assert (optima.evidence, optima.whole_face) == (pytest.approx(0.25), True)
    assert sorted(optima.weights.tolist()) == [pytest.approx([n / 6, 0, 1 - n / 6]) for n in range(7)]


def test_a_mixture_that_beats_every_kernel_is_found_between_the_lattices_points():
    stack, y = np.array([pair(9, 1, 0.2), pair(0.3, 1.3, 7)]), np.array([1, -1])
    shares = np.linspace(0, 1, 10_001)
    dense = evidence(np.tensordot(np.column_stack([shares, 1 - shares]), stack, 1), y)
    optima = maximize(stack, y)
    assert dense.max() > evidence(stack, y).max()
    assert optima.evidence == pytest.approx(dense.max(), abs=1e-8)
    assert optima.weights[:, 0] == pytest.approx(shares[dense.argmax()], abs=0.005)


def test_no_random_mixture_beats_the_optimum_for_four_labels():
    stack, y = labelled(4)
    mixtures = np.tensordot(np.random.default_rng(0).dirichlet(np.full(7, 0.2), 2000), stack, 1)
    assert evidence(mixtures, y).max() <= maximize(stack, y).evidence + 1e-9


def test_the_hyperparameters_are_chosen_without_the_evidence():
    grid = select().tables["hyperparameters"]
    assert choose(grid[[*Hyperparameters._fields, "agreement"]]) == select().chosen == (0.05, 1e6, 1, 1)
    assert set(grid["published_ordering"]) == {True, False}


def test_on_the_moons_every_twin_gives_all_of_its_models_classes():
    twins = select().tables["twins"].set_index("cards")
    assert (twins.loc[["moons/2", "moons/4"], list(MODELS)] == 1).all(axis=None)
    assert twins.at["grid/4", "graph"] == pytest.approx(60 / 78)
