import gzip
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from analysis.reading.blocks import as_logged
from analysis.reading.discover import EVENT_LOG
from analysis.reading.options import ColumnMap
from analysis.reading.problems import Problems
from analysis.reading.session_data import Table
from analysis.registry import read
from analysis.zhu2009.importing import tables
from analysis.zhu2009.scores import score
from plumbing.errors import UserError
from rademacher.reading import column_map
from tests.analysis.made import PLAIN, answers, plain_rows, save, write_log
from tests.analysis.zhu2009 import runners
from tests.lab import rademacher
from tests.manual import DOCS

CASES = Path(__file__).parents[2] / "cases"
B = "--constant domain=word --code f=A --code j=B"
N = "--constant task=noise --constant n=4 --constant role=train"
K = "--column label=corrAns --column response=key_resp.keys"
JS = f"{B} {N} --column participant=subject --column label=correct_key"
RECIPES = {
    runner: options.replace("\\\n", "")
    for runner, options in re.findall(
        r"(?s)```sh\nrademacher analyze (\w+) (.*?)```",
        (DOCS / "other-software.md").read_text(encoding="utf-8"),
    )
}
ROWS = plain_rows("p1", "word/noise/4", answers(4, 1))


def scored(path, options=""):
    """The people and the reasons in problems.csv, without the cost of a report."""
    words = shlex.split(options)
    given = {}
    for name, value in zip(words[::2], words[1::2], strict=True):
        given.setdefault(name, []).append(value)
    repeated = (given.get(f"--{name}") for name in ("column", "constant", "code", "where", "ignore"))
    batch = read(
        [path],
        column_map(
            *repeated, *(given.get(name, [None])[0] for name in ("--rt-unit", "--encoding", "--headings"))
        ),
    )
    people, test = score(batch)
    return people.assign(rt=test.groupby("session").rt.median()), list(batch.problems.table().reason)


def trials(wrong=0, missed=None, novel=0):
    made = []
    for i in range(20 + novel):
        right, other = ("f", "j") if i % 2 else ("j", "f")
        key = None if i == missed else other if i < wrong or i == 20 else right
        made.append((f"word{i}", "old" if i < 20 else "new", right, key))
    return made


def export_of(runner, folder):
    novel = 4 * (runner == "pavlovia")
    people = {
        "101": trials(5, novel=novel),
        "102": trials(2, novel=novel),
        "103": trials(0, 19 + novel, novel),
    }
    folder.mkdir()
    getattr(runners, runner)(folder, people)
    return folder


@pytest.mark.parametrize("runner", ["jspsych", "builder", "pavlovia", "gorilla", "opensesame", "eprime"])
def test_the_manuals_recipe_scores_the_runners_files_and_names_a_missed_answer(tmp_path, runner):
    people, reasons = scored(export_of(runner, tmp_path / runner), RECIPES[runner])
    assert people[["participant", "accuracy", "rt"]].to_numpy().tolist() == [
        ["101", 0.75, 0.65],
        ["102", 0.9, 0.65],
    ]
    assert list(people.test_error.fillna(-1)) == [0.25 if runner == "pavlovia" else -1] * 2
    assert re.fullmatch(r"Participant 103: row \d+ has no response\.", reasons[0])
    assert reasons[1:] == {"pavlovia": [EVENT_LOG] * 3}.get(runner, [])


def test_a_heading_that_e_prime_has_at_two_levels_is_offered_at_both(tmp_path):
    with pytest.raises(UserError, match=r"each level: Procedure\[Block\] and Procedure\[Trial\]"):
        scored(export_of("eprime", tmp_path / "in"), RECIPES["eprime"].replace("[Trial]", ""))


def test_analyze_and_export_take_a_recipe(tmp_path):
    folder, options = export_of("eprime", tmp_path / "in"), shlex.split(RECIPES["eprime"])
    ran = rademacher("analyze", folder, *options, "--out", tmp_path / "out")
    assert ran.status == 0
    assert list(pd.read_csv(tmp_path / "out" / "sessions.csv").rt_median) == [0.65, 0.65]
    assert rademacher("export", folder, *options, "--bids", tmp_path / "bids").status == 0
    assert list(scored(tmp_path / "bids")[0].accuracy.sort_values()) == [0.75, 0.9]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("other-rows.csv", f"{JS} --where part=sorting --rt-unit ms"),
        ("other-rows.csv", f"{JS} --where PART!=practice --where correct_key!= --rt-unit ms"),
        ("other-rows.csv", f"{JS} --where part=Sorting --where label=f --where label=j --rt-unit ms"),
        ("rt-in-ms.csv", "--rt-unit ms"),
        ("own-task-column.csv", f"{B} {N} {K} --ignore task"),
        ("own-task-column.csv", f"{B} {N} {K} --ignore Task --where task=memory"),
        ("key-lists.csv", f"{B} {N} {K}"),
    ],
)
def test_a_labs_file_is_scored(name, options):
    people, reasons = scored(CASES / name, options)
    assert (people[["task", "accuracy", "fit"]].to_numpy().tolist(), reasons) == ([["noise", 0.75, 1.0]], [])
    assert list(people.rt.dropna()) == pytest.approx([0.65] * ("--rt-unit" in options))


