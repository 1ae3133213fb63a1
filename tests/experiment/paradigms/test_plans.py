"""What a 2009 plan holds, and which designs can be drawn, on a domain of ten items."""

import json
from collections import Counter

import numpy as np
import pytest

from experiment.paradigms.zhu2009.counterbalance import block_orders
from experiment.paradigms.zhu2009.feasibility import require_feasible
from experiment.paradigms.zhu2009.plan import SessionPlan, draw_plan
from experiment.paradigms.zhu2009.settings import Zhu2009Settings
from plumbing.errors import UserError
from stimuli.domain import Domain, Item

ITEMS = (*(Item(f"w{k}", (float(k),)) for k in range(10)), Item("never", (10.0,), weight=0))
DOMAINS = {"word": Domain("word", "word", "set", ITEMS, {"rule": (1,) * 5 + (-1,) * 6}, ("x",))}
TWO = "word/noise/2 + word/noise/3"


def settings_of(condition, **changes):
    return Zhu2009Settings(paradigm="zhu2009", design={condition: 1}, **changes)


def plans(condition, count, **changes):
    settings, rng = settings_of(condition, **changes), np.random.default_rng(0)
    return [draw_plan(condition, DOMAINS, settings, rng, turn) for turn in range(count)]


def test_noise_labels_are_fair_coins():
    labels = Counter(trial.label for trial in plans("word/noise/1000", 1)[0].blocks[0].study)
    assert labels == pytest.approx({1: 500, -1: 500}, abs=50)


def test_half_of_the_sums_add_and_their_terms_differ_and_span_10_to_99():
    sums = [problem.text.split() for problem in plans("word/noise/1", 1, sums=1000)[0].blocks[0].sums]
    assert Counter(sign for _, sign, _ in sums) == {"+": 500, "-": 500}
    assert all(first != second for first, _, second in sums)
    assert {int(term) for first, _, second in sums for term in (first, second)} == set(range(10, 100))


@pytest.mark.parametrize(("practice", "labels"), [(True, [-1, -1, -1, 1, 1, 1]), (False, [])])
def test_only_the_first_block_has_the_practice_which_asks_for_each_key_three_times(practice, labels):
    assert [sorted(block.practice) for block in plans(TWO, 1, practice=practice)[0].blocks] == [labels, []]


@pytest.mark.parametrize(
    ("changes", "turns"),
    [
        ({}, [(2, False), (3, False), (2, False), (3, False)]),
        ({"key_assignment": "counterbalanced"}, [(2, False), (3, True), (2, True), (3, False)]),
        ({"key_assignment": "counterbalanced", "block_order": "fixed"}, [(2, False), (2, True)] * 2),
    ],
)
def test_the_turn_sets_the_first_block_and_the_keys(changes, turns):
    assert [(plan.blocks[0].n, plan.swapped) for plan in plans(TWO, 4, **changes)] == turns


def test_a_turns_order_never_changes_since_a_running_study_would_lose_its_balance():
    assert block_orders(1) == [(0,)]
    assert block_orders(3) == [(0, 1, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0), (0, 2, 1), (1, 0, 2)]
    assert block_orders(4) == [(0, 1, 3, 2), (1, 2, 0, 3), (2, 3, 1, 0), (3, 0, 2, 1)]


@pytest.mark.parametrize("condition", ["word/rule/2", TWO])
def test_a_saved_plan_is_read_back_whole(condition):
    for plan in plans(condition, 2, key_assignment="counterbalanced", test_items=3):
        assert SessionPlan.from_record(json.loads(json.dumps(plan.record()))) == plan


@pytest.mark.parametrize(
    ("condition", "sampling", "refusal"),
    [
        ("word/noise/11", "with_replacement", None),
        ("word/noise/10", "without_replacement", None),
        ("word/noise/11", "without_replacement", "11 different items cannot be drawn from 10"),
        ("word/noise/5 + word/rule/3", "with_replacement", None),
        ("word/noise/6 + word/rule/3", "with_replacement", "may need 11 items"),
        ("word/rul/3", "with_replacement", "no task 'rul'"),
    ],
)
def test_a_design_is_refused_just_when_the_items_could_run_out(condition, sampling, refusal):
    settings = settings_of(condition, sampling=sampling, test_items=2)
    if refusal:
        with pytest.raises(UserError, match=refusal):
            require_feasible(settings, DOMAINS)
    else:
        require_feasible(settings, DOMAINS)
        assert len(plans(condition, 50, sampling=sampling, test_items=2)) == 50
