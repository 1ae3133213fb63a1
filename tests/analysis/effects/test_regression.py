"""The regression, against values frozen from R's estimatr 1.0.6 and against the t tests that it contains."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.statistics.regression import Regression

ROW = np.array([i for i in range(60) if i % 7])
ROWS = pd.DataFrame({"person": ROW // 3, "cell": (7 * ROW + ROW // 5) % 4, "weight": 1.0 + ROW % 5})
ROWS = ROWS.eval("arm = person % 3 == 0\ndomain = cell % 2\nn = cell // 2").assign(
    y=np.sin(ROW) + ROWS.person % 4
)


def fitted(rows, x, cells, has_intercept):
    codes = [rows.groupby(list(names)).ngroup().to_numpy() for names in cells]
    model = Regression.of(
        np.asarray(x, float), codes, rows.person.to_numpy(), rows.weight.to_numpy(), np.asarray(has_intercept)
    )
    if model is None:
        return None
    (estimate,), (variance,) = model.fit(rows[["y"]].to_numpy())
    return estimate, variance**0.5, model.df


@pytest.mark.parametrize(
    ("x", "cells", "with_intercepts", "theirs"),
    [
        (ROWS.arm, [["cell"]], 0, (-0.0988614091, 0.6691284803, 9.9971101901)),
        (ROWS.domain, [["arm", "n"]], 20, (-0.0351047868, 0.2160251992, 11.8908324312)),
        (ROWS.domain, [["arm", "n"]], 12, (-0.4052468601, 0.2402759824, 12.6339744068)),
        (ROWS.domain * ROWS.arm, [["cell"], ["arm", "n"]], 20, (-0.2992969373, 0.6211602306, 4.1843064115)),
    ],
)
def test_it_gives_what_lm_robust_gives(x, cells, with_intercepts, theirs):
    assert fitted(ROWS, x, cells, ROWS.person < with_intercepts) == pytest.approx(theirs, abs=1e-9)


def test_two_groups_have_welchs_error_and_two_scores_a_person_the_paired_test():
    y, first = np.sin(np.arange(16.0)), np.arange(16) < 8
    rows = pd.DataFrame({"y": y, "person": np.arange(16), "weight": 1.0, "cell": 0})
    estimate, se, df = fitted(rows, first, [["cell"]], rows.person < 0)
    assert (estimate / se, df) == pytest.approx(
        (stats.ttest_ind(y[:8], y[8:], equal_var=False).statistic, 14)
    )
    estimate, se, df = fitted(rows.assign(person=rows.person % 8), first, [["cell"]], rows.person >= 0)
    assert (estimate / se, df) == pytest.approx((stats.ttest_rel(y[:8], y[8:]).statistic, 7))


def test_a_term_that_the_cells_already_explain_has_no_estimate():
    assert fitted(ROWS, ROWS.domain, [["cell"]], ROWS.person < 0) is None
