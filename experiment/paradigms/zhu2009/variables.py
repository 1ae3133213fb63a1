"""The 2009 experiment's factors and measures."""

from collections.abc import Mapping
from typing import Any

from experiment.paradigms.variables import KNEW_STUDY, Factor, Measure, Trend, Variables

NOISE = "noise"


def _has_a_rule(cell: Mapping[str, Any]) -> bool:
    return bool(cell["task"] != NOISE)


DOMAIN = Factor("domain", "the domain", "for {}", {"word": "words", "shape": "shapes"}, sorts_backwards=True)
TASK = Factor("task", "the task", "under {}", {NOISE: "random labels"}, "the {} rule", nested_in="domain")
N = Factor(
    "n",
    "the number of studied items",
    "at {}",
    other_levels="n = {}",
    trend=Trend("doubling of the number of studied items"),
)
ACCURACY = Measure(
    "accuracy",
    "accuracy on the studied items",
    is_share=True,
    step=1,
    counts_answers=True,
    chance=0.5,
    preferably_at=("task", NOISE),
)
FIT = Measure(
    "fit",
    "complexity",
    step=4,
    counts_answers=True,
    preferably_at=("task", NOISE),
    exists_in=lambda cell: not _has_a_rule(cell),
    not_across=("n",),
    is_always_tested=False,
)
OVERFITTING = Measure("overfitting", "overfitting", exists_in=_has_a_rule)
TEST_ERROR = Measure("test_error", "test error", is_share=True, chance=0.5, exists_in=_has_a_rule)
VARIABLES = Variables(
    (DOMAIN, TASK, N),
    (ACCURACY, FIT, OVERFITTING, TEST_ERROR),
    {"suspected_random": "suspected that there was no rule", **KNEW_STUDY},
)
