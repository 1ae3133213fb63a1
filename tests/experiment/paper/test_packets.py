"""Printing: what is on the pages, and what becomes of their slots."""

import re
import shutil
from unittest import mock

import openpyxl
import pytest

from experiment.display.fonts import DEFAULT_FONT
from experiment.display.scene import Picture, Text
from experiment.paper import printing
from experiment.paper.flow import PAGE
from experiment.paper.pages import PacketPages
from experiment.roster.allocation import Allocator
from experiment.roster.roster import Roster
from plumbing.errors import UserError
from plumbing.tables import read_rows
from tests.lab import edit, make_study, rademacher, sit
from tests.paper import fill_in, form_of, print_sheets, records


def scenes(study, record):
    return PacketPages(record, study.domains(), record.settings.texts.debrief, study.typesetter).scenes()


def words_on(scene):
    return [element.text for element in scene if isinstance(element, Text)]


def pdf_of(study, record):
    return study.results / "sheets" / f"{record.stem}.pdf"


def states(study):
    return sorted(attempt.state for attempt in Roster(study).attempts())


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    design = {"shape/noise/5": 1, "shape/band/40": 1}
    study = make_study(
        tmp_path_factory.mktemp("shapes"), design, "test_items=10", "consent.text=Do you agree?"
    )
    return study, {record.plan.blocks[0].task: record for record in print_sheets(study)}


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", {"word/noise/5": 2})


def test_the_pages_show_the_plan_in_order_at_one_size_within_the_margins(shapes):
    study, printed = shapes
    sizes = set()
    for record in printed.values():
        pages, plan = scenes(study, record), record.plan.blocks[0]
        pictures = [element for page in pages for element in page if isinstance(element, Picture)]
        assert [picture.path.stem for picture in pictures] == [
            trial.item for trial in (*plan.study, *plan.test)
        ]
        assert words_on(pages[3])[1:-1] == ["AB"[trial.label < 0] for trial in plan.study]
        test = [word for page in pages[5:-3] for word in words_on(page)[1:-1]]
        assert test == [word for number in range(1, len(plan.test) + 1) for word in (str(number), "A", "B")]
        assert all(PAGE.contains(e.box.x, e.box.y + e.box.h - 1) for page in pages for e in page)
        assert all(record.session in words_on(page)[-1] for page in pages)
        sizes |= {picture.box[2:] for picture in pictures}
    assert len(sizes) == 1


def test_nothing_gives_the_condition_away_before_the_last_questions(shapes):
    study, printed = shapes
    for record in printed.values():
        *before, questions, debrief = (" ".join(words_on(page)) for page in scenes(study, record))
        form = read_rows(form_of(study, record))
        assert not re.search(
            "noise|band|shape|random|coin|no rule|train|novel", " ".join([*before, record.stem])
        )
        assert "Do you agree?" in before[1] and "How did you decide" in before[-1]
        assert "no rule" in questions and "toss of a coin" in debrief
        items = [row[2:] for row in form if row[1].startswith("item")]
        assert items == [["", "the one circled: A or B"]] * len(record.plan.blocks[0].test)


def test_the_forms_answer_cells_are_text_so_that_007_keeps_its_zeros(shapes):
    study, printed = shapes
    column = openpyxl.load_workbook(form_of(study, printed["noise"])).active["C"]
    assert {cell.number_format for cell in column[1:]} == {"@"}


def test_printed_slots_are_not_run_on_screen_until_one_is_excluded(study):
    first, _ = print_sheets(study)
    with pytest.raises(UserError, match="full"):
        sit(study, "P1")
    assert "--again" in rademacher("sheets", study.path).output
    rademacher("exclude", study.path, first.session, "--reason", "coffee")
    sit(study, "P1")
    assert states(study) == ["done", "excluded", "printed"]


def test_a_station_prints_its_own_share(tmp_path):
    study = make_study(tmp_path, {"word/noise/5": 2}, "stations=2")
    assert "--station" in rademacher("sheets", tmp_path).output
    assert [record.slot for record in print_sheets(study, "--station", 2)] == ["word/noise/5#2.1"]


