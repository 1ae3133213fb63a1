import bz2
import csv
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plumbing import tables
from plumbing.errors import UserError
from plumbing.tables import parse_number, parse_table, parse_worksheets, read_rows, read_worksheets
from tests.stimuli.materials import CASES, ROOT

ROWS = [["word", "rating"], ["café", "-1,5"], ["null", "2,25"], ["007", "3,0"]]


def text_of(rows, delimiter=",", newline="\r\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_rows(encoding, delimiter, newline):
    assert parse_worksheets(text_of(ROWS, delimiter, newline).encode(encoding)) == {"": ROWS}


def test_titles_blank_rows_and_a_sep_line_keep_their_row_numbers():
    data = b"sep=;\nRatings, spring\n;\n word ; rating\na;1,5"
    assert parse_worksheets(data)[""] == [[], ["Ratings, spring"], [], ["word", "rating"], ["a", "1,5"]]


def test_a_workbook_reads_as_it_looks(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    sheet["A3"], sheet["B3"], sheet["C3"], sheet["D3"] = 7, 7.0, 1.5, " NA "
    sheet["A3"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    assert read_rows(tmp_path / "t.xlsx") == [[], [], ["007", "7", "1.5", "NA"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'a,b\n1,"2\n3,4\n', "Row 2 opens a quote"),
        (b"PK\x03\x04junk", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0junk", "has a password"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b"\x81" * 50, "not text"),
        (None, "cannot be read"),
    ],
)
def test_what_is_no_table_is_refused_with_the_file_and_the_cause(tmp_path, data, cause):
    if data:
        (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(UserError, match=rf"t\.csv: .*{cause}"):
        read_rows(tmp_path / "t.csv")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 3)
    (tmp_path / "t.csv").write_text(text_of(ROWS), encoding="utf-8")
    with pytest.raises(UserError, match="limit"):
        read_rows(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("cell", "value"), [("1,5", 1.5), ("−2.5", -2.5), (" +1 ", 1), (",5", 0.5), ("1E-2", 0.01)]
)
def test_numbers_are_read_as_people_type_them(cell, value):
    assert parse_number(cell) == value


@pytest.mark.parametrize("cell", ["", "nan", "inf", "1e999", "1_0", "1,234.5", "1 2", "NA"])
def test_anything_else_is_not_a_number(cell):
    with pytest.raises(ValueError, match="not a number"):
        parse_number(cell)


@settings(derandomize=True, max_examples=150, database=None, deadline=None)
@given(st.binary(max_size=80))
def test_any_bytes_give_rows_of_text_or_a_message(data):
    try:
        cells = [cell for row in parse_worksheets(data)[""] for cell in row]
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert all(cell == cell.strip() for cell in cells)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "miłość radość słońce ból"),
        ("cp1250", "láska štěstí přítel válka smrt hněv"),
        ("cp1251", "любовь радость солнце война боль"),
        ("koi8-r", "любовь радость солнце война боль"),
        ("cp1253", "αγάπη χαρά ήλιος πόλεμος πόνος"),
        ("cp1254", "aşk sevinç güneş savaş acı ölüm"),
        ("gbk", "爱情 快乐 阳光 友谊 死亡 战争 痛苦 愤怒"),
        ("big5", "愛情 快樂 陽光 友誼 死亡 戰爭"),
        ("cp932", "愛情 よろこび 太陽 戦争 かなしみ"),
        ("cp949", "사랑 기쁨 햇빛 전쟁 고통"),
        *(("cp1252", words) for words in ("naïve", "señor niño", "£5")),
        # chardet's default call takes several of these for another encoding.
        *(("cp1252", words) for words in ("Grüße", "Åsa", "it’s", "città più", "Søren", "João")),
    ],
)
def test_text_that_is_not_utf8_keeps_its_letters_and_gets_a_note(encoding, words):
    rows = [["word", "valence"], *([word, "8,5"] for word in words.split())]
    table = parse_table(text_of(rows, ";").encode(encoding))
    assert table.rows == rows
    assert table.note.startswith("Read as ") and words.split()[0] in table.note


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_table_is_seen(encoding):
    text = (
        ("BMI" if encoding == "utf-8" else "age")
        + ",participant\n"
        + "".join(f"20,someone{i}\n" for i in range(20_000))
        + "21,Jürgen Müller-Weiß"
    )
    table = parse_table(text.encode(encoding))
    assert (table.rows[-1], bool(table.note)) == (["21", "Jürgen Müller-Weiß"], encoding != "utf-8")


def test_a_named_encoding_overrides_the_guess_or_is_refused():
    assert parse_table("word\nBär\n".encode("mac_roman"), "Macintosh").rows == [["word"], ["Bär"]]
    with pytest.raises(UserError, match="not valid utf-8"):
        parse_table("word\nBär\n".encode("cp1252"), "UTF8")


def zipped(**members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name.replace("_", "."), data)
    return out.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped(t_csv=data, README_txt="Cite us")]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_table_is_read_unless_it_is_damaged_or_too_large(monkeypatch, pack):
    data = pack(text_of(ROWS).encode())
    assert parse_table(data).rows == ROWS
    assert list(parse_worksheets(pack((CASES / "words-two-sheets.xlsx").read_bytes())))[:2] == [
        "pleasant",
        "unpleasant",
    ]
    with pytest.raises(UserError, match="Download or save it again"):
        parse_table(data[:-30])
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="unpacks to over"):
        parse_table(data)


def test_an_archive_of_several_tables_is_to_be_unpacked():
    with pytest.raises(UserError, match=r"2 tables, a\.csv and b\.csv\. Unpack"):
        parse_table(zipped(a_csv="x", b_csv="y"))


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_other_workbooks_read_like_the_same_cells_in_xlsx(suffix):
    path = CASES / "words-two-sheets.xlsx"
    assert read_worksheets(path.with_suffix(suffix)) == read_worksheets(path)


def test_a_log_is_read_without_the_slow_imports_of_guessing():
    code = (
        "import sys; from experiment.log.parsing import parse_log_or_table as parse;"
        "assert parse(b'format,paradigm,x\\n1,a;b,\\xc3\\xab\\n').rows[1] == ['1', 'a;b', '\\xeb'];"
        "assert not {'chardet', 'clevercsv', 'openpyxl', 'python_calamine'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
