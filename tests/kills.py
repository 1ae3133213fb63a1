"""Kills real sessions at random moments: `python -m tests.kills 100 [hanging]`. The test suite runs a few."""

import os
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

from experiment.roster.roster import Roster
from experiment.study.folder import Study
from scripts.bootstrap import virtual_display
from tests.lab import QUICK, make_study, rademacher, record, rows, sit
from tests.workstation import Workstation

SESSION_SECONDS = 4.5

# After so many writes of the log to the study folder, the next never returns.
_HANGING_SHARE = """
import itertools, threading
from experiment.log.copier import LogCopy
write, writes = LogCopy.write, itertools.count()
def hanging(copy, *arguments, **options):
    if copy.path.parent.name == "sessions" and next(writes) >= {}:
        threading.Event().wait()
    write(copy, *arguments, **options)
LogCopy.write = hanging
"""


def kill_study(path, people):
    study = make_study(path, {"word/noise/20": people + 1}, *QUICK, "sums=3")
    sit(study, "whole")  # Without one whole session, `analyze` rightly has nothing to report.
    return study


def kill_once(workstation, study, participant, rng, hanging=False):
    """Answer until the kill falls, check the folder, and return how many answers had to be in it."""
    workstation.run(
        study.path, participant, before=_HANGING_SHARE.format(rng.randrange(8)) if hanging else ""
    )
    killer = threading.Timer(rng.uniform(0, SESSION_SECONDS), workstation.process.kill)
    # The clock starts at the claim, so that kills also fall before the log has been opened.
    claims = Roster(study).folder / "claims"
    before = len(list(claims.glob("*")))
    while len(list(claims.glob("*"))) == before and workstation.process.poll() is None:
        time.sleep(0.002)
    killer.start()
    owed, given = [], None
    while (screen := workstation.next_screen()) is not None:
        owed += [given] if given else []
        given = None
        phase, _, trial = screen.partition(" ")
        if phase == "test":
            key = rng.choice("fj")
            given = (phase, trial, "A" if key == "f" else "B")
            workstation.press(key)
        elif phase in ("filler", "interview"):
            given = (phase, trial, str(rng.randrange(200)))
            workstation.type(given[2] + "\n")
        elif phase not in ("blank", "study", "debrief"):
            time.sleep(0.35)
            workstation.press("j" if phase in ("suspected_random", "knew_study") else "space")
    killer.join()
    assert workstation.finish()[0] == -9

    assert rademacher("status", study.path).status == 0  # It brings home what the share never took.
    logs = list(study.logs("human").glob(f"{participant}_*.csv"))
    kept = {(row["phase"], row["trial"], row["response"]) for log in logs for row in rows(log)}
    if any(answer[0] == "interview" for answer in owed):
        kept.add(("interview", "", record(logs[0])["interview"]["rule"]))
    assert set(owed) <= kept, f"lost {set(owed) - kept}"
    assert (analyzed := rademacher("analyze", study.path)).status == 0, analyzed.output
    if logs and rows(logs[0]):
        states = {each.participant: each.state for each in Roster(study).attempts()}
        assert states[participant] == ("done" if len(rows(logs[0], "test")) == 20 else "stopped")
    return len(owed)


if __name__ == "__main__":
    count, hanging = int(sys.argv[1]), sys.argv[2:] == ["hanging"]
    with tempfile.TemporaryDirectory() as folder, virtual_display() as display:
        os.environ["RADEMACHER_HOME"] = folder
        made: Study = kill_study(Path(folder) / "study", count)
        with Workstation(display) as station:
            answers = [
                kill_once(station, made, f"K{seed}", random.Random(seed), hanging) for seed in range(count)
            ]
    print(f"{count} kills; all {sum(answers)} answers that another screen followed were in the logs.")
