"""`status` and `run` in a study that holds many sessions, against the same commands in an empty one.

The sessions are copies of one scripted session of 140 test answers, each with its own ids, claim, heartbeat,
reservation and true checksum. `run` is timed to its first screen, under Xvfb. The first `status` on a machine
has no cache; the other figures are medians of calls that take turns. Each `run` is killed, so the `status` after it
also has a log to move into the study, and is timed apart.
"""

import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.launch import until_first_screen
from benchmarks.result import Result
from experiment.log import files
from experiment.roster import ids
from experiment.roster.roster import Roster
from experiment.roster.schedule import Slot
from experiment.study.folder import Study
from scripts.bootstrap import virtual_display
from tests.lab import make_study, record, sit

TARGETS = {1_200: 1.5, 10_000: 3.0}
ROUNDS = 5
_CONDITION = "word/length/40"


def _filled(folder: Path, sessions: int) -> Study:
    study = make_study(folder, {_CONDITION: sessions + 120})
    if not sessions:
        return study
    log, roster = sit(study, "FIRST").log, Roster(study)
    table, saved = log.read_bytes(), record(log)
    for number in range(2, sessions + 1):
        who, session, slot = f"P{number}", f"s{number:012}", Slot(_CONDITION, 1, number)
        names = {"participant": who, "session": session, "slot": str(slot)}
        copy = table
        for key, name in names.items():
            copy = copy.replace(saved[key].encode(), name.encode())
        path = log.with_name(f"{who}_{session}.csv")
        path.write_bytes(copy)
        for file, content in (
            (path.with_suffix(".json"), saved | names | {"csv_sha256": hashlib.sha256(copy).hexdigest()}),
            (roster.claim_file(slot, 1), {"session": session, "medium": "screen"}),
            (roster.heartbeat_file(session), {"outcome": "done"}),
            (ids.reservation(study, who), names),
        ):
            file.write_bytes(files.to_json(content))
    return study


def _status(study: Study) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "rademacher", "status", study.path], check=True, capture_output=True
    )
    return time.perf_counter() - start


def run() -> list[Result]:
    times: dict[tuple[str, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder, virtual_display() as display:
        studies = {size: _filled(Path(folder, str(size)), size) for size in (0, *TARGETS)}
        os.sync()
        time.sleep(4)  # Files that are younger are not cached.
        _status(studies[0])
        first = {size: _status(study) for size, study in studies.items()}
        for number in range(ROUNDS):
            for size, study in studies.items():
                ours = ["-m", "rademacher", "run", str(study.path), "--participant", f"N{number}", "--follow"]
                times.setdefault(("status", size), []).append(_status(study))
                times.setdefault(("run", size), []).append(until_first_screen(ours, display))
                times.setdefault(("after a crash", size), []).append(_status(study))
        for size in TARGETS:
            if (done := sum(each.state == "done" for each in Roster(studies[size]).attempts())) != size:
                raise RuntimeError(f"only {done} of {size} sessions were counted")
    usual = {key: statistics.median(each) for key, each in times.items()}
    return (
        [
            Result(
                f"{command} with {size:,} sessions",
                usual[command, size],
                usual[command, 0],
                "s",
                f"at most {most}",
                usual[command, size] <= most * usual[command, 0],
            )
            for command in ("status", "run")
            for size, most in TARGETS.items()
        ]
        + [
            Result(
                f"status after a crash, with {size:,}",
                usual["after a crash", size],
                usual["after a crash", 0],
                "s",
            )
            for size in TARGETS
        ]
        + [
            Result(f"The first status with {size:,}, without a cache", first[size], first[0], "s")
            for size in TARGETS
        ]
    )
