"""Tables with missed answers, without headings, or with `correct` in place of a label."""

import re
import shlex
import shutil

import pandas as pd
import pytest

import rademacher as api
from analysis.reading.options import ColumnMap
from analysis.registry import read
from analysis.zhu2009.scores import by_person, score
from plumbing.errors import UserError
from tests.analysis.made import PLAIN, answers, plain_rows, save
from tests.analysis.zhu2009.test_other_software import CASES, RECIPES, scored, trials
from tests.lab import make_study, rademacher

K = "--constant domain=word --constant task=noise --constant n=10 --constant role=train"
BARE = f"{K} --constant participant={{file}} --code 1=A --code 2=B"
HEADED = f"{BARE} --rt-unit ms --headings trial,label,response,rt"
KEYS = f"{K} --column response=key --code f=A --code j=B"
CORRECT = f"{KEYS} --column correct=correct"
NUMBERS = [line.split(",") for line in (CASES / "no-headings/test_1.csv").read_text().split()]
"""One person's trial, label, response and time, with 9 of 10 right."""
CORRECT_ONLY = (CASES / "correct-only.csv").read_text()


def text_of(rows, separator=",", cell="{}"):
    return "".join(separator.join(cell.format(int(each)) for each in row) + "\n" for row in rows)


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "options", "complexity", "reasons"),
    [
        (
            "missed-in-one-block.csv",
            f"{K} --column block=cycle",
            1.2889,
            [r"Participant b: in block 2, row \d+ has no response\. Only blocks 1 and 3 can be scored\."],
        ),
        ("no-headings", HEADED, 1.2, []),
        ("correct-only.csv", CORRECT, 1.2, []),
    ],
)
def test_everyone_in_a_labs_file_counts(name, options, complexity, reasons):
    blocks, found = scored(CASES / name, options)
    people = by_person(blocks)
    assert (len(people), round(people.fit.mean(), 4)) == (3, complexity)
    assert all(re.fullmatch(*pair) for pair in zip(reasons, found, strict=True))


@pytest.mark.parametrize("cell", ["", "x", "['A', 'B']"])
def test_a_person_is_left_out_only_if_no_block_is_whole(tmp_path, cell):
    rows = []
    for who, spoilt in (("one", [1]), ("both", [1, 2])):
        for block in (1, 2):
            own = [[*row, block] for row in plain_rows(who, "word/noise/4", answers(4, 1))]
            if block in spoilt:
                own[0][PLAIN.index("response")] = cell
            rows += own
    batch = read([save(tmp_path / "t.csv", [[*PLAIN, "block"], *rows])], ColumnMap({"block": "block"}))
    assert score(batch)[0][["participant", "block"]].to_numpy().tolist() == [["one", 2]]
    assert list(batch.problems.table().level) == ["left out", "warning"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.txt", text_of(NUMBERS, "", "{:16.7e}")),
        ("s.dat", text_of(NUMBERS, "", "{:.7e}\t")),
        ("s.txt", "% subject 3, second visit\n" + text_of(NUMBERS, "\t")),
        ("s.txt", "# trial label response rt\n" + text_of(NUMBERS, " ", "{:.18e}")),
        ("s.txt", "trial label response rt\n" + text_of(NUMBERS, " ")),
        ("s.csv", "Sorting,,,\n\n" + text_of(NUMBERS)),
        ("s.csv", text_of(NUMBERS, "", ",{}")),
        ("s.csv", text_of(NUMBERS, ";", "{},0")),
        ("s.csv", "RT,Response,Label,Trial\n" + text_of(row[::-1] for row in NUMBERS)),
    ],
)
def test_files_with_and_without_headings_share_a_folder(tmp_path, name, text):
    shutil.copy(CASES / "no-headings/test_1.csv", tmp_path)
    written(tmp_path / name, text)
    people, reasons = scored(tmp_path, HEADED)
    assert (people[["accuracy", "rt"]].round(4).to_numpy().tolist(), reasons) == ([[0.9, 0.9045]] * 2, [])


