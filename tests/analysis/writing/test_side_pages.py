import re

import pandas as pd
import pytest

from analysis.analyze import analyze
from analysis.writing.files import write_side_page
from analysis.writing.report import Finding, Report, View
from tests.lab import make_study, rademacher

REPORT = Report(
    "Models",
    {"models": pd.DataFrame({"model": ["<b>mine</b>"]})},
    [Finding("<script>", "")],
    views=[View("models", "Models", {"model": "Model"})],
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("linked"), {"word/length/5": 1})
    rademacher("pilot", study.path)
    return analyze(study.path)


def links(out):
    return re.findall(r'href="(\w+\.html)"', (out / "report.html").read_text(encoding="utf-8"))


def test_the_report_links_to_the_pages_that_exist_whichever_was_made_first(results, tmp_path):
    write_side_page(tmp_path, "power", Report("Power"), simulated=True)
    results.write(tmp_path)
    assert links(tmp_path) == ["power.html"]
    for _ in range(2):
        page = write_side_page(tmp_path, "models", REPORT, simulated=True).read_text(encoding="utf-8")
    assert links(tmp_path) == ["models.html", "power.html"]
    assert "&lt;b&gt;mine" in page and "<script>" not in page and "SIMULATED DATA" in page

    (tmp_path / "power.html").unlink()
    results.write(tmp_path)
    assert links(tmp_path) == ["models.html"]


def test_a_report_that_someone_changed_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("<nav>mine</nav>", encoding="utf-8")
    write_side_page(tmp_path, "models", REPORT, simulated=False)
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == "<nav>mine</nav>"
