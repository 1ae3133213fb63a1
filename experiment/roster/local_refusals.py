"""The sessions of which this machine knows that the participant said no after the debrief.

The study folder may be out of reach at that moment, or may have been copied just before. So the machine that heard the
answer keeps the session's random id, and nothing else, for every command that is run on it.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from experiment.log import data_use, files
from experiment.study import machine
from plumbing import atomic


def remember(session: str) -> None:
    """Keep the no for good. If this machine's folder cannot be written, the log's .json still has it."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        atomic.replace(_folder() / f"{session}.json", files.to_json({"session": session}))


def known_here() -> set[str]:
    """The sessions whose no was remembered, or is in a log that waits in a rescue folder."""
    sessions = {path.stem for path in _folder().glob("[!.]*.json")}
    for path in _rescued_records():
        with suppress(OSError, files.NewerFormat):
            if data_use.of_record(record := files.read_json(path)) == data_use.NO:
                sessions.add(str(record.get("session")))
    return sessions


def _folder() -> Path:
    return machine.home() / "refusals"


def _rescued_records() -> Iterator[Path]:
    for pattern in machine.rescue_folders("*"):
        yield from pattern.parent.glob(f"{pattern.name}/[!.]*.json")