@pytest.mark.parametrize(
    ("name", "options", "people", "reason"),
    [
        ("other-rows.csv", JS, 0, "row 8 has no label.*--where"),
        ("other-rows.csv", f"{JS} --where correct_key!=", 0, "5 answers with the role train.*--where"),
        ("rt-in-ms.csv", "", 1, "--rt-unit ms"),
        (
            "missed-answer.csv",
            f"{B} {K} --constant task=length --constant n=2",
            0,
            "s01: row 6 has no response",
        ),
        ("own-task-column.csv", f"{B} {N} {K}", 1, "task=noise had no effect.*column 'task'.*--ignore task"),
    ],
)
def test_a_labs_file_gets_the_cure(name, options, people, reason):
    found, reasons = scored(CASES / name, options)
    assert len(found) == people
    assert re.search(reason, "\n".join(reasons))


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        *(
            (cell, r"row 2 has no response\.$")
            for cell in ("", "NULL", "None", "null", "undefined", "[]", "[None]")
        ),
        *((cell, "row 2: response is .*a list of several keys") for cell in ("['f', 'j']", '["f","f"]')),
        ("[',']", "response is ','"),
    ],
)
def test_a_response_that_is_not_one_key_leaves_the_person_out(tmp_path, cell, reason):
    rows = [["participant", "corrAns", "key_resp.keys"], ["s", "f", cell], *[["s", "j", "[u'j']"]] * 3]
    people, reasons = scored(save(tmp_path / "t.csv", rows), f"{B} {N} {K}")
    assert people.empty
    assert re.search(reason, reasons[0])


@pytest.mark.parametrize(
    "option",
    [
        "--column rt=time",
        "--code f=A",
        "--where role!=practice",
        "--ignore phase",
        "--rt-unit ms",
        "--constant n=4",
        "--headings a,b",
    ],
)
def test_an_option_without_effect_is_reported_once_for_the_batch(tmp_path, option):
    for who in ("p1", "p2"):
        save(tmp_path / f"{who}.csv", [PLAIN, *plain_rows(who, "word/noise/4", answers(4, 1))])
    people, reasons = scored(tmp_path, option)
    assert (len(people), len(reasons)) == (2, 1)
    assert reasons[0].startswith(f"{option} had no effect")


def test_no_option_touches_a_log_and_each_says_so(tmp_path):
    log = write_log(tmp_path, "Zoë")
    log.write_bytes(log.read_bytes().rstrip())  # Off the fast path.
    options = ["--constant task=x", "--encoding cp1250", "--rt-unit ms", "--where phase=study"]
    people, reasons = scored(tmp_path, " ".join(options))
    assert list(people.participant) == ["Zoë"]
    assert (
        sorted(reason.partition(" had no effect")[0] for reason in reasons if "no effect" in reason)
        == options
    )


def test_an_option_that_a_later_one_overrides_is_reported(capsys):
    assert column_map(None, None, ["f=A", "f=B"], None, None, None, None).codes == {"f": "B"}
    assert "--code f=A had no effect" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            "",
            r"headings are: subject, trial_type, .*, rt\. Add --column participant=HEADING --constant domain=word",
        ),
        ("", "participant may be subject. The label may be correct_key"),
        (
            f"{B} {N} --column participant=subjet --column label=correct_key",
            "participant=subjet names a heading",
        ),
        (
            f"{JS} --where part=test",
            "part=test leaves no row. That column holds 'welcome', 'practice', 'sorting'",
        ),
        (f"{JS} --where prat=sorting", "a column that the table lacks. Did you mean 'part'"),
        ("--rt-unit sec", "Make it s or ms"),
        ("--encoding base64", "There is no encoding 'base64'"),
    ],
)
def test_a_refusal_teaches_the_cure(options, message):
    with pytest.raises(UserError, match=message) as refusal:
        scored(CASES / "other-rows.csv", options)
    assert "no effect" not in str(refusal.value)


def test_many_files_with_the_same_headings_get_the_cure_once(tmp_path):
    with pytest.raises(UserError) as refusal:
        scored(export_of("opensesame", tmp_path / "in"))
    assert (str(refusal.value).count("Its headings are"), str(refusal.value).count("subject-101.csv")) == (
        1,
        3,
    )


