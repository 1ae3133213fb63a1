"""Moves into the study the logs that had to be written outside the study folder."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from experiment.log.reader import Log, read_logs
from experiment.roster.rescue_folders import rescued_logs
from experiment.roster.roster import Roster
from experiment.study.folder import Study
from plumbing import atomic


def move_into_study(study: Study) -> list[Path]:
    """Move this machine's rescued logs into the study, if it can be written; return those that it lacked."""
    arrived, attempts = [], cache(Roster(study).attempts)
    with suppress(OSError):
        if not study.allocation.is_dir() or not (logs := rescued_logs(study, attempts)):
            return []
        states = {attempt.session: attempt.state for attempt in attempts()}
        for log in logs:
            # Without a claim here, it belongs to another copy of this study.
            if log.session in states or log.rows[0]["source"] != "human":
                if states.get(log.session) != "withdrawn":
                    arrived += _copy(log, study.logs(log.rows[0]["source"]) / log.path.name)
                for end in (".json", ".csv"):
                    log.path.with_suffix(end).unlink(missing_ok=True)
    return arrived


def _copy(log: Log, destination: Path) -> list[Path]:
    """Bring the study's copy of a log up to date; return its path if it gained rows."""
    if any(len(there.rows) > len(log.rows) for there in read_logs(destination)):
        return []
    whole, there = log.path.read_bytes(), destination.read_bytes() if destination.exists() else b""
    if not whole.startswith(there):
        # Somebody saved over it, and their file is not ours to replace.
        destination = destination.parent / "rescued" / destination.name
    destination.parent.mkdir(parents=True, exist_ok=True)
    for end in (".json", ".csv"):
        if (source := log.path.with_suffix(end)).exists():
            atomic.replace(destination.with_suffix(end), source.read_bytes())
    atomic.sync_folder(destination.parent)
    return [destination] if whole != there else []
