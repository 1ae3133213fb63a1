"""Scores of a few people, worked out by hand or by scipy."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.active import scores as active
from analysis.manifold import scores as manifold
from analysis.registry import read
from analysis.zhu2009 import theory
from analysis.zhu2009.bounds import bounds, overfitting
from analysis.zhu2009.complexity import complexity
from analysis.zhu2009.importing.supplied import supplied_complexity
from analysis.zhu2009.scores import score
from tests.analysis.active.test_part import N, write
from tests.analysis.made import answers, save, write_log
from tests.lab import make_study, rows, sit

SERIES = {"source": "human", "medium": "screen", "protocol": "p", "stimulus_set": "s"}


def limit(values, imagined, weight, side):
    """An end of the 95% interval, with an imaginary person among the real ones."""
    x, w = np.append(values, imagined), np.append(np.ones(len(values)), weight)
    mean = np.average(x, weights=w)
    return mean + side * stats.norm.ppf(0.975) * np.sqrt(w @ (x - mean) ** 2 / (w.sum() * (w.sum() - 1)))


@pytest.mark.parametrize(
    ("n", "lowest", "weight"), [(4, 0, 1), (5, 0.75, 0.5), (20, 0.352394, 0.5), (21, 0.352394, 0.75)]
)
@pytest.mark.parametrize(
    "fits", [[0.4, 0.4, 1.2, 0.4, 1.2, 0.4], [2.0, 2.0, 1.2], [0.0, 0.0, 0.4], [0.0, 0.4] * 10]
)
def test_the_intervals_add_their_imaginary_people_and_end_where_the_scale_does(fits, n, lowest, weight):
    mean, sd, m, shares = np.mean(fits), np.std(fits, ddof=1), len(fits), np.divide(fits, 2)
    expected = np.clip([limit(fits, lowest, 1, -1), limit(fits, 2, weight, 1)], 0, 2)
    assert np.ravel(theory.fit_interval(mean, sd, m, n)) == pytest.approx(expected, abs=1e-4)
    low = min(limit(shares, 0.5 if lowest else 0, each, -1) for each in (0, 1))
    expected = np.clip([low, limit(shares, 1, weight, 1)], 0, 1)
    assert np.ravel(theory.accuracy_interval(mean / 2, sd / 2, m, n)) == pytest.approx(expected, abs=1e-4)


def test_the_expected_ceiling_is_the_mean_over_every_sample():
    samples = product(product(range(2), (1, -1)), repeat=3)
    nets = [sum(abs(sum(sign for each, sign in one if each == item)) for item in range(2)) for one in samples]
    assert theory.expected_ceiling(3, 2) == pytest.approx(2 / 3 * np.mean(nets))


def test_a_cell_whose_people_have_unlike_numbers_of_blocks_is_a_mean_of_people():
    people = pd.DataFrame(
        {
            "blocks": [2, 1, 1, 1],
            "fit": [1.5, 2.0, 2.0, 0.0],
            "accuracy": [0.875, 1, 1, 0.5],
            "train_wrong": [1, 0, 0, 2],
            "ceiling": [2.0, 2.0, 2.0, 1.0],
            "both_labels": [False, False, False, True],
        }
    ).assign(domain="word", task="noise", n=4, **SERIES)
    cell = complexity(people, 0.05).iloc[0]
    assert (cell.complexity, cell.accuracy, cell.ceiling) == pytest.approx((5.5 / 4, 3.375 / 4, 1.75))
    assert (cell.corrected, cell.complexity_one_label) == pytest.approx((0.625 / 1.25, 5.5 / 3))
    assert np.isnan(complexity(people.assign(ceiling=[2, 2, 2, np.nan]), 0.05).ceiling[0])
    assert complexity(people.assign(n=2), 0.05).corrected[0] == pytest.approx(0.375)
    assert complexity(people[:1], 0.05).m[0] == 1


def test_overfitting_is_a_one_sample_t_test():
    gaps = np.array([0.1, 0.3, 0.15, -0.05])
    table = pd.DataFrame({"session": list("abcd"), "overfitting": gaps})
    table = table.assign(domain="word", n=5, bound=1.5, train_error=0.0, complexity=1.0, **SERIES)
    cell, test = overfitting(table).iloc[0], stats.ttest_1samp(gaps, 0)
    assert (cell.t, cell.df, cell.p, cell.ci_low, cell.ci_high, cell.cohens_d) == pytest.approx(
        (test.statistic, 3, test.pvalue, *test.confidence_interval(), gaps.mean() / gaps.std(ddof=1))
    )


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    studied = [("x", "train", label, "A") for label in "AAB"] + [("y", "train", "B", "B")]
    folder = tmp_path_factory.mktemp("rule")
    write_log(folder, "P1", "word/length/4", studied + answers(0, 0, 10, 3))
    return score(read([folder]))[0].assign(**SERIES)


def test_a_rule_blocks_errors_and_its_ceiling_over_the_studied_items(block):
    assert block[["train_error", "test_error", "ceiling", "both_labels"]].to_numpy().tolist() == [
        [0.25, 0.3, 1, True]
    ]


@pytest.mark.parametrize(
    ("supplied", "chosen", "note"),
    [
        ([["word", 5, 0.1, "", ""]], 0.7, ""),
        ([["word", 4, 0.1, "simulated", "s"]], 0.7, ""),
        ([["word", 4, 0.1, "human", "other"], ["word", 4, 0.2, "human", "s"]], 0.2, "another medium"),
        ([["word", 4, 0.1, "human", "other"]], 0.1, "supplied R for word was measured on other stimuli"),
    ],
)
def test_a_bound_takes_the_r_of_its_own_domain_n_and_stimuli(block, tmp_path, supplied, chosen, note):
    own = pd.DataFrame({"domain": ["shape", "word", "word"], "n": [4, 5, 4], "complexity": [0.5, 0.6, 0.7]})
    path = save(tmp_path / "r.csv", [["domain", "n", "complexity", "source", "stimulus_set"], *supplied])
    row = bounds(block, own.assign(m=10, **SERIES), supplied_complexity(path), 0.05).iloc[0]
    assert row.complexity == chosen and note in row.note and bool(row.note) == bool(note)


def test_each_block_has_its_own_domains_stimulus_set(tmp_path):
    study = make_study(tmp_path / "s", {"word/noise/2 + shape/noise/2": 1}, "sums=0", "practice=false")
    blocks, _ = score(read([sit(study, "P1").log]))
    assert dict(zip(blocks.domain, blocks.stimulus_set, strict=True)) == {
        name: domain.stimulus_set for name, domain in study.domains().items()
    }


def test_signs_and_small_letters_in_a_log_are_read_as_categories(tmp_path):
    write_log(tmp_path, "P1", "word/noise/2", [("x", "train", "1", "a"), ("y", "train", "b", "A")])
    assert list(score(read([tmp_path]))[0].accuracy) == [0.5]


def test_an_active_blocks_error_and_the_unmoved_share_are_means_and_no_error_is_under_a_quarter_step(
    tmp_path,
):
    write(tmp_path, "P1", "random", {0.0: np.where(N == 3, 0.3, 0.0)})
    batch = read([tmp_path])
    guesses = active.score(batch)
    assert active.by_block(guesses).mean_error[0] == pytest.approx(0.02, abs=0.002)
    unmoved = guesses.assign(guess=np.where(N < 12, 0.5, 0.1))
    assert active.by_person(batch, unmoved).unmoved_share.item() == pytest.approx(0.2)
    assert active.log_error(0.0) == pytest.approx(np.log(1 / 320 / 4))


@pytest.mark.parametrize(
    ("column", "value", "is_scored"),
    [("n", 1, True), ("n", 0, False), ("block", 0, False), ("noise", 0.5, False), ("threshold", 1.5, False)],
)
def test_a_guess_outside_its_range_leaves_its_session_out(tmp_path, column, value, is_scored):
    write(tmp_path, "P1", "random", {0.0: 0.01 + 0 * N})
    batch = read([tmp_path])
    where = batch.events["n"] == 3 if column == "n" else batch.events["phase"] == "guess"
    batch.events.loc[where, column] = value
    assert len(active.score(batch)) == len(N) * is_scored


def test_a_sort_by_the_graph_is_credited_to_it_alone_and_lasts_until_its_finish(tmp_path):
    study = make_study(
        tmp_path / "s", {"highlighted/4": 1}, "lapse_rate=0", "practice=false", preset="manifold"
    )
    log = sit(study, "P1", learner="graph").log
    (person,) = manifold.score(read([log])).itertuples()
    assert (person.model, person.accuracy, person.tied) == ("graph", 1, False)
    assert person.seconds == float(rows(log, "sort")[-1]["rt"])