def test_rows_that_where_drops_are_never_parsed(tmp_path):
    junk = [["", "", "", "many", "?", "?", "?", "drop", "surplus"], ["p1", "", "", "", "", "", "", "drop"]]
    path = save(tmp_path / "t.csv", [[*PLAIN, "keep"], *junk, *([*row, "1.0"] for row in ROWS)])
    people, reasons = scored(path, "--where keep=1")
    assert (list(people.accuracy), reasons) == ([0.75], [])


def test_where_tells_the_id_007_from_7(tmp_path):
    rows = [row for who in ("007", "7") for row in plain_rows(who, "word/noise/4", answers(4, 1))]
    assert list(scored(save(tmp_path / "t.csv", [PLAIN, *rows]), "--where participant=7")[0].participant) == [
        "7"
    ]


@pytest.mark.parametrize(("last", "people"), [("END OF FILE", 1), ("p", 1), ("p1", 0)])
def test_a_closing_line_is_no_data_but_a_row_that_was_cut_off_is_reported(tmp_path, last, people):
    other = plain_rows("q", "word/noise/4", answers(4, 1))
    found, reasons = scored(save(tmp_path / "t.csv", [PLAIN, *other, *ROWS, [last]]))
    assert (len(found) - 1, bool(reasons)) == (people, last != "END OF FILE")


def test_a_files_name_can_be_the_id_and_a_code_can_be_for_one_column(tmp_path):
    (tmp_path / "s.01.csv.gz").write_bytes(gzip.compress(b"role,label,response\n1,1,1.0\n1,0,1\n0,0,0\n"))
    constants = "--constant participant={file} --constant domain=word --constant task=length --constant n=2"
    codes = "--code role:1=train --code role:0=novel --code 1=A --code 0=B"
    people, reasons = scored(tmp_path / "s.01.csv.gz", f"{constants} {codes}")
    assert (people[["participant", "accuracy", "test_error"]].to_numpy().tolist(), reasons) == (
        [["s.01", 0.5, 0]],
        [],
    )


@pytest.mark.parametrize(("rt", "unit", "warned"), [(0.6, "ms", 1), (650, "s", 0), (12, "", 0), (650, "", 1)])
def test_times_that_do_not_suit_their_unit_get_a_warning(tmp_path, rt, unit, warned):
    path = save(tmp_path / "t.csv", [[*PLAIN, "rt"], *([*row, rt] for row in ROWS)])
    assert len(scored(path, unit and f"--rt-unit {unit}")[1]) == warned


def test_the_encoding_can_be_named(tmp_path):
    path = save(tmp_path / "t.csv", [PLAIN, *plain_rows("Ernő", "word/noise/4", answers(4))], "cp1250")
    people, reasons = scored(path, "--encoding cp1250")
    assert list(people.participant) == ["Ernő"]
    assert reasons == []


def entries(rows, **columns):
    problems = Problems()
    table = Table(
        Path("t.csv"),
        [[*PLAIN, "arm", "block"], *[list(map(str, row)) for row in rows]],
        "",
        ColumnMap(columns),
    )
    return tables.read(table, problems), " ".join(problems.table().reason)


@pytest.mark.parametrize("values", [("10", "2", "0"), ("b10", "b2", "b1")])
def test_blocks_are_read_only_if_they_are_named(values):
    conditions = ("word/noise/4", "word/noise/4", "shape/noise/2")
    rows = [
        [*row, "Long", block]
        for block, condition in zip(values, conditions, strict=True)
        for row in plain_rows("p1", condition, answers(int(condition[-1])))
    ]
    found, _ = entries(rows, arm="arm", block="block")
    (session,) = as_logged(found)
    opened = [row for row in session.events.to_pylist() if row["phase"] == "block"]
    assert [(row["block"], row["domain"], row["row"]) for row in opened] == [
        (1, "shape", 10),
        (2, "word", 6),
        (3, "word", 2),
    ]
    assert (session.identity["protocol"], session.fields) == ("unknown:Long", {})
    found, _ = entries(rows)
    assert [(e.arm, e.block, len(e.events), e.fields) for e in found] == [
        ("Long", "", 8, {}),
        ("Long", "", 2, {}),
    ]


@pytest.mark.parametrize(
    ("column", "cell", "reason"),
    [(7, "short", "arm is both"), (8, "", "row 3 has no block"), (1, "shape", "Make one block's rows agree")],
)
def test_a_person_whose_arm_or_block_is_unclear_is_left_out(column, cell, reason):
    rows = [[*row, "long", 1] for row in ROWS]
    rows[1][column] = cell
    found, reasons = entries(rows, arm="arm", block="block")
    assert (found, reason in reasons) == ([], True)
