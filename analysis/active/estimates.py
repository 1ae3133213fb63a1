"""The tables of one set of sessions that may be pooled."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.active.arrays import ErrorCurves
from analysis.active.curve_shape import FEWEST_FOR_A_LEVEL, fit_levelling
from analysis.active.decay import fall_interval, fall_weights, fit, resampled_means
from analysis.active.scores import log_error
from analysis.active.theory import PASSIVE_SLOPE, active_upper_bound, passive_lower_bound, theory_decay
from analysis.sample.series import GROUP
from analysis.statistics.intervals import NAN, Floats, percentiles
from analysis.statistics.significance import holm, welch
from experiment.paradigms.active.settings import ACTIVE, RANDOM, YOKED

_CURVES = ["condition", "noise", "n", "m", "mean_error", "ci_low", "ci_high", "fitted"]
_BOUNDS = ["passive_lower_bound", "active_upper_bound"]
_DECAY = [
    "condition",
    "noise",
    "m",
    "decay",
    "ci_low",
    "ci_high",
    "theory_decay",
    "first_n",
    "last_n",
    "loglog_slope",
    "loglog_low",
    "loglog_high",
    "theory_loglog_slope",
    "note",
    "level",
    "decay_to_level",
]


class Ratio(NamedTuple):
    m_first: int
    m_second: int
    error_ratio: float
    ci_low: float
    ci_high: float
    t: float
    df: float
    p: float


@dataclass(frozen=True)
class Estimates:
    curves: ErrorCurves
    tables: dict[str, pd.DataFrame]


def estimate(guesses: pd.DataFrame) -> Estimates:
    curves, group = ErrorCurves.of(guesses), guesses[GROUP].iloc[0].to_dict()
    return Estimates(curves, {name: table.assign(**group) for name, table in _tables(curves).items()})


def no_estimates() -> dict[str, pd.DataFrame]:
    """The tables' headings alone, for when every session is excluded."""
    tables = _tables(ErrorCurves(np.empty(0), np.empty(0), {}))
    return {name: table.assign(**dict.fromkeys(GROUP, "")) for name, table in tables.items()}


def ratio(curves: ErrorCurves, chosen: NDArray[np.bool_], first: str, second: str) -> Ratio:
    """Welch's test on each person's mean log error at the chosen noise levels, as a ratio of geometric means."""
    a, b = (
        log_error(curves.errors[name][:, chosen, 1:].mean(axis=-1)).mean(axis=-1) for name in (first, second)
    )
    test = welch(a, b)
    times, low, high = np.exp([test.difference, test.ci_low, test.ci_high]).tolist()
    return Ratio(len(a), len(b), times, low, high, test.t, test.df, test.p)


def _tables(curves: ErrorCurves) -> dict[str, pd.DataFrame]:
    return {"decay": _decay(curves), "errors": _mean_errors(curves), "comparisons": _comparisons(curves)}


def _comparisons(curves: ErrorCurves) -> pd.DataFrame:
    rows = [
        {
            "first": first,
            "second": second,
            "noise": noise,
            **ratio(curves, curves.noise == noise, first, second)._asdict(),
        }
        for first, second in ((ACTIVE, RANDOM), (YOKED, ACTIVE))
        if curves.people(first) and curves.people(second)
        for noise in curves.noise
    ]
    table = pd.DataFrame(rows, columns=["first", "second", "noise", *Ratio._fields])
    return table.assign(p_holm=holm(table["p"]))


def _mean_errors(curves: ErrorCurves) -> pd.DataFrame:
    rows = []
    for name, errors in curves.errors.items():
        means = errors.mean(axis=0)
        low, high = np.apply_along_axis(percentiles, 0, resampled_means(errors), len(errors))
        guesses = fit(curves.n, means).guesses
        rows += [
            {
                "condition": name,
                "noise": noise,
                "n": int(n),
                "m": len(errors),
                "mean_error": means[level, i],
                "ci_low": low[level, i],
                "ci_high": high[level, i],
                "fitted": bool(i <= guesses[level]),
                "passive_lower_bound": float(passive_lower_bound(n, noise)),
                "active_upper_bound": float(active_upper_bound(n, noise)),
            }
            for level, noise in enumerate(curves.noise)
            for i, n in enumerate(curves.n[1:], 1)
        ]
    return pd.DataFrame(rows, columns=[*_CURVES, *_BOUNDS])


def _decay(curves: ErrorCurves) -> pd.DataFrame:
    rows, n = [], curves.n
    for name, errors in curves.errors.items():
        means = errors.mean(axis=0)
        found = fit(n, means)
        (low, high), (least, most) = (fall_interval(errors, weights) for weights in fall_weights(n))
        for level, noise in enumerate(curves.noise):
            guesses = int(found.guesses[level])
            row = {
                "condition": name,
                "noise": noise,
                "m": len(errors),
                "decay": found.decay[level],
                "ci_low": low[level],
                "ci_high": high[level],
                "theory_decay": theory_decay(noise),
                "loglog_slope": found.loglog_slope[level],
                "loglog_low": -most[level],
                "loglog_high": -least[level],
                "theory_loglog_slope": PASSIVE_SLOPE if name == RANDOM else NAN,
                "note": _note(guesses, n),
            }
            if guesses:
                row |= {"first_n": n[1] if guesses > 1 else n[0], "last_n": n[guesses]}
            if guesses >= FEWEST_FOR_A_LEVEL:
                fitted = fit_levelling(n[1 : guesses + 1], np.log(means[level, 1 : guesses + 1]))
                row |= {"level": fitted.level, "decay_to_level": fitted.decay}
            rows.append(row)
    return pd.DataFrame(rows, columns=_DECAY).astype({"first_n": "Int64", "last_n": "Int64"})


def _note(guesses: int, n: Floats) -> str:
    notes = []
    if guesses + 1 < len(n):
        notes.append(f"at the floor by n = {n[guesses + 1]:g}")
    if guesses == 1:
        notes.append("fitted from the starting egg")
    return "; ".join(notes)
