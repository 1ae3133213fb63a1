"""People who do several blocks: m, paired tests, stops, reliability, shrinkage and correlations."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

from analysis.analyze import analyze
from analysis.statistics.significance import contrast
from analysis.zhu2009.goals.by_blocks import power_of_correlation
from analysis.zhu2009.individuals import formulas
from analysis.zhu2009.individuals.formulas import Estimate
from analysis.zhu2009.theory import expected_ceiling, p_guessing
from tests.analysis.made import PLAIN, answers, plain_rows, save
from tests.lab import make_study, rademacher, sit, stop

RNG = np.random.default_rng(0)
WRONG = RNG.binomial(10, RNG.uniform(0.02, 0.45, (12, 1)), (12, 4))
FITS = np.abs(2 - 0.4 * WRONG)


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def analyzed(folder, conditions, wrong=WRONG, **options):
    rows = [
        [*row, block]
        for person, errors in enumerate(wrong)
        for block, (condition, each) in enumerate(zip(conditions, errors, strict=False), 1)
        for row in plain_rows(f"P{person}", condition, given(condition, each))
    ]
    return analyze(
        save(folder / "answers.csv", [[*PLAIN, "block"], *rows]), columns={"block": "block"}, **options
    )


def given(condition, wrong):
    n = int(condition.split("/")[2])
    return answers(n, wrong) if "noise" in condition else answers(n, 0, 10, wrong)


def first_block(results):
    return results.sensitivity.query("sample == 'first block' and table == 'complexity'").iloc[0]


def test_m_counts_people_and_reliability_is_that_of_a_two_way_anova(tmp_path):
    results = analyzed(tmp_path, ["word/noise/10"] * 4)
    cell, means = results.complexity.iloc[0], FITS.mean(axis=1)
    assert (cell.m, cell.complexity, cell.sd) == (
        12,
        pytest.approx(FITS.mean()),
        pytest.approx(means.std(ddof=1)),
    )
    assert cell.p_guessing == pytest.approx(p_guessing(FITS.ravel(), 10), rel=1e-9, abs=0)
    assert cell.p_accuracy == pytest.approx(stats.binom.cdf(WRONG.sum(), 480, 0.5), rel=1e-9, abs=0)
    assert list(results.people.fit) == pytest.approx(means)
    assert first_block(results)["mean"] == pytest.approx(FITS[:, 0].mean())

    squares = anova_lm(
        smf.ols("fit ~ C(participant) + C(block)", results.sessions.astype({"block": int})).fit()
    ).mean_sq
    alpha = results.reliability.set_index("measure").loc["fit"]
    assert (alpha.people, alpha.blocks) == (12, 4)
    assert alpha.reliability == pytest.approx(1 - squares["Residual"] / squares["C(participant)"])
    low, high = 1 - (1 - alpha.reliability) * stats.f.ppf([0.975, 0.025], 11, 33)
    assert alpha.ci_low <= low + 1e-9 and high - 1e-9 <= alpha.ci_high < 1
    lengths = [k for k in range(1, 99) if k * alpha.one_block / (1 + (k - 1) * alpha.one_block) >= 0.8]
    assert alpha.blocks_for_80 == lengths[0]
    assert 4 * alpha.one_block / (1 + 3 * alpha.one_block) == pytest.approx(alpha.reliability)


def test_comparisons_within_people_are_paired(tmp_path):
    results = analyzed(tmp_path, ["word/noise/10", "shape/noise/10", "word/noise/10", "shape/noise/10"])
    expected = stats.ttest_rel(FITS[:, ::2].mean(axis=1), FITS[:, 1::2].mean(axis=1))
    found = results.comparisons.loc[0, ["t", "df", "p", "ci_low", "ci_high"]]
    assert list(found) == pytest.approx(
        [expected.statistic, 11, expected.pvalue, *expected.confidence_interval()]
    )
    assert results.comparisons.paired[0] == 12

    results = analyzed(tmp_path, ["word/noise/10", "word/noise/20"])
    fits = results.sessions.pivot(index="participant", columns="n", values="fit")
    floors = results.complexity.set_index("n").chance_floor
    corrected = (fits - floors) / (floors.index.map(lambda n: expected_ceiling(n, 321)) - floors)
    assert (results.trends.m[0], results.trends.scaled_p[0]) == (
        12,
        pytest.approx(stats.ttest_rel(corrected[20], corrected[10])[1]),
    )


def test_a_partly_paired_contrast_takes_only_those_who_did_both():
    ids, (a, b) = [str(i) for i in range(30)], normal(30) + normal(2, 30)
    found = contrast((1, -1), (a[:20], b[10:]), people=(ids[:20], ids[10:]))
    assert (found.t, found.df) == pytest.approx((stats.ttest_rel(a[10:20], b[10:20]).statistic, 9))


def test_each_rule_block_has_a_bound_and_overfitting_counts_people(tmp_path):
    results = analyzed(tmp_path, ["word/emotion/10", "word/emotion/10", "word/length/10", "word/noise/10"])
    expected = stats.ttest_1samp(WRONG[:, :3].mean(axis=1) / 10, 0)
    assert (len(results.bounds), results.overfitting.m[0]) == (36, 12)
    assert results.overfitting.t[0] == pytest.approx(expected.statistic)
    assert list(results.reliability.measure) == ["accuracy", "overfitting"]


def test_people_with_fewer_blocks_count_once_and_are_shrunk_more(tmp_path):
    results = analyzed(tmp_path, ["word/noise/10"] * 4, [*WRONG[:10], [0], [0, 0, 0, 0]])
    assert results.complexity.complexity[0] == pytest.approx((FITS[:10].mean(axis=1).sum() + 4) / 12)
    assert set(results.reliability.people) == {11}
    once, always = results.people.iloc[10], results.people.iloc[11]
    assert results.people.accuracy.mean() < once.shrunken_accuracy < always.shrunken_accuracy < 1
    assert once.ci_low < always.ci_low


def test_a_stop_in_block_three_keeps_the_first_two_and_a_flag_holds_for_the_session(tmp_path):
    study = make_study(tmp_path / "s", {" + ".join(["word/noise/5"] * 3): 3}, "sums=1")
    seen = []
    sit(study, "P1", at={"test 2": lambda display: seen.append(1) or (len(seen) == 3 and stop(display))})
    sit(study, "P2", at={"test 2": stop})
    sit(study, "P3")
    results = analyze(study.path)
    assert list(results.people.blocks) == [2, 3] and list(results.sessions.block) == [1, 2, 1, 2, 3]
    said = dict(zip(results.problems.level, results.problems.reason, strict=True))
    assert "P1: in block 3, 1 test answer where 5 are due. Only blocks 1 and 2" in said["warning"]
    assert said["left out"].startswith("Participant P2")
    assert "one stopped before the end" in " ".join(results._report.methods)

    rows = [[*row, block] for block in (1, 2) for row in plain_rows("P", "word/noise/4", answers(4))]
    table = save(
        tmp_path / "t.csv", [[*PLAIN, "block"], *rows[:4], *([*row[:6], "A", 2] for row in rows[4:])]
    )
    flagged = analyze(table, columns={"block": "block"}, exclude_flags=["one key throughout"])
    assert list(flagged.sessions.excluded) == [True, True] and flagged.attrition.excluded[0] == 1


def test_with_many_people_shrinkage_is_kelleys_formula():
    means = 0.7 + normal(3000) * np.hypot(0.06, 0.08)
    value, low, high = formulas.shrunken(means, 0.08**2, 9000)
    reliability = 1 - 0.08**2 / means.var(ddof=1)
    assert value == pytest.approx(means.mean() + reliability * (means - means.mean()), abs=1e-3)
    assert np.median(high - low) == pytest.approx(2 * 1.96 * 0.08 * reliability**0.5, rel=0.02)


def test_a_corrected_correlation_carries_the_doubt_of_its_reliability():
    r = Estimate(0.3, 0.1, 0.45)
    assert formulas.corrected(r, Estimate(0.64, 0.64, 0.64)) == pytest.approx((0.375, 0.125, 0.5625))
    assert formulas.corrected(Estimate(0.3, 0.3, 0.3), Estimate(0.64, 0.36, 1)) == pytest.approx(
        (0.375, 0.3, 0.5)
    )
    assert formulas.corrected(Estimate(-0.3, -0.5, 0.1), Estimate(0.64, -0.2, 0.9))[1:] == (-1, 1)
    assert np.isnan(formulas.corrected(r, Estimate(-0.1, -1, 0.4)).value)


def test_power_plans_people_by_blocks(tmp_path):
    x, noise = normal(2, 20_000, 30)
    found = (stats.pearsonr(x, 0.4 * x + 0.84**0.5 * noise, axis=1).pvalue < 0.05).mean()
    assert power_of_correlation(0.4, 30, 0.05) == pytest.approx(found, abs=0.012)

    stated = (
        "--correlation",
        0.3,
        "--arm-difference",
        0.2,
        "--sd",
        0.4,
        "--n",
        20,
        "--blocks",
        1,
        "--blocks",
        4,
    )
    assert rademacher("power", *stated, "--reliability", 0.25, "--out", tmp_path).status == 0
    table = pd.read_csv(tmp_path / "power_by_blocks.csv")
    # Cohen's tables give 64 a group for d = 0.5. Four blocks leave 0.25 + 0.75 / 4 of the variance.
    assert list(table.people[2:]) == [64, 29]
    assert list(table.reliability[:2]) == pytest.approx([0.25, 4 / 7])
    assert "Give --reliability" in rademacher("power", *stated, "--out", tmp_path).output


def test_a_tables_blocks_keep_their_places_across_files_and_a_varying_column_is_no_field(tmp_path):
    def rows(person, block, wrong):
        return [
            [*row, block, block, person] for row in plain_rows(person, "word/noise/10", answers(10, wrong))
        ]

    header, named = [*PLAIN, "block", "hand", "home"], {"block": "block"}
    save(tmp_path / "1" / "z.csv", [header, *rows("A", "b2", 0)])
    save(tmp_path / "1" / "y.csv", [header, *rows("A", "b10", 1), *rows("B", "b10", 2)])
    found = analyze(tmp_path / "1", columns=named, keep=["h*"])
    assert (list(found.sessions.block), list(found.sessions.fit)) == ([1, 2, 2], [2, 1.6, 1.2])
    assert (found.complexity.m[0], first_block(found).m) == (2, 1)
    assert "field_home" in found.sessions and "field_hand" not in found.sessions

    by_name = [*rows("A", "word", 0), *rows("A", "shape", 3), *rows("B", "shape", 0), *rows("B", "word", 3)]
    found = analyze(save(tmp_path / "names.csv", [header, *by_name]), columns=named)
    assert first_block(found)["mean"] == 2


def test_models_draw_as_the_chosen_arm_does(tmp_path):
    study = make_study(
        tmp_path / "s", {"word/noise/5": 1}, "arms.a.sampling=without_replacement", "arms.b={}"
    )
    sit(study, "P1", arm="a")
    assert rademacher("models", study.path, "--replicates", 20, "--recoveries", 2, "--jobs", 1).status == 0
    assert set(pd.read_csv(study.results / "models.csv").sampling) == {"without_replacement"}


def test_a_correlation_is_corrected_by_its_own_measures_reliability(tmp_path):
    rng, lines = np.random.default_rng(3), []
    for person, skill in enumerate(np.linspace(0.2, 0.95, 12)):
        for block in range(3):
            given = answers(20, rng.binomial(20, 1 - skill))
            lines += [
                [*row, block, person + person % 3] for row in plain_rows(f"P{person}", "word/noise/20", given)
            ]
    table = save(tmp_path / "answers.csv", [[*PLAIN, "round", "span"], *lines])
    results = analyze(table, columns={"block": "round"}, covariates=["span"])
    alphas, found = (
        results.reliability.set_index("measure").reliability,
        results.covariates.set_index("measure"),
    )
    assert abs(alphas["fit"] - alphas["accuracy"]) > 0.05
    assert found.reliability.to_dict() == pytest.approx(alphas.to_dict())
    assert found.r_corrected["fit"] == pytest.approx(found.r["fit"] / alphas["fit"] ** 0.5)
