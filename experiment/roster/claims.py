"""The claims on slots, and what their heartbeats say has become of each."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import quote, unquote

from experiment.log import files
from experiment.roster import heartbeat
from experiment.roster.cache import FileCache
from experiment.roster.schedule import Slot
from experiment.study import machine
from experiment.study.contents import listing
from experiment.study.folder import digest

ClaimStatus = Literal["printed", "running", "done", "stopped", "silent"]
"""What the allocation folder alone tells. A silent session has probably crashed, but may only be asleep."""

_LONGEST_NAME = 60
"""On Windows a whole path ends at 260 characters, and each Cyrillic letter takes six of them here."""


class Claimed(NamedTuple):
    """A claim, as it was found in the folder."""

    slot: Slot
    number: int
    """Which try at the slot."""
    session: str
    status: ClaimStatus


def claim_file(folder: Path, slot: Slot, number: int) -> Path:
    """The claim's path. One that an earlier release made under a long name keeps that name."""

    def named(condition: str) -> Path:
        return folder / "claims" / f"{quote(str(slot._replace(condition=condition)), safe='')}.{number}.json"

    short, full = named(_short_name(slot.condition)), named(slot.condition)
    return full if full != short and os.path.exists(full) else short


def heartbeat_file(folder: Path, session: str) -> Path:
    return folder / "heartbeats" / f"{session}.json"


def read_claims(folder: Path, known: FileCache, conditions: Iterable[str]) -> Iterator[Claimed]:
    """Each claim once. A syncing program's second copy of one is passed over; its log counts all the same.

    `conditions` give the full name of a claim whose own name is a hash, and whose content was cut off or erased.
    """
    full_names = {_short_name(condition): condition for condition in conditions}
    now = cache(lambda: heartbeat.folder_time(folder))
    beats = {entry.name: entry for entry in listing(folder / "heartbeats")}
    seen = set()
    for entry in listing(folder / "claims"):
        claim = known.get(entry, _read_claim, lambda claim: claim and claim[2])
        if not claim or (session := claim[2] or entry.name.removesuffix(".json")) in seen:
            continue
        seen.add(session)
        beat = beats.get(f"{session}.json")
        if claim[3]:
            status: ClaimStatus = "printed"
        elif outcome := beat and known.get(beat, lambda path: files.read_json(path).get("outcome")):
            status = "done" if outcome == "done" else "stopped"
        else:
            status = _status_by_heartbeat(Path(entry), heartbeat_file(folder, session), now())
        condition, station, place = claim[0]
        yield Claimed(Slot(full_names.get(condition, condition), station, place), claim[1], session, status)


def _short_name(condition: str) -> str:
    """The condition, or a hash of it if it is too long for a file's name."""
    return condition if len(quote(condition, safe="")) <= _LONGEST_NAME else digest(condition, 16)


def _read_claim(path: Path) -> tuple[Any, ...]:
    """The slot, the try, the session and whether it is on paper; nothing if the name is not a claim's."""
    try:
        name, number, suffix = path.name.rsplit(".", 2)
        slot, count = Slot.parse(unquote(name)), int(number)
    except ValueError:
        return ()
    claim = files.read_json(path)
    slot = slot._replace(condition=str(claim.get("condition", slot.condition)))
    return (
        (slot, count, str(claim.get("session", "")), claim.get("medium") == "paper")
        if suffix == "json"
        else ()
    )


def _status_by_heartbeat(claim: Path, beat: Path, now: float) -> ClaimStatus:
    process = files.read_json(claim).get("process", {})
    if machine.has_died(process):
        return "stopped"
    if machine.is_running_here(process):
        return "running"
    silence = float("inf")
    with suppress(FileNotFoundError):
        # A beat from the future, as a copy from a machine with a wrong clock has, is no sign of life either.
        silence = abs(now - os.stat(beat if beat.exists() else claim).st_mtime)
    if silence <= heartbeat.SILENCE_SECONDS:
        return "running"
    return "silent" if silence <= heartbeat.LONGEST_SLEEP_SECONDS else "stopped"
