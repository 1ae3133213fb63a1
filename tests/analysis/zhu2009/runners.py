"""Made-up sessions, saved in the form that each experiment runner writes.

Each writer takes a folder and {id: trials}. A trial is (word, status, right key, pressed key or None).
"""

import csv
import gzip


def _save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def jspsych(folder, people):
    header = ["success", "trial_type", "subject_id", "rt", "stimulus", "response", "task", "correct_response"]
    for who, trials in people.items():
        keyboard = ["", "html-keyboard-response", who]
        rows = [
            ["true", "preload", who, "", "", "", "", ""],
            [*keyboard, "2310", '<p style="a: 1; b: 2;">Welcome,\n  all</p>', " ", "", ""],
            [*keyboard, "905", "apple", "j", "practice", "f"],
        ]
        for word, _, right, key in trials:
            rows.append([*keyboard, "null", "<div>+</div>", "null", "fixation", ""])
            rows.append([*keyboard, "650" if key else "null", word, key or "null", "test", right])
        rows.append(
            ["", "sketchpad", who, "8040", "data:image/png;base64," + "A" * 200_000, '{"Q0":"no"}', "", ""]
        )
        _save(folder / f"{who}.csv", [header, *rows], quoting=csv.QUOTE_ALL)


def builder(folder, people):
    header = ["word", "corrAns", "welcome.keys", "key_resp.keys", "key_resp.rt", "participant", "session", ""]
    for who, trials in people.items():
        rows = [["", "", "space", "", ""]]
        rows += [[word, right, "", "", ""] for word, _, right, _ in trials]
        rows += [[word, right, "", str(key and [key]), key and [0.65]] for word, _, right, key in trials]
        _save(folder / f"{who}.csv", [header, *([*row, who, "001", ""] for row in rows)], "utf-8-sig")


def pavlovia(folder, people):
    header = ["welcome.keys", "study_loop.thisN", "test_loop.thisN", "status", "corrAns", "key_resp.keys"]
    for who, trials in people.items():
        rows = [["space", "", "", "", "", "", ""]]
        rows += [["", i, "", status, right, "", ""] for i, (_, status, right, _) in enumerate(trials)]
        rows += [
            ["", "", i, status, right, key, key and 0.65] for i, (_, status, right, key) in enumerate(trials)
        ]
        table = [[*header, "key_resp.rt", "participant", "OS"], *([*row, who, "Win32"] for row in rows)]
        _save(folder / f"{who}_sorting_2024-05-01_10h00.00.000.csv", table, "utf-8-sig", lineterminator="\n")
        events = gzip.compress(b"10:00:01.500\tDATA\t1.5\tKeydown: space\n")
        (folder / f"{who}_sorting_2024-05-01_10h00.00.000.log.gz").write_bytes(events)


def gorilla(folder, people):
    header = [
        "Participant Private ID",
        "Screen Name",
        "Zone Type",
        "Reaction Time",
        "Response",
        "Timed Out",
        "ANSWER",
    ]
    letters = {"f": "A", "j": "B"}
    rows = []
    for who, trials in people.items():
        rows += [[who, "", "", "", "", "", ""], [who, "Screen 1", "continue_button", "2310.5", "", "", ""]]
        for _, _, right, key in trials:
            answer = (
                ["response_keyboard", "650", letters[key], ""]
                if key
                else ["timelimit_screen", "3000", "", "1"]
            )
            rows.append([who, "cross", "timelimit_screen", "499.9", "", "", letters[right]])
            rows.append([who, "answer", "content_text", "0", "SHOWN", "", letters[right]])
            rows.append([who, "answer", *answer, letters[right]])
    numbered = ([i, *row] for i, row in enumerate(rows, 1))
    _save(
        folder / "data_exp_1-v1_task-abcd.csv",
        [["Event Index", *header], *numbered, ["END OF FILE"]],
        "utf-8-sig",
    )


def opensesame(folder, people):
    header = [
        "acc",
        "correct_response",
        "part",
        "practice",
        "response",
        "response_time",
        "subject_nr",
        "title",
    ]
    for who, trials in people.items():
        rows = [["undefined", "f", "test", "yes", "j", "905"]]
        rows += [["0", right, "study", "no", "j", "905"] for _, _, right, _ in trials]
        rows += [["50", right, "test", "no", str(key), "650"] for _, _, right, key in trials]
        table = [header, *([*row, who, "Sorting"] for row in rows)]
        _save(folder / f"subject-{who}.csv", table, quoting=csv.QUOTE_ALL, lineterminator="\n")


def eprime(folder, people):
    header = [
        "ExperimentName",
        "Subject",
        "Session",
        "Block",
        "Procedure[Block]",
        "Procedure[Trial]",
        "Probe.CRESP",
        "Probe.RESP",
        "Probe.RT",
    ]
    rows = []
    for who, trials in people.items():
        own = [["StudyProc", "NULL", "NULL", "NULL"] for _ in trials]
        own += [["TestProc", right, key, 650 if key else 0] for _, _, right, key in trials]
        rows += [["sorting", who, 1, block, "BlockProc", *row] for block, row in enumerate(own, 1)]
    _save(folder / "merged.txt", [[r"C:\Lab\sorting, all.emrg3"], header, *rows], "utf-16", delimiter="\t")
