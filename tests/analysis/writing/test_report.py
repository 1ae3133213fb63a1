import io
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from analysis.analyze import analyze
from analysis.writing.figures import render
from analysis.writing.report import Plot
from plumbing.errors import UserError
from tests.analysis.made import PLAIN, answers, learner, paper_design, plain_rows, rows_of, save, write_log

HOSTILE = '=HYPERLINK("x")<script>alert(1)</script>$\\frac{$'
GROUP = ["source", "medium", "stimulus_set", "protocol"]


def has_mark(png):
    """Whether the mark's red is in the picture."""
    with Image.open(png) as picture:
        return (np.asarray(picture.convert("RGB")) == (0xB3, 0x26, 0x1E)).all(axis=2).any()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for person in paper_design(learner):
        write_log(folder, *person, source="simulated", learner="exemplar", interview={"rule": "spiky is A"})
    return analyze(folder).write(folder / "out").parent


def test_the_tables_have_the_promised_columns(out):
    promised = {
        "sessions": "participant domain task n fit train_error test_error session",
        "complexity": "domain n m complexity ci_low ci_high theorem1_epsilon chance_floor",
        "bounds": (
            "participant domain task n train_error test_error complexity complexity_source delta bound "
            "holds session"
        ),
    }
    for name, columns in promised.items():
        assert set(columns.split()) <= set(rows_of(out / f"{name}.csv")[0])
    for path in out.glob("*.csv"):
        assert {"file", "reason"} <= set(header := rows_of(path)[0]) or set(GROUP) <= set(header)


def test_the_page_is_self_contained_and_reads_top_down(out):
    page = (out / "report.html").read_text(encoding="utf-8")
    assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="([^"]*)"', page))
    assert re.findall("<h2[^>]*>(.*)</h2>", page) == [
        "Findings",
        "Results",
        "Figures",
        "Tables",
        "Sensitivity checks",
        "Methods",
        "References",
    ]
    assert f">{pd.read_csv(out / 'complexity.csv').complexity[3]:.2f}</td>" in page
    assert not re.search(r">(nan|None|&lt;NA&gt;)<", page)
    assert "spiky is A" in page


def test_the_methods_are_filled_in_from_the_logs(out):
    page = unescape(re.sub("</?i>", "", (out / "report.html").read_text(encoding="utf-8")))
    for fact in (
        "120 simulated participants (the exemplar learner)",
        "n = 5, 10, 20, or 40",
        "for 180 s",
    ):
        assert fact in page
    assert "drawn with replacement" in page
    assert "100 further items" in page


def test_simulated_data_is_marked_on_the_page_and_on_each_figure(out):
    assert "SIMULATED DATA" in (out / "report.html").read_text(encoding="utf-8")
    pictures = sorted(out.glob("figures/*.png"))
    assert [png.stem for png in pictures] == ["bounds", "complexity", "overfitting"]
    assert all(has_mark(png) and png.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for png in pictures)


def test_users_text_stays_text_and_peoples_data_is_not_marked(tmp_path):
    fields = {HOSTILE: HOSTILE}
    write_log(
        tmp_path,
        HOSTILE,
        f"{HOSTILE.replace('/', '')}/noise/5",
        interview={"rule": HOSTILE + "\ud800"},
        fields=fields,
    )
    report = analyze(tmp_path, by=HOSTILE).write(tmp_path / "out")
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page
    assert HOSTILE in unescape(page)
    cells = [cell for path in report.parent.glob("*.csv") for row in rows_of(path) for cell in row]
    assert f"'{HOSTILE}" in cells
    assert not any(cell.startswith("=") for cell in cells)
    assert "SIMULATED" not in page
    assert not has_mark(report.parent / "figures" / "complexity.png")


def test_results_inside_the_input_are_not_read_back_and_do_not_go_stale(tmp_path):
    noise = write_log(tmp_path, "N")
    rule = write_log(tmp_path, "R", "shape/band/5", answers(5, 0, 10))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    analyze(tmp_path).write(tmp_path)
    assert all(path.read_bytes() == content for path, content in before.items())
    assert list(tmp_path.glob("figures/*"))
    noise.unlink(), noise.with_suffix(".json").unlink()
    again = analyze(tmp_path)
    again.write(tmp_path)
    assert again.problems.empty
    assert list(again.sessions.file) == [str(rule)]
    assert not list(tmp_path.glob("figures/*"))


def test_an_input_is_never_written_over(tmp_path):
    table = save(tmp_path / "sessions.csv", [PLAIN, *plain_rows("1", "word/length/5", answers(5, 0, 5))])
    with pytest.raises(UserError, match=r"sessions\.csv is an input"):
        analyze(tmp_path).write(tmp_path)
    assert list(tmp_path.iterdir()) == [table]
    with pytest.raises(UserError, match="cannot be written"):
        analyze(tmp_path).write(table)


@pytest.mark.real_figures
def test_a_figure_is_saved_at_300_dpi_and_as_a_pdf_with_its_font_embedded():
    files = render(
        Plot("plain", "", lambda figure: figure.add_subplot().set_title("Größe"), (2.0, 1.5)), simulated=True
    )
    picture = Image.open(io.BytesIO(files["png"]))
    assert picture.size == (600, 450) and round(picture.info["dpi"][0]) == 300
    assert (179, 38, 30, 255) in {
        colour for _, colour in picture.getcolors(10**6)
    }  # The mark of simulated data.
    assert b"/FontFile2" in files["pdf"] and b"/Type3" not in files["pdf"] and b"Matplotlib" in files["png"]
