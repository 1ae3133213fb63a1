"""The four verdicts, and the hypotheses that are refused."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.weightstats import ttost_ind

from analysis.analyze import analyze
from analysis.effects.fields import Fields
from analysis.effects.hypotheses import judge
from analysis.effects.scores import Scores
from analysis.preregister import preregister
from experiment.paradigms.analysis_plan import Hypothesis
from experiment.paradigms.zhu2009.variables import VARIABLES
from experiment.study.folder import Study
from plumbing.errors import UserError
from tests.analysis.effects.studies import ARMS, declared
from tests.lab import edit, make_study, sit

FIELDS = 'fields.hand={question="Hand?", choices=["left", "right"]}', 'fields.story={question="Story?"}'
SPREAD = np.linspace(-0.05, 0.05, 10)
"""Two arms with this spread have a difference whose standard error is .015."""


def judged(means, expect, smallest=None, of="arm", measure="accuracy", field=None):
    scores = np.add.outer(means, SPREAD).ravel()
    people = pd.DataFrame(
        {"accuracy": scores, "arm": np.repeat(list("abc")[: len(means)], 10), "number_rating": field}
    )
    people = people.assign(
        session=people.index, domain="word", task="noise", n=20, answers=20, medium="", assigned=""
    )
    hypothesis = Hypothesis(of=of, expect=expect, smallest=smallest, measure=measure)
    return judge(
        hypothesis, Scores(people.assign(fit=4 * scores - 2), VARIABLES, Fields(covariates=["rating"]))
    )


def p_of(difference):
    return stats.ttest_ind(SPREAD + difference, SPREAD).pvalue


def p_within(difference, smallest):
    return ttost_ind(SPREAD + difference, SPREAD, -smallest, smallest)[0]


@pytest.mark.parametrize(
    ("means", "expect", "smallest", "verdict"),
    [
        ((0.75, 0.7), "a > b", None, "supported"),
        ((0.75, 0.7), "B < A", 0.03, "supported"),
        ((0.7, 0.75), "a > b", 0.03, "opposite"),
        ((0.7, 0.75), "any", None, "supported"),
        ((0.7, 0.7), "a > b", 0.03, "negligible"),
        ((0.7, 0.7), "a > b", 0.02, "undecided"),
        ((0.7, 0.7), "a > b", None, "undecided"),
        ((0.73, 0.7), "a > b", None, "undecided"),
        ((0.74, 0.7), "a > b", 0.1, "negligible"),
        ((0.8, 0.75, 0.7), "a > b > c", None, "supported"),
        ((0.8, 0.71, 0.7), "a > b > c", None, "undecided"),
        ((0.8, 0.7, 0.75), "a > b > c", None, "opposite"),
        ((0.8, 0.7, 0.7), "a > b > c", 0.04, "negligible"),
        ((0.7, 0.7, 0.75), "any", 0.04, "supported"),
        ((0.7, 0.7, 0.72), "any", 0.04, "undecided"),
        ((0.7, 0.7, 0.71), "any", 0.04, "negligible"),
    ],
)
def test_the_verdicts(means, expect, smallest, verdict):
    assert judged(means, expect, smallest).verdict == verdict


def test_an_order_is_as_strong_as_its_weakest_step():
    found = judged((0.8, 0.734, 0.7), "a > b > c")
    assert (found.verdict, found.term.levels, found.p) == (
        "supported",
        ("b", "c"),
        pytest.approx(p_of(0.034)),
    )


def test_a_verdict_that_one_of_several_pairs_can_bring_about_is_adjusted():
    wrong_way, flat = judged((0.8, 0.7, 0.734), "a > b > c"), judged((0.8, 0.7, 0.7), "a > b > c", 0.03)
    assert (wrong_way.verdict, wrong_way.p) == ("undecided", pytest.approx(2 * p_of(0.034)))
    assert (flat.verdict, flat.p_equivalence) == ("undecided", pytest.approx(2 * p_within(0, 0.03)))
    best = judged((0.7, 0.71, 0.734), "any")
    assert (best.verdict, best.term.levels, best.p) == (
        "undecided",
        ("a", "c"),
        pytest.approx(3 * p_of(0.034)),
    )
    assert best.effect.interval(best.alpha)[1] > 0


def test_no_difference_among_three_arms_rests_on_the_least_certain_pair():
    assert judged((0.7, 0.705, 0.71), "any", 0.04).p_equivalence == pytest.approx(p_within(0.01, 0.04))


def test_an_order_with_an_arm_that_has_no_people_is_not_tested():
    found = judged((0.8, 0.7), "a > b > c")
    assert (found.verdict, found.term) == ("undecided", None) and "lack levels" in found.note


@pytest.mark.parametrize(("expect", "verdict"), [("negative", "supported"), ("positive", "opposite")])
def test_a_correlation_has_a_direction(expect, verdict):
    assert judged((0.7,), expect, of="rating", field=[9, 8, 9, 6, 5, 6, 3, 4, 1, 2]).verdict == verdict


def test_a_correlation_is_never_negligible_against_a_smallest_effect_of_one():
    found = judged((0.7,), "any", 2, "rating", "fit", field=[9, 8, 9, 6, 5, 6, 3, 4, 1, 2])
    assert found.verdict == "undecided" and "under 1" in found.note


def test_a_manipulation_check_that_everybody_passes_is_supported():
    found = judged((0.7, 0.7), "a > b", measure="rating", field=[1] * 10 + [0] * 10)
    # As if one person in each arm had answered otherwise.
    assert (found.verdict, found.effect.se) == ("supported", pytest.approx(np.sqrt(2 * 0.1 / 10)))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"of": "arm", "expect": "a"}, "Give an order"),
        ({"of": "arm", "expect": "a > A"}, "Give an order"),
        ({"of": "arm", "expect": "a >= b"}, "Give an order"),
        ({"of": "arm", "expect": "a > b < c"}, "Give an order"),
        ({"of": "arm", "expect": "positive"}, "no direction"),
        ({"of": "arm", "expect": "a > z"}, "no arm 'z'"),
        ({"of": "arm", "smallest": 3}, "under 1"),
        ({"of": "arm", "smallest": 0}, "smallest"),
        ({"of": "age", "expect": "positive", "measure": "fit", "smallest": 1}, "correlation"),
        ({"of": "age", "measure": "age"}, "must differ"),
        ({"of": "medium", "expect": "lab > browser"}, "no medium 'lab'"),
        ({"of": "amr m", "measure": "acuracy"}, "Did you mean 'accuracy'"),
        ({"of": "noise"}, "cannot stand there"),
        ({"of": "n", "measure": "fit"}, "even for guessers"),
        ({"of": "arm", "measure": "hand"}, 'measure = "hand = left"'),
        ({"of": "arm", "measure": "hand = both"}, "no choice 'both'"),
        ({"of": "arm", "measure": "hand = left", "smallest": 5}, "under 1"),
        ({"of": "arm", "measure": "story"}, "typed freely"),
        ({"of": "hand", "expect": "positive"}, "no direction"),
        ({"of": "hand", "expect": "left > both"}, "no hand 'both'"),
    ],
)
def test_a_bad_hypothesis_is_refused(tmp_path, keys, message):
    with pytest.raises(UserError, match=message):
        make_study(tmp_path / "s", {"word/noise/5": 5}, *ARMS, *FIELDS, declared("h", **keys))


@pytest.mark.parametrize(
    ("design", "arms", "keys"),
    [
        ({"word/noise/5": 5}, (), {"of": "arm", "expect": "a > b"}),
        ({"word/noise/5": 4}, ARMS, {"of": "arm"}),
        ({"word/noise/5": 5}, ARMS, {"of": "arm", "measure": "overfitting"}),
        ({"word/noise/5": 5, "shape/noise/10": 5}, (), {"of": "domain"}),
        ({"word/emotion/5": 5, "shape/band/5": 5}, (), {"of": "task"}),
        ({"word/noise/5 + shape/noise/5": 9}, (), {"of": "domain", "measure": "suspected_random"}),
        (
            {"word/noise/5": 5},
            ("closing_questions=false", *ARMS),
            {"of": "arm", "measure": "suspected_random"},
        ),
        ({"word/noise/5": 10}, (), {"of": "n", "expect": "negative"}),
        ({"word/noise/5": 5}, (), {"of": "n", "expect": "5 > 40"}),
    ],
)
def test_what_the_design_cannot_test_is_refused(tmp_path, design, arms, keys):
    with pytest.raises(UserError, match=r"cannot test \[analysis.hypotheses.h\]"):
        make_study(tmp_path / "s", design, *arms, declared("h", **keys))


def test_an_untestable_hypothesis_stops_a_new_study_and_not_one_with_sessions(tmp_path):
    new, begun = (
        make_study(tmp_path / name, {"word/noise/5": 5}, *ARMS, declared("h", of="arm")) for name in "ab"
    )
    sit(begun, "P1")
    with pytest.raises(UserError, match="cannot test"):
        edit(new, '\nof = "arm"', '\nof = "task"')
    edit(begun, '\nof = "arm"', '\nof = "task"')
    assert "lack levels" in analyze(begun.path).hypotheses.note[0]
    with pytest.raises(UserError, match="cannot test"):
        preregister(Study.open(begun.path))
