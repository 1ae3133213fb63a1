"""The verdicts on the rate of learning, on errors with a planted mean."""

import re

import numpy as np
import pytest

from analysis.active.arrays import ErrorCurves
from analysis.active.claims import CLAIMS
from analysis.active.theory import theory_decay
from analysis.preregister import preregister
from benchmarks.egg_learners import NOISE, N, planted
from tests.lab import make_study


def said(claim, curve, condition="active", noise=NOISE):
    return CLAIMS[claim - 1].judge(ErrorCurves(np.array(noise), N, {condition: planted(3, curve)[:60]}))


@pytest.mark.parametrize(
    ("claim", "condition", "curve", "verdict"),
    [
        (2, "active", 0.25 * np.exp(-0.05 * N), "supported"),
        (2, "active", 0.6 / (N + 1), "not supported"),
        (2, "active", 0.02 + 0.25 * np.exp(-0.2 * N), "too little data"),
        (6, "random", 0.3 / np.sqrt(N + 1), "supported"),
        (6, "random", 0.6 / np.maximum(N, 1), "not supported"),
        (7, "active", 0.25 * np.exp(-0.15 * N), "supported"),
        (7, "active", 0.25 * np.exp(-0.6 * N), "supported"),
        (7, "active", 0.6 / np.maximum(N, 1), "not supported"),
    ],
)
def test_each_kind_of_fall_gets_its_verdict(claim, condition, curve, verdict):
    assert said(claim, curve, condition).verdict == verdict


def test_an_error_that_levels_off_is_said_to():
    assert "down to a level" in said(2, 0.02 + 0.25 * np.exp(-0.2 * N)).evidence


def test_slower_than_the_bound_is_judged_at_low_noise_alone():
    # Just under the bound at low noise, and far over it at high noise.
    decay = np.array([[theory_decay(noise) - 0.04 if noise <= 0.1 else 0.3] for noise in NOISE])
    found = said(3, 0.25 * np.exp(-decay * N))
    assert (found.verdict, "noise 0, 0.05 and 0.1," in found.evidence) == ("supported", True)
    assert "at most 0.1" in said(3, 0.25 * np.exp(-0.01 * N), noise=(0.15, 0.2, 0.25, 0.3, 0.4)).evidence


def test_the_plan_has_only_claims_that_the_design_can_test_and_owns_the_choice_to_tell_the_noise(tmp_path):
    study = make_study(tmp_path / "s", {"active": 9}, "noise=[0.2]", "tell_noise=false", preset="active")
    plan = preregister(study).registration.text
    assert re.findall(r"Claim (\d) is that", plan) == ["2"]
    assert "our choice" in plan
