"""table1.csv is Table 1 of Zhu, Rogers & Gibson (2009), "Human Rademacher Complexity", NIPS 22."""

from pathlib import Path

import pandas as pd
import pytest

from analysis.analyze import analyze
from analysis.zhu2009.claims import published
from tests.analysis.made import answers, write_log

PRINTED = pd.read_csv(Path(published.__file__).with_name("table1.csv"), dtype={"participant": str})
# Ten people's errors in each noise cell, such that their mean fit is the published complexity.
ERRORS = {
    "shape/noise/5": [0] * 5 + [1] * 5,
    "word/noise/5": [0] * 7 + [1] * 3,
    "shape/noise/40": [17] * 9 + [18],
    "word/noise/40": [13] * 7 + [14] * 3,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    for row in PRINTED.itertuples():
        given = answers(row.n, round(row.train_error * row.n), 100, round(row.test_error * 100))
        write_log(folder / "rules", row.participant, f"{row.domain}/{row.task}/{row.n}", given)
    for cell, (condition, errors) in enumerate(ERRORS.items()):
        for i, wrong in enumerate(errors):
            write_log(
                folder / "noise", f"N{cell}{i}", condition, answers(int(condition.split("/")[2]), wrong)
            )
    return folder


@pytest.mark.parametrize(
    ("inside", "complexity", "origin"), [("", None, "this study"), ("rules", "paper", "paper")]
)
def test_logs_like_the_papers_give_all_40_printed_bounds(folder, inside, complexity, origin):
    bounds = (
        analyze(folder / inside, complexity=complexity)
        .bounds.set_index("participant")
        .loc[PRINTED.participant]
    )
    assert len(bounds) == 40
    assert [f"{bound:.2f}" for bound in bounds.bound] == [f"{bound:.2f}" for bound in PRINTED.bound]
    assert list(bounds.test_error) == list(PRINTED.test_error)
    assert bounds.holds.all()
    assert bounds.vacuous.sum() == 22
    assert set(bounds.complexity_source) == {origin}


def test_the_published_values_that_the_report_quotes_follow_from_the_table(folder):
    results = analyze(folder)
    assert results.complexity.set_index(["domain", "n"]).complexity.to_dict() == published.COMPLEXITY
    overfitting = results.overfitting.set_index(["domain", "n"]).overfitting.to_dict()
    assert overfitting == pytest.approx(published.OVERFITTING)
    assert list(results.observations.verdict[3:]) == ["supported", "supported"]
