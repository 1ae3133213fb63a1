"""Who each command says is in a study."""

import csv
import re
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from analysis.analyze import analyze
from analysis.reading.problems import NothingToScore
from analysis.registry import read_sample
from analysis.sample.analysis_plan import Choices
from analysis.sample.exclusions import attrition
from experiment.roster.record import RULES
from experiment.session.status import study_status
from tests.lab import rademacher


def by_status(study):
    ran = rademacher("status", study.path, "--sessions")
    assert ran.status == 0, ran.output
    rows = (re.split(r"\s*│\s*", line)[1:-1] for line in ran.output.partition("Sessions")[2].splitlines())
    return sorted(row[0] for row in rows if row[-1:] == ["done"])


def by_analyze(*paths):
    try:
        sessions = analyze(*paths).sessions
    except NothingToScore:
        return []
    return sorted(sessions.participant[~sessions.excluded])


def by_export(study):
    with tempfile.TemporaryDirectory() as folder:
        out, key = Path(folder, "bids"), Path(folder, "key.csv")
        if rademacher("export", study.path, "--bids", out, "--key", key).status:
            return []
        with key.open(encoding="utf-8", newline="") as file:
            real = {row["participant_id"]: row["participant"] for row in csv.DictReader(file)}
        return sorted(real[pseudonym] for pseudonym in by_analyze(out))


def counted(study):
    """The people whom `status` and `analyze` count, which must be the same."""
    people = by_status(study)
    assert people == by_analyze(study.path)
    return people


def same_story(study):
    """`status`, `payments`, attrition and `analyze` must agree on how many met each fate, and on who."""
    status = study_status(study)
    states = {each.session: each.state for each in status.sessions}
    with tempfile.TemporaryDirectory() as folder:
        if not rademacher("payments", study.path, "--out", out := Path(folder, "pay.csv")).status:
            with out.open(encoding="utf-8-sig", newline="") as file:
                paid = [row for row in csv.DictReader(file) if row["state"] != "withdrawn"]
            assert [row["state"] for row in paid] == [states[row["session"]] for row in paid]
            assert {session for session, state in states.items() if state == "done"} <= {
                row["session"] for row in paid
            }
    with suppress(NothingToScore):
        sample = read_sample([study.path], Choices())
        fates, counts = attrition(sample.batch).sum(numeric_only=True), Counter(states.values())
        assert fates.analyzed == counts["done"] + counts["partial"]
        assert (fates.incomplete, fates.excluded, fates.declined) == (
            counts["stopped"],
            counts["excluded"],
            counts["declined"],
        )
        assert sum(fates.get(rule.replace(" ", "_"), 0) for rule in RULES) == counts["left out"]
        analyzed = set(sample.counted.session) if len(sample.scores) else set()
        assert analyzed == {session for session, state in states.items() if state in ("done", "partial")}
