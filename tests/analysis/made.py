"""Logs and tables made for the tests, written without the product's own writer."""

import csv
import hashlib
import io
import json
import random

from experiment.log.columns import COMMON
from experiment.paradigms.zhu2009.columns import COLUMNS
from plumbing.tables import as_text

HEADER = [column.name for column in (*COMMON, *COLUMNS) if not column.optional]
PLAIN = ["participant", "domain", "task", "n", "role", "label", "response"]
OTHER = {"A": "B", "B": "A"}


def csv_text(rows, delimiter=",", newline="\r\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return out.getvalue()


def save(path, rows, encoding="utf-8", **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(csv_text(rows, **dialect).encode(encoding))
    return path


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def answers(n, wrong=0, novel=0, novel_wrong=0):
    """(item, role, label, response), with exactly so many errors."""
    return [
        (f"{i:03}", role, "AB"[i % 2], "AB"[(i + (i < errors)) % 2])
        for role, size, errors in (("train", n, wrong), ("novel", novel, novel_wrong))
        for i in range(size)
    ]


def plain_rows(participant, condition, given):
    return [[participant, *condition.split("/"), *answer[1:]] for answer in given]


def write_log(folder, participant, condition="shape/noise/5", given=None, *, stop_after=None, **changes):
    """`changes` are identity columns, status (None: killed), rt, sums_right, lasted, or keys of the .json."""
    domain, task, n = condition.split("/")
    given = answers(int(n)) if given is None else given
    session = hashlib.sha256(f"{folder.name}{participant}{condition}".encode()).hexdigest()[:12]
    identity = {"format": 1, "paradigm": "zhu2009", "participant": participant, "session": f"s{session}"}
    identity |= {"source": "human", "medium": "screen", "condition": condition}
    identity |= {"stimulus_set": f"{domain}s-1a2b3c4d", "protocol": "5e6f7a8b"}
    identity |= {name: changes.pop(name) for name in list(changes) if name in identity}
    status, rt = changes.pop("status", "finished"), changes.pop("rt", 0.8125)
    sums_right, lasted = changes.pop("sums_right", 10), changes.pop("lasted", 180.004)

    start = {"sampling": "with_replacement", "test_trials": len(given), "study_seconds": 180.0, "item_px": 96}
    events = [{"phase": "start", **start}]
    events += [{"phase": "practice", "item": "A", "label": "A", "response": "B", "rt": 0.1}] * 4
    studied = [answer for answer in given if answer[1] == "train"]
    events += [
        {"phase": "study", "item": i, "role": r, "label": label, "rt": lasted} for i, r, label, _ in studied
    ]
    events += [
        {
            "phase": "filler",
            "item": f"{20 + i} + 11",
            "label": 31 + i,
            "response": 31 + i + (i >= sums_right),
            "rt": 3.0,
        }
        for i in range(10)
    ]
    events += [
        {
            "phase": "test",
            "item": item,
            "role": role,
            "label": label,
            "response": response,
            "rt": round(rt + i / 1e4, 6),
        }
        for i, (item, role, label, response) in enumerate(given[:stop_after])
    ]
    events += [{"phase": "end", "status": status}] if status else []
    constant = identity | {"domain": domain, "task": task, "n": n}
    rows = [
        constant | {"trial": i + 1, "onset": round(i * 1.2345, 4)} | event for i, event in enumerate(events)
    ]
    stem = "".join(c if c.isalnum() else "-" for c in participant) + "_" + identity["session"]
    cells = [[as_text(str(row.get(name, ""))) for name in HEADER] for row in rows]
    path = save(folder / f"{stem}.csv", [HEADER, *cells])
    sidecar = (
        identity
        | {"status": status or "running", "settings": {"sums": 10}, "plan": [a[0] for a in given]}
        | changes
    )
    for name, answer in sidecar.get("fields", {}).items():
        question = {"number": True} if answer.isdecimal() else {} if "@" in answer else {"choices": [answer]}
        sidecar["settings"] = {"fields": {}} | sidecar["settings"]
        sidecar["settings"]["fields"].setdefault(name, question)
    if status:
        sidecar["csv_sha256"] = hashlib.sha256(path.read_bytes()).hexdigest()
    path.with_suffix(".json").write_text(json.dumps(sidecar), encoding="utf-8")
    return path


def session_of(path):
    return path.stem.rpartition("_")[2]


def mark(study, kind, path, reason="fire alarm"):
    folder = study / "allocation" / kind
    folder.mkdir(parents=True, exist_ok=True)
    content = {"format": 1, "session": session_of(path), "reason": reason}
    (folder / f"{session_of(path)}.json").write_text(json.dumps(content), encoding="utf-8")


def paper_design(accuracy, seed=0):
    """The 120 people as (participant, condition, answers), right with `accuracy(domain, task, n, role)`."""
    rng = random.Random(seed)
    conditions = [(domain, "noise", n) for domain in ("shape", "word") for n in (5, 10, 20, 40)] * 10
    rules = [("shape", "threshold"), ("shape", "band"), ("word", "emotion"), ("word", "length")]
    conditions += [(domain, task, n) for domain, task in rules for n in (5, 40)] * 5
    for person, (domain, task, n) in enumerate(conditions, 1):
        given = []
        for role in ["train"] * n + ["novel"] * (0 if task == "noise" else 100):
            label = rng.choice("AB")
            right = rng.random() < accuracy(domain, task, n, role)
            given.append((f"{rng.randrange(321):03}", role, label, label if right else OTHER[label]))
        yield f"P{person}", f"{domain}/{task}/{n}", given


def learner(domain, task, n, role):
    """Has each of the paper's five properties, strongly."""
    if task == "noise":
        return {
            "shape": {5: 0.88, 10: 0.66, 20: 0.6, 40: 0.56},
            "word": {5: 0.95, 10: 0.92, 20: 0.84, 40: 0.72},
        }[domain][n]
    return 0.95 if role == "train" else {"shape": {5: 0.8, 40: 0.93}, "word": {5: 0.55, 40: 0.78}}[domain][n]


def guesser(domain, task, n, role):
    return 0.5


def save_design(path, accuracy, seed=0):
    return save(
        path, [PLAIN, *(row for person in paper_design(accuracy, seed) for row in plain_rows(*person))]
    )