def test_the_key_n_is_no_heading_and_an_id_in_scientific_notation_is_plain(tmp_path):
    path = written(tmp_path / "t.txt", "1.2000000e+01 y y\n" * 9 + "1.2000000e+01 y n\n")
    people, _ = scored(path, f"{K} --headings participant,label,response --code y=A --code n=B")
    assert people[["participant", "accuracy"]].to_numpy().tolist() == [["12", 0.9]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (text_of(NUMBERS), BARE, "name its 4 columns in order with --headings"),
        (text_of(NUMBERS, "  "), BARE, "name its 4 columns in order with --headings"),
        (text_of(NUMBERS), f"{BARE} --headings label,response,rt", "It has 4 columns, but .* names 3"),
        (text_of(NUMBERS), f"{BARE} --headings a,b,label,response,rt", "It has 4 columns, but .* names 5"),
        (text_of(NUMBERS), f"{BARE} --headings a,b,response,rt", "--headings has no column for label"),
        (text_of(NUMBERS[1:], " ") + "10 2  1\n", HEADED, "Row 10 has 3 values between spaces"),
        ("No,Key,Cat,Time\n" + text_of(NUMBERS), HEADED, "Row 1 has headings of its own"),
    ],
)
def test_a_file_that_the_headings_do_not_suit_is_left_out(tmp_path, text, options, message):
    with pytest.raises(UserError) as refusal:
        scored(written(tmp_path / "s.txt", text), options)
    ((_, reason, level),) = refusal.value.problems.itertuples(index=False)
    assert (level, bool(re.search(message, reason))) == ("left out", True), reason


@pytest.mark.parametrize("mark", ".,")
def test_a_time_with_a_mark_for_thousands_is_not_read_as_one_millisecond(tmp_path, mark):
    path = written(tmp_path / "s.csv", "1;1;1;700\n" * 3 + f"2;2;2;1{mark}034\n" * 7)
    people, reasons = scored(path, HEADED)
    assert (list(people.rt), reasons) == ([1.034], [])


def test_notes_among_files_without_headings_stay_notes(tmp_path):
    shutil.copy(CASES / "no-headings/test_1.csv", tmp_path)
    written(tmp_path / "readme.txt", "Run in the spring.\nThe third person came late and was sent home.\n")
    constants = {"participant": "{file}", "domain": "word", "task": "noise", "n": 10, "role": "train"}
    options = ColumnMap(constants=constants, codes={1: "A", 2: "B"}, headings=",label,response,")
    assert list(read([tmp_path], options).problems.table().level) == ["note"]


def test_the_manuals_recipes_work_and_models_and_power_take_them(tmp_path):
    (tmp_path / "in").mkdir()
    codes, rows = {"f": 1, "j": 2}, [["participant", "key", "acc"]]
    for wrong in (2, 5):
        own = [[i, codes[right], codes[key], 650] for i, (_, _, right, key) in enumerate(trials(wrong))]
        save(tmp_path / "in" / f"{wrong}.csv", own)
        rows += [[wrong, key, key == right] for _, _, right, key in trials(wrong)]
    assert list(scored(save(tmp_path / "t.csv", rows), RECIPES["scored"])[0].accuracy) == [0.9, 0.75]
    assert list(scored(tmp_path / "in", RECIPES["matlab"])[0].accuracy) == [0.9, 0.75]
    options = [tmp_path / "in", *shlex.split(RECIPES["matlab"]), "--out", tmp_path / "out"]
    study = make_study(tmp_path / "study", {"word/noise/20": 2}).path
    quick = ["--model", "constant", "--replicates", 20, "--jobs", 1]
    assert rademacher("models", study, *quick, "--data", *options).status == 0
    assert len(pd.read_csv(tmp_path / "out" / "model_ranking.csv")) > 0
    assert rademacher("power", *options).status == 0


