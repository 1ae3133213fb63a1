"""Moves into the study the logs that had to be written outside the study folder."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from experiment.log import files
from experiment.log.copier import DESTINATION, LogCopy
from experiment.log.reader import Log, read_logs
from experiment.roster import on_this_machine
from experiment.roster.marks import Marks
from experiment.roster.rescue_folders import has_all_of, waiting_logs
from experiment.roster.roster import Roster
from experiment.roster.withdrawal import Withdrawal
from experiment.session.background import run_with_timeout
from experiment.study.folder import Study
from plumbing import atomic
from plumbing.errors import UserError


def move_into_study(study: Study) -> list[Path]:
    """Move this machine's rescued logs into the study, if it can be written; return those that it lacked.

    A copy of the study gets them too, but a log stays on this machine until the folder where it ran has it. The log
    of someone who said no after the debrief is erased instead, with all else of theirs in the study.
    """
    arrived, attempts = [], cache(Roster(study).attempts)
    with suppress(OSError):
        if not study.allocation.is_dir() or not (logs := waiting_logs(study, attempts)):
            return []
        states = {attempt.session: attempt.state for attempt in attempts()}
        refused = on_this_machine.withdrawn_here()
        for log in logs:
            # Without a claim here, it belongs to another copy of this study.
            if log.session not in states and log.rows[0]["source"] == "human":
                continue
            if log.session in refused and log.session in states:
                with suppress(UserError):
                    Withdrawal.of(study, log.session).carry_out()
            elif states.get(log.session) == "withdrawn":
                LogCopy(log.path).remove()
            else:
                if not has_all_of(study, log):
                    arrived += _copy(log, study.logs(log.rows[0]["source"]) / log.path.name)
                run_with_timeout(partial(_leave_for_good, log, study))
    return arrived


def _leave_for_good(log: Log, study: Study) -> None:
    """Remove a rescued log that the study now has, unless it ran in another folder that cannot be given it."""
    ran_in = files.read_json(log.path.with_suffix(DESTINATION)).get("log")
    with suppress(OSError, UserError):
        if ran_in and not (other := Study.open(Path(ran_in).parent.parent)).path.samefile(study.path):
            if files.read_json(other.allocation / "schedule.json").get("seed") != study.schedule_seed():
                return
            if log.session not in Marks.of([other.path]).withdrawn:
                _copy(log, Path(ran_in))
        LogCopy(log.path).remove()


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