def test_sheets_are_made_again_as_they_were_and_typed_answers_are_left_alone(study):
    used, unused = print_sheets(study)
    pages = pdf_of(study, unused).read_bytes()
    assert re.search(rb"MediaBox \[ 0 0 595\.\d+ 841\.\d+ \]", pages)
    fill_in(form_of(study, used), {"participant": "P1"})
    typed = form_of(study, used).read_bytes()
    shutil.rmtree(study.results)
    form_of(study, unused).unlink()
    edit(study, 'category_a = "A"', 'category_a = "Dax"')

    assert print_sheets(study, "--again") == [used, unused]
    assert pdf_of(study, unused).read_bytes() == pages and not pdf_of(study, used).exists()
    assert form_of(study, used).read_bytes() == typed and form_of(study, unused).exists()
    print_sheets(study, "--again", "--paper", "Letter")
    assert b"MediaBox [ 0 0 612 792 ]" in pdf_of(study, unused).read_bytes()


def test_a_folder_that_cannot_be_written_costs_no_slot(study, tmp_path):
    (tmp_path / "file").touch()
    assert rademacher("sheets", study.path, "--out", tmp_path / "file").status == 1
    assert states(study) == records(study) == list(study.logs("human").iterdir()) == []


def test_an_interruption_keeps_the_finished_sets_and_gives_back_the_other(study):
    with mock.patch.object(printing, "pdf", side_effect=[b"%PDF", KeyboardInterrupt]):
        ran = rademacher("sheets", study.path)
    assert ran.status != 0 and "made: 1" in ran.output
    assert states(study) == ["printed"] and len(records(study)) == 1


def test_a_slot_that_a_killed_run_left_empty_is_given_back_once_the_run_is_known_dead(study):
    orphan = next(Allocator(Roster(study)).claims(medium="paper"))
    assert f"exclude STUDY {orphan.session}" in rademacher("sheets", study.path, "--again").output
    with mock.patch("experiment.study.machine.has_died", return_value=True):
        rademacher("sheets", study.path, "--again")
    assert states(study) == []


def test_papers_own_texts_can_be_translated_and_then_set_its_sessions_apart(study):
    study = edit(study, "Next come some sums.", "Jetzt kommen Rechenaufgaben.")
    assert "its own filler text" in rademacher("sheets", study.path, "--specimen").output
    assert states(study) == []
    texts = study.path / "sheets.toml"
    texts.write_text('filler = "חשבו בראש"\nstudy_head = "$5 für {a}, $6 für {b}"', encoding="utf-8-sig")
    (record,) = print_sheets(study, "--slots", 1)
    assert [words_on(page)[0] for page in scenes(study, record)[2:4]] == ["$5 für A, $6 für B", "חשבו בראש"]
    assert b"/Subtype /Image" in pdf_of(study, record).read_bytes()
    assert record.protocol != study.protocol()


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ('filer = "x"', "Did you mean 'filler'"),
        ('test = "Press {key_a}"', "only {a}, {b} and {duration}"),
        ("test = “x”", "straight quotes"),
        ('test = "分类"', "lacks 分 类"),
        (f'test = "{"word " * 400}"', "too long"),
        ("format = 2", "Upgrade"),
    ],
    ids=lambda value: value[:12],
)
def test_a_text_that_cannot_be_printed_is_refused_before_a_slot_is_taken(study, texts, message):
    (study.path / "sheets.toml").write_text(texts, encoding="utf-8")
    ran = rademacher("sheets", study.path)
    assert ran.status == 1 and message in ran.output
    assert states(study) == []


def test_the_studys_font_is_used_and_a_long_consent_text_runs_on(tmp_path):
    shutil.copy(DEFAULT_FONT.with_name("DejaVuSerif.ttf"), tmp_path / "ours.ttf")
    study = make_study(tmp_path, {"word/noise/5": 1}, "font=ours.ttf", "consent.text=" + "Read this. " * 500)
    (record,) = print_sheets(study)
    pages = pdf_of(study, record).read_bytes()
    assert b"DejaVuSerif" in pages and b"DejaVuSans" not in pages
    cover, *consent = (" ".join(words_on(page)[:-1]) for page in scenes(study, record)[:3])
    assert "Pages 2 to 3: Consent" in cover
    assert " ".join(consent).count("Read this.") == 500


def test_the_steps_name_the_right_pages_when_they_fill_more_than_one(tmp_path):
    study = make_study(tmp_path / "s", {" + ".join(["word/noise/2"] * 6): 1}, "sums=1")
    pages = [" ".join(words_on(page)) for page in scenes(study, print_sheets(study)[0])]
    named = [int(number) for number in re.findall(r"Page (\d+): The items to study", " ".join(pages))]
    assert named == [number for number, page in enumerate(pages, 1) if page.startswith("Study these")]
    assert len(named) == 6 and named[0] > 3
