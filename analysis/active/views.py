"""Which columns of which tables the page shows."""

from collections.abc import Mapping

import pandas as pd

from analysis.active.theory import FLOOR_TEXT
from analysis.writing.report import View
from experiment.paradigms.active.settings import RANDOM

_CELL = {"condition": "Condition", "noise": "Noise", "m": "m"}
_NOISE = ("noise",)
_CI = {"ci_low..ci_high": "95% CI"}
_DECAY = _CELL | {
    "decay": "Decay",
    **_CI,
    "theory_decay": "Active bound",
    "first_n": "From n",
    "last_n": "To n",
}
_RATIO = {"first": "First", "second": "Second", "noise": "Noise", "error_ratio": "Error ratio", **_CI}
_RATIO |= {"t": "t", "df": "df", "p": "p", "p_holm": "Holm p"}


def views(tables: Mapping[str, pd.DataFrame]) -> list[View]:
    decay, errors = tables["decay"], tables["errors"]
    return [
        View(
            "decay",
            "Decay Constants",
            _DECAY | {"note": "Note"},
            "Minus the slope of log mean error on n, fitted only to guesses made before the mean error reaches "
            f"{FLOOR_TEXT}. m is the number of participants. The active bound's constant does not apply to "
            "random eggs, for which theory predicts no exponential decay. An interval allows for a rare participant "
            "who never learns, so it reaches far down where the error soon meets the floor.",
            digits=3,
            in_terminal=6,
            is_checked=True,
            unrounded=_NOISE,
        ),
        View(
            "comparisons",
            "Active Against Random, and Yoked Against Active",
            _RATIO,
            "First over second, so under 1 means that the first did better. Welch's test on the logarithm of "
            "each participant's mean error in the block; the ratio is of geometric means.",
            unrounded=_NOISE,
        ),
        View(
            "decay",
            "Random Eggs Against 1/n",
            _CELL
            | {"loglog_slope": "Slope", "loglog_low..loglog_high": "95% CI", "theory_loglog_slope": "Theory"},
            "The slope of log mean error on log n. Theory's −1 is a limit, approached slowly under noise.",
            rows=decay[decay["condition"] == RANDOM],
            name="loglog",
            unrounded=_NOISE,
        ),
        View(
            "errors",
            "Error at the Last Guess",
            _CELL | {"n": "n", "mean_error": "Mean error", **_CI},
            "The whole range of eggs is 1 wide.",
            digits=4,
            rows=errors[errors["n"] == errors.groupby("protocol")["n"].transform("max")],
            unrounded=_NOISE,
        ),
        View(
            "sessions",
            "Each Participant's Scores and Interview",
            {"condition": "Condition", "mean_error": "Mean error"}
            | {
                "unmoved_share": "Unmoved",
                "guess_rt_median": "Median guess (s)",
                "excluded": "Left out",
            }
            | {"interview_knew_study": "Knew the study", "interview_strategy": "Their strategy"},
            "Unmoved is the share of guesses left at the starting egg.",
            in_manuscript=False,
            digits=3,
        ),
    ]
