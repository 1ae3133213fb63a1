"""Who each command says is in a study."""

import csv
import re
import tempfile
from pathlib import Path

from analysis.analyze import analyze
from analysis.reading.problems import NothingToScore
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
