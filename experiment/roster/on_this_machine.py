"""What this machine remembers outside any study, for a command that is given only copies of the logs.

That is the random id of each session whose participant withdrew or said no here, and where its studies lie.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from experiment.log import data_use, files
from experiment.study import machine
from experiment.study.folder import digest
from plumbing import atomic


def remember_withdrawal(session: str) -> None:
    """Keep it for good. If this machine's folder cannot be written, the study or the log's .json still has it."""
    _keep(machine.home() / "refusals" / f"{session}.json", {"session": session})


def withdrawn_here() -> set[str]:
    """The sessions that were remembered, or whose no is in a log that waits in a rescue folder."""
    sessions = {path.stem for path in (machine.home() / "refusals").glob("[!.]*.json")}
    for path in _rescued_records():
        with suppress(OSError, files.NewerFormat):
            if data_use.of_record(record := files.read_json(path)) == data_use.NO:
                sessions.add(str(record.get("session")))
    return sessions


def remember_study(study: Path) -> None:
    place = str(study.resolve())
    _keep(machine.home() / "studies" / f"{digest(place)}.json", {"path": place})


def known_studies() -> list[Path]:
    """Where the studies were that this machine has opened. They may be gone, or out of reach."""
    saved = map(files.read_json, sorted((machine.home() / "studies").glob("[!.]*.json")))
    return [Path(record["path"]) for record in saved if "path" in record]


def _keep(path: Path, record: dict[str, str]) -> None:
    with suppress(OSError):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            atomic.replace(path, files.to_json(record))


def _rescued_records() -> Iterator[Path]:
    for pattern in machine.rescue_folders("*"):
        yield from pattern.parent.glob(f"{pattern.name}/[!.]*.json")