@pytest.mark.parametrize(
    ("right", "wrong", "options"),
    [
        ("True", "FALSE", ""),
        ("1.0", "0.0", ""),
        ("Correct", "incorrect", ""),
        ("y", "n", ""),
        ("2", "1", "--code correct:2=1 --code correct:1=0"),
    ],
)
def test_right_and_wrong_may_be_spelt_in_any_usual_way(tmp_path, right, wrong, options):
    text = re.sub(r"(?m)[01]$", lambda cell: right if cell[0] == "1" else wrong, CORRECT_ONLY)
    people, reasons = scored(written(tmp_path / "t.csv", text), f"{CORRECT} {options}")
    assert (list(people.accuracy), reasons) == ([0.9, 0.8, 0.7], [])


def test_the_codes_of_responses_do_not_apply_to_correct(tmp_path):
    path = written(tmp_path / "t.csv", CORRECT_ONLY.replace(",f,", ",0,").replace(",j,", ",1,"))
    options = f"{K} --column response=key --column correct=correct --code 0=A --code 1=B"
    assert list(scored(path, options)[0].accuracy) == [0.9, 0.8, 0.7]


def test_correct_gives_the_response_where_the_label_is_known():
    people, _ = scored(CASES / "correct-only.csv", CORRECT.replace("response=", "label="))
    assert list(people.accuracy) == [0.9, 0.8, 0.7]


def test_a_missed_answer_that_the_runner_scored_0_is_no_wrong_answer(tmp_path):
    text = CORRECT_ONLY.replace("2,f,0", "2,None,0") + "3,,\n"
    people, reasons = scored(written(tmp_path / "t.csv", text), CORRECT)
    assert (list(people.participant), reasons) == (["3", "4"], ["Participant 2: row 11 has no response."])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CORRECT_ONLY, KEYS, "Add --column correct=correct"),
        (CORRECT_ONLY.replace("2,f,0", "2,f,2"), CORRECT, "Row 11: .* holds '2'.*--code correct:2=0"),
        (CORRECT_ONLY, f"{CORRECT} --code correct:2=A", "must end in 1 for a right answer"),
    ],
)
def test_a_refusal_names_the_option_for_correct(tmp_path, text, options, message):
    with pytest.raises(UserError, match=message):
        scored(written(tmp_path / "t.csv", text), options)


@pytest.mark.parametrize(
    "options",
    [
        "--column label=correct --code 1=A --code 0=B",
        "--constant label=A",
        "--column label=key --column correct=correct",
    ],
)
def test_labels_that_cannot_be_right_are_refused(options):
    with pytest.raises(UserError, match="--column correct"):
        scored(CASES / "correct-only.csv", f"{KEYS} {options}")


@pytest.mark.parametrize(("options", "protocols"), [("", 2), ("--column arm=arm", 2), ("--ignore arm", 1)])
def test_a_column_called_arm_is_the_arm(tmp_path, options, protocols):
    for who, arm in enumerate("xy"):
        rows = plain_rows(f"p{who}", "word/noise/4", answers(4, 1))
        save(tmp_path / f"{who}.csv", [[*PLAIN, "arm"], *([*row, arm] for row in rows)])
    people, reasons = scored(tmp_path, options)
    assert (len(people), people.protocol.nunique(), reasons) == (2, protocols, [])


@pytest.mark.parametrize("name", ["where", "columns", "constants", "codes"])
@pytest.mark.parametrize("given", [["a=b"], "a=b"])
def test_a_script_is_told_which_arguments_are_dictionaries(name, given):
    with pytest.raises(UserError, match=f"{name} must be a dictionary"):
        api.analyze(CASES / "correct-only.csv", **{name: given})


def test_another_programs_data_file_is_named_in_a_folder_and_alone(tmp_path):
    (tmp_path / "s1.edat2").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(50))
    for path in (tmp_path, tmp_path / "s1.edat2"):
        with pytest.raises(UserError, match=r"an E-Prime data file.*E-DataAid"):
            read([path])
