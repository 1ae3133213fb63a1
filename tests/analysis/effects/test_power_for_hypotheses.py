"""`power` for declared hypotheses, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestIndPower

from experiment.session.pilot import Pilot
from tests.analysis.effects.studies import ARMS, declared, random_people, run_study
from tests.lab import make_study, rademacher

TIME = declared("time", of="arm", expect="a > b", smallest=0.08)
SD_AS_ASSUMED = np.sqrt(0.08**2 + 0.7 * 0.3 / 20)


def planned(study):
    out = study.path.parent / "out"
    ran = rademacher("power", study.path, "--out", out)
    assert ran.status == 0, ran.output
    return pd.read_csv(out / "power_hypotheses.csv").set_index(["hypothesis", "goal"])


def in_each_arm(d, power=0.8):
    return np.ceil(TTestIndPower().solve_power(d, alpha=0.025, power=power, alternative="larger"))


def test_without_data_the_plan_is_a_t_tests_under_the_stated_assumptions(tmp_path):
    plan = (TIME, declared("age", of="age", expect="positive", smallest=0.3), declared("open", of="arm"))
    table = planned(make_study(tmp_path / "s", {"word/noise/20": 5}, *ARMS, *plan))
    time = table.loc["time", "hypothesis"]
    assert (time.people, time.sessions) == (in_each_arm(0.08 / SD_AS_ASSUMED), 2 * time.people)
    assert "SD of .08" in time.basis
    by_z = 2 * ((stats.norm.ppf(0.95) + stats.norm.ppf(0.9)) * SD_AS_ASSUMED / 0.08) ** 2
    assert by_z < table.people["time", "equivalence"] < by_z + 2
    by_fisher = ((stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) / np.arctanh(0.3)) ** 2 + 4
    assert by_fisher <= table.sessions["age", "hypothesis"] <= by_fisher + 3
    assert np.isnan(table.people["open", "hypothesis"]) and "smallest" in table.note["open", "hypothesis"]


def test_an_order_needs_the_power_for_all_of_its_steps(tmp_path):
    order = declared("time", of="arm", expect="a > b > c", smallest=0.08)
    table = planned(make_study(tmp_path / "s", {"word/noise/20": 5}, *ARMS, "arms.c.sums=3", order))
    assert table.people["time", "hypothesis"] == in_each_arm(0.08 / SD_AS_ASSUMED, 0.9)


def test_a_small_condition_that_does_not_bear_on_the_hypothesis_does_not_flatter_the_plan(tmp_path):
    study = make_study(
        tmp_path / "s",
        {"word/noise/20": 50, "shape/noise/20": 50, "word/noise/5": 2},
        declared("kind", of="domain", expect="word > shape", smallest=0.08),
    )
    assert planned(study).people["kind", "hypothesis"] == in_each_arm(0.08 / SD_AS_ASSUMED)


@pytest.mark.parametrize("others", [0, 2])
def test_with_data_the_plan_takes_their_spread_and_their_effect(tmp_path, others):
    people = random_people({("a", "word", 20): 12, ("b", "word", 20): 12, ("a", "word", 5): others})
    table = planned(run_study(tmp_path / "s", people, TIME, declared("open", of="arm")))
    arms = people[people.n == 20].groupby("arm").accuracy
    sd = arms.var().mean() ** 0.5
    assert table.people["time", "hypothesis"] == pytest.approx(in_each_arm(0.08 / sd), abs=1)
    assert table.effect["open", "hypothesis"] == pytest.approx(arms.mean()["a"] - arms.mean()["b"])
    assert set(table.basis) == {"these sessions"}


def test_a_pilot_with_three_people_in_each_order_of_blocks_is_planned_from(tmp_path):
    design = {"word/noise/20+word/noise/10": 3, "word/noise/10+word/noise/20": 3}
    study = make_study(tmp_path / "s", design, declared("size", of="n", smallest=0.05))
    Pilot(study, study.paradigm(), study.paradigm().learners[0], seed=1).run()
    row = planned(study).loc["size", "hypothesis"]
    assert row.basis == "these sessions" and row.reached >= 0.8
