"""Gives the sessions of typed tables the form that a log with arms or blocks has."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from analysis.reading.session_data import SessionData, events_of
from analysis.reading.where import likeness, value_key
from experiment.log import data_use
from experiment.log.columns import DATA_USE, Value
from experiment.log.protocol import with_arm
from experiment.roster.identity import canonical

_MOST_PLACES = 20
"""More values than this name blocks across the whole study, and not places in a session."""

Key = str | float


def as_logged(sessions: list[SessionData]) -> list[SessionData]:
    """Each arm as part of its protocol, and one person's blocks joined into one session."""
    spellings: dict[str, str] = {}
    for each in sessions:
        arm = spellings.setdefault(likeness(each.arm), each.arm)
        each.identity["protocol"] = with_arm(each.identity["protocol"], arm)
    blocks = [each for each in sessions if each.block]
    people, places = list(_by_person(blocks)), _places({value_key(each.block) for each in blocks})
    varying = {name for own in people for name in _varying_fields(own)}
    joined = [_joined(_numbered(own, places), varying) for own in people]
    return [each for each in sessions if not each.block] + joined


def _by_person(blocks: Sequence[SessionData]) -> Iterator[list[SessionData]]:
    """Each person's blocks. They may lie in several files, unless two of those have the same block."""
    people = defaultdict(list)
    for each in blocks:
        about = (each.identity[name] for name in ("session", "source", "medium", "protocol"))
        people[(canonical(each.identity["participant"]), *about)].append(each)
    for own in people.values():
        if len({value_key(each.block) for each in own}) == len(own):
            yield own
        else:
            files = dict.fromkeys(each.file for each in own)
            yield from ([each for each in own if each.file == file] for file in files)


def _places(keys: set[Key]) -> list[Key]:
    """The values in order, if they count: 2 before 10, and b2 before b10. Names such as word and shape do not."""
    if all(not isinstance(key, str) for key in keys):
        return sorted(keys)
    if len({re.sub(r"\d+", "0", str(key)) for key in keys}) > 1:
        return []
    return sorted(keys, key=lambda key: re.sub(r"\d+", lambda run: run[0].zfill(20), str(key)))


def _numbered(blocks: Sequence[SessionData], places: Sequence[Key]) -> dict[int, SessionData]:
    """One person's blocks by their numbers: their places among everybody's, or else the order of their rows."""
    if not places:
        return dict(enumerate(blocks, 1))
    ordered = sorted(
        ((places.index(value_key(each.block)) + 1, each) for each in blocks), key=lambda pair: pair[0]
    )
    return dict(ordered if len(places) <= _MOST_PLACES else enumerate((each for _, each in ordered), 1))


def _varying_fields(blocks: Sequence[SessionData]) -> set[str]:
    values = defaultdict(set)
    for each in blocks:
        for name, value in each.fields.items():
            values[name].add(value.casefold())
    return {name for name, distinct in values.items() if len(distinct) > 1}


def _joined(blocks: Mapping[int, SessionData], not_fields: set[str]) -> SessionData:
    rows: list[dict[str, Value]] = []
    for number, each in blocks.items():
        events = [event | {"block": number} for event in each.events.to_pylist()]
        about = {name: events[0][name] for name in ("row", "block", "domain", "task", "n")}
        rows += [{**about, "phase": "block", "block_stimuli": each.identity["stimulus_set"]}, *events]
    own = list(blocks.values())
    answer = data_use.decisive(each.fields.get(DATA_USE, "") for each in own)
    identity = own[0].identity | {
        "condition": " + ".join(sorted(each.identity["condition"] for each in own)),
        "stimulus_set": " + ".join(sorted({each.identity["stimulus_set"] for each in own})),
    }
    return replace(
        own[0],
        identity=identity,
        events=events_of(identity["paradigm"], rows),
        fields={name: value for each in own for name, value in each.fields.items() if name not in not_fields}
        | ({DATA_USE: answer} if answer else {}),
        warnings=[warning for each in own for warning in each.warnings],
        block="",
        entry=next((each.entry for each in own if each.entry and each.entry.complete), own[0].entry),
    )
