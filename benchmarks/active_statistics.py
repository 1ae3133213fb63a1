"""How often the active experiment's intervals hold the truth, and how often each verdict is given.

ScoreArrays are drawn from large simulated populations. A population's own fit is the truth. The intervals were tuned on
other populations than these.
"""

from collections import Counter
from functools import cache

import numpy as np

from analysis.active.arrays import ErrorCurves
from analysis.active.claims import CLAIMS
from analysis.active.decay import fall_interval, fall_weights, fit, resampled_means
from analysis.active.theory import theory_decay
from analysis.statistics.claims import NOT_SUPPORTED, SUPPORTED
from analysis.statistics.intervals import percentiles
from benchmarks.egg_learners import NOISE, N, bayesian, guessers, planted
from benchmarks.result import Result

COVERAGE_STUDIES = 1_000
VERDICT_STUDIES = 400
_BOUND = np.array([[theory_decay(noise)] for noise in NOISE])
_NEARLY_EXPONENTIAL = "1/(n + 8)"

POPULATIONS = {
    "ideal": lambda: bayesian(11),
    "ideal, random eggs": lambda: bayesian(12, chooses=False),
    "forgetful": lambda: bayesian(13, retention=(0.85, 0.85), assumed=0.1),
    "unsteady": lambda: bayesian(14, retention=(0.9, 1), assumed=0.2, blur=0.008),
    "unsteady, random eggs": lambda: bayesian(15, False, retention=(0.9, 1), assumed=0.2, blur=0.008),
    "one in 15 idle": lambda: bayesian(16, blur=0.015, idle=1 / 15),
    "exponential 0.04": lambda: planted(17, 0.2 * np.exp(-0.04 * N), memory=0.5),
    "exponential 0.08": lambda: planted(18, 0.3 * np.exp(-0.08 * N), memory=0.85, spread=0.6),
    "exponential 0.15": lambda: planted(19, 0.3 * np.exp(-0.15 * N)),
    "at the bound": lambda: planted(20, 0.25 * np.exp(-_BOUND * N)),
    "1/n": lambda: planted(21, 0.6 / np.maximum(N, 1)),
    "power 0.5": lambda: planted(22, 0.35 / np.sqrt(N + 1), memory=0.5),
    "1/(n + 4)": lambda: planted(23, 1 / (N + 4)),
    _NEARLY_EXPONENTIAL: lambda: planted(26, 2 / (N + 8)),
    "levels off": lambda: planted(24, 0.02 + 0.25 * np.exp(-0.2 * N)),
    "guessers": lambda: guessers(25),
}
# Claim, whether it is true, and the populations of random, active and yoked.
CASES = (
    *(
        (1, True, passive, active, "")
        for passive, active in (("ideal, random eggs", "ideal"), ("unsteady, random eggs", "unsteady"))
    ),
    *((1, False, same, same, "") for same in ("unsteady", "guessers")),
    *((2, True, "", name, "") for name in ("exponential 0.04", "exponential 0.08", "ideal", "levels off")),
    *(
        (2, False, "", name, "")
        for name in ("1/n", "power 0.5", "1/(n + 4)", "ideal, random eggs", "guessers")
    ),
    *((3, True, "", name, "") for name in ("exponential 0.04", "exponential 0.15", "unsteady")),
    *((3, False, "", name, "") for name in ("at the bound", "ideal", "guessers")),
    *((4, True, "", name, "ideal") for name in ("forgetful", "unsteady, random eggs")),
    *((4, False, "", same, same) for same in ("ideal", "guessers")),
    *((5, True, name, name, name) for name in ("unsteady", "forgetful")),
    *((5, False, name, name, name) for name in ("exponential 0.04", "guessers")),
    *((6, True, name, "", "") for name in ("ideal, random eggs", "power 0.5")),
    *((6, False, name, "", "") for name in ("1/n", "guessers")),
    *((7, True, "", name, "") for name in ("ideal", "exponential 0.15")),
    *((7, False, "", name, "") for name in ("1/n", "ideal, random eggs", "guessers")),
)


@cache
def _population(name):
    return POPULATIONS[name]()


def _draw(name, people, rng):
    return _population(name)[rng.integers(len(_population(name)), size=people)]


def coverage(name, people):
    """At each noise level, the share of studies whose interval holds the population's decay constant."""
    truth, rng = fit(N, _population(name).mean(axis=0)).decay, np.random.default_rng(people)
    weights = fall_weights(N)[0]
    limits = np.array([fall_interval(_draw(name, people, rng), weights) for _ in range(COVERAGE_STUDIES)])
    return ((limits[:, 0] <= truth) & (truth <= limits[:, 1])).mean(axis=0)


def width_against_bootstrap(name, people=12):
    """The width of each interval of ten studies, over that of an expanded percentile bootstrap."""
    rng, ratios = np.random.default_rng(0), []
    for _ in range(10):
        errors = _draw(name, people, rng)
        low, high = fall_interval(errors, fall_weights(N)[0])
        theirs = np.array([percentiles(each, people) for each in fit(N, resampled_means(errors)).decay.T])
        ratios.extend((high - low) / np.diff(theirs)[:, 0])
    return ratios


def verdicts(claim, names, people):
    """The share of studies that give each verdict on this claim."""
    rng, said = np.random.default_rng([claim, people]), Counter()
    for _ in range(VERDICT_STUDIES):
        groups = zip(("random", "active", "yoked"), names, strict=True)
        errors = {condition: _draw(name, people, rng) for condition, name in groups if name}
        said[CLAIMS[claim - 1].judge(ErrorCurves(np.array(NOISE), N, errors)).verdict] += 1 / VERDICT_STUDIES
    return said


def run() -> list[Result]:
    held = {
        people: np.array([coverage(name, people) for name in POPULATIONS]) for people in (5, 8, 12, 25, 60)
    }
    for people, shares in held.items():
        worst = list(POPULATIONS)[shares.min(axis=1).argmin()]
        print(f"m = {people}: coverage at least {shares.min():.1%} ({worst}), mean {shares.mean():.1%}")
    widths = np.nanmedian([width_against_bootstrap(name) for name in POPULATIONS])
    print(f"Median width at m = 12: {widths:.2f} times the bootstrap's")
    print("| Claim | It is | Learners | Supported, m = 12 | m = 30 | Not supported, m = 12 | m = 30 |")
    wrongly = 0.0
    for claim, is_true, *names in CASES:
        said = [verdicts(claim, names, people) for people in (12, 30)]
        wrongly = max(wrongly, *(0 if is_true else each[SUPPORTED] for each in said))
        shares = " | ".join(f"{each[verdict]:.0%}" for verdict in (SUPPORTED, NOT_SUPPORTED) for each in said)
        print(f"| {claim} | {is_true} | {' against '.join(dict.fromkeys(filter(None, names)))} | {shares} |")
    # Over 45 eggs this is nearly an exponential. It is the test's known limit, and outside the target.
    near = [verdicts(2, ("", _NEARLY_EXPONENTIAL, ""), people)[SUPPORTED] for people in (12, 30)]
    print(
        f"{_NEARLY_EXPONENTIAL} is called exponential in {near[0]:.0%} of studies at m = 12, {near[1]:.0%} at m = 30"
    )
    least = 100 * min(shares.min() for shares in held.values())
    return [
        Result("Lowest coverage of a decay constant", least, 95, "%", "at least 93%", least >= 93),
        Result(
            "A false claim about eggs is supported, but for 1/(n + 8)",
            100 * wrongly,
            5,
            "%",
            "at most 5%",
            wrongly <= 0.05,
        ),
    ]
