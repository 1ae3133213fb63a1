"""The folders on this machine that hold a log until it is safe in the study folder."""

import filecmp
import time
from collections.abc import Callable
from pathlib import Path

from experiment.log.reader import Log, read_logs
from experiment.roster.record import Record
from experiment.roster.roster import Roster
from experiment.study import machine
from experiment.study.folder import Study, digest

_LONGEST_SCREEN_SECONDS = 3600


def rescue_folders(study: Study) -> list[Path]:
    """This study's rescue folders, in the order in which they are tried.

    They are named after the study's seed, which stays when its folder is renamed or its drive gets another letter.
    """
    return machine.rescue_folders(digest(study.schedule_seed()))


def rescued_logs(study: Study, attempts: Callable[[], list[Record]] | None = None) -> list[Log]:
    """The logs in the rescue folders of which this study lacks something."""
    return [log for log in waiting_logs(study, attempts) if not has_all_of(study, log)]


def waiting_logs(study: Study, attempts: Callable[[], list[Record]] | None = None) -> list[Log]:
    """The logs that are waiting in the rescue folders. Every session is written there first, so running ones are not.

    `attempts` gives the study's, for a caller that needs them too. It is called only if there are logs.
    """
    attempts = attempts or Roster(study).attempts
    paths = (path for folder in rescue_folders(study) for path in sorted(folder.glob("[!.]*.csv")))
    logs = [log for path in paths for log in read_logs(path)]
    running = {each.session for each in attempts() if each.state == "running"} if logs else ()
    return [log for log in logs if log.status or not (log.session in running or _may_be_running(log))]


def has_all_of(study: Study, log: Log) -> bool:
    """Whether the study holds exact copies of a rescued log and its .json."""
    there = study.logs(log.rows[0]["source"]) / log.path.name
    try:
        return all(
            filecmp.cmp(log.path.with_suffix(end), there.with_suffix(end), shallow=False)
            for end in (".csv", ".json")
        )
    except OSError:
        return False


def _may_be_running(log: Log) -> bool:
    """Whether an unfinished log may be of a rehearsal that is under way. It has no claim that could tell."""
    is_rehearsal = log.rows[0]["source"] != "human"
    return is_rehearsal and abs(time.time() - log.path.stat().st_mtime) < _LONGEST_SCREEN_SECONDS
