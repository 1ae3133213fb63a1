"""Who is in a study and in what state, from its claims, its marks and every file in it. All commands ask here."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from experiment.log import data_use
from experiment.log.columns import DECLINED, SCREENED_OUT
from experiment.paradigms.payment import Due
from experiment.roster import claims, local_refusals
from experiment.roster.cache import FileCache, cache_file
from experiment.roster.claims import Claimed, read_claims
from experiment.roster.corrections import Corrections
from experiment.roster.file_entries import FORM, LOG, TABLE, FileEntry, entries_in, refusals_in_record
from experiment.roster.marks import Marks, id_key, keys_in_a_table
from experiment.roster.packets import Printed
from experiment.roster.schedule import Slot
from experiment.study.contents import Contents, is_clutter, listing
from experiment.study.folder import Study
from plumbing.tables import TABLE_SUFFIXES

State = Literal[
    "done",
    "running",
    "printed",
    "missing",
    "partial",
    "stopped",
    "declined",
    "screened out",
    "excluded",
    "withdrawn",
]
"""Done sessions are scored, and so are the finished blocks of partial ones. A missing one was completed, but its
log is not here or is damaged."""
HOLDS_SLOT = ("done", "running", "printed", "missing")


class Attempt(NamedTuple):
    """One person's session, or a printed packet that waits for one."""

    session: str
    slot: Slot
    state: State
    number: int = 0
    """Which try at the slot; 0 if its claim has not come to this folder."""
    participant: str = ""
    """Empty where no file tells."""
    files: tuple[str, ...] = ()
    """The paths of the files that hold its answers."""
    may_be_asleep: bool = False
    """Whether it counts as stopped only because it has been silent for a while."""
    started: str = ""
    seconds: float | None = None
    due: Due | None = None


@dataclass(frozen=True)
class RosterState:
    """Who was in a study, and in what state, when its folder was read."""

    attempts: list[Attempt]
    in_tables: list[Attempt]
    """People known only from tables of answers. They are analyzed but take no slot: only its condition is set."""
    marks: Marks
    """Its `withdrawn` also has those who said no after the debrief, and have no mark yet."""
    folders: list[Path]
    """The study, and any copies of it that lie inside it."""
    pilots: int
    corrections: Corrections = field(default_factory=Corrections)

    @property
    def everyone(self) -> list[Attempt]:
        return self.attempts + self.in_tables


def slots_taken(attempts: Iterable[Attempt]) -> Counter[str]:
    """How many of each condition's places are taken."""
    return Counter(attempt.slot.condition for attempt in attempts if attempt.state in HOLDS_SLOT)


def roster_warnings(roster_state: RosterState) -> Iterator[str]:
    """A sentence on each thing that the lab should look into."""
    for attempt in roster_state.everyone:
        if attempt.state == "missing":
            yield missing_log(attempt)
        elif attempt.state == "printed" and attempt.files:
            yield (
                f"The form of sheet {attempt.session} is incomplete or unreadable, or its copies differ: "
                f"{', '.join(attempt.files)}. `rademacher analyze` says where."
            )
        elif attempt.state == "withdrawn" and attempt.files:
            yield (
                f"Someone who withdrew is still in {', '.join(attempt.files)}. It is used nowhere. "
                f"`rademacher withdraw STUDY {attempt.session}` erases what is ours; "
                "the rest is yours to delete."
            )
    for slot, count in Counter(
        each.slot for each in roster_state.attempts if each.state in HOLDS_SLOT
    ).items():
        if count > 1:
            yield (
                f"The slot {slot} is filled {count} times, and all of them count. An exclusion was undone, or a "
                "machine slept in mid-session, or machines have their own copies of the study: then set `stations` "
                "in study.toml, and give each machine a different number."
            )


def missing_log(attempt: Attempt) -> str:
    what = "is damaged or cut short" if attempt.files else "is not in sessions/"
    return (
        f"Session {attempt.session} was completed, but its log {what}. Copy it back, or run `rademacher status` "
        "on the machine that ran it. If it is lost, exclude it to reopen its slot."
    )


@dataclass(frozen=True)
class Roster:
    """A study's people or, with a learner, that learner's pilots. Each call reads the folder as it is now."""

    study: Study
    learner: str | None = None

    @cached_property
    def folder(self) -> Path:
        if self.learner:
            return self.study.allocation / "pilots" / self.study.protocol(self.learner)
        return self.study.allocation / "people"

    def claim_file(self, slot: Slot, number: int) -> Path:
        return claims.claim_file(self.folder, slot, number)

    def heartbeat_file(self, session: str) -> Path:
        return claims.heartbeat_file(self.folder, session)

    def attempts(self) -> list[Attempt]:
        """Every try at a slot."""
        return self._of_pilots() if self.learner else self.read().attempts

    def read(self) -> RosterState:
        """Everyone in the study."""
        known = FileCache(cache_file(self.study))
        # Who is alive is settled before the logs are read. In the other order, a session that finished
        # in between would show a dead process and a short log, and its slot would be given out again.
        claimed = {
            claim.session: claim for claim in read_claims(self.folder, known, self.study.settings.quotas)
        }
        contents = Contents().add(self.study.path)
        marks, corrections = Marks.of(contents.studies), Corrections.of(contents.studies)
        packets = {
            packet[0]: Printed(*packet)
            for folder in contents.studies
            for entry in listing(folder / "allocation" / "sheets")
            if entry.name.endswith(".json") and (packet := known.get(entry, Printed.read))
        }
        found: dict[str, list[tuple[str, FileEntry]]] = {session: [] for session in (*claimed, *packets)}
        tabled, pilots = [], set()
        for path, entry in self._file_entries(contents, known):
            if entry.source == "simulated":
                pilots.add(entry.session)
            elif entry.source == "human" and entry.kind == TABLE:
                tabled.append((path, entry))
            elif entry.source == "human":
                if entry.session in corrections.of_session:
                    entry = entry._replace(
                        participant=corrections.participant(entry.session, entry.participant)
                    )
                found.setdefault(entry.session, []).append((path, entry))
        known.save()
        _add_refusals(marks, found)
        _add_refusals(
            marks,
            {
                id_key(entry.participant): [(path, entry)]
                for path, entry in tabled
                if entry.data_use in (data_use.NO, data_use.UNCLEAR)
            },
        )
        attempts = (
            _attempt(name, claimed.get(name), packets.get(name), found[name], marks) for name in found
        )
        in_tables = _in_tables([(path, each) for path, each in tabled if each.session not in found], marks)
        return RosterState(
            [each for each in attempts if each], in_tables, marks, contents.studies, len(pilots), corrections
        )

    def _file_entries(self, contents: Contents, known: FileCache) -> Iterator[tuple[str, FileEntry]]:
        suffixes, paradigms = tuple(TABLE_SUFFIXES), ("", self.study.settings.paradigm)
        records = {file.path: file for file in contents.files if file.name.endswith(".json")}
        for file in contents.files:
            if file.name.lower().endswith(suffixes):
                record = records.pop(f"{file.path.rpartition('.')[0]}.json", None)
                for values in known.get(file, entries_in, _have_ended, record):
                    if (entry := FileEntry(*values)).paradigm in paradigms:
                        yield file.path, entry
        for path in records:
            yield from ((path, entry) for entry in refusals_in_record(Path(path)))

    def _of_pilots(self) -> list[Attempt]:
        """The pilots' attempts, by their logs' names alone. Deleting a pilot's log reopens its slot."""
        claimed = list(read_claims(self.folder, FileCache(None), self.study.settings.quotas))
        names = (name for _, _, names in os.walk(self.study.logs("simulated")) for name in names)
        kept = {
            name[:-4].rpartition("_")[2] for name in names if name.endswith(".csv") and not is_clutter(name)
        }
        return [
            Attempt(claim.session, claim.slot, _pilots_state(claim, kept), claim.number) for claim in claimed
        ]


def _pilots_state(claim: Claimed, with_logs: Collection[str]) -> State:
    if claim.status == "running":
        return "running"
    return "done" if claim.status == "done" and claim.session in with_logs else "stopped"


def _have_ended(entries: Sequence[FileEntry]) -> bool:
    return all(each.status for each in entries if each.kind == LOG)


def _add_refusals(marks: Marks, found: Mapping[str, list[tuple[str, FileEntry]]]) -> None:
    """Count as withdrawn each session for which a file of the study, or this machine, has a no."""
    known_here = local_refusals.known_here()
    for session, copies in found.items():
        participant = next((entry.participant for _, entry in copies if entry.participant), "")
        if session in known_here or any(entry.data_use == data_use.NO for _, entry in copies):
            marks.add_refusal(session, participant)
        elif any(entry.data_use == data_use.UNCLEAR for _, entry in copies):
            marks.unclear[session] = id_key(participant)


def _attempt(
    session: str,
    claim: Claimed | None,
    packet: Printed | None,
    found: list[tuple[str, FileEntry]],
    marks: Marks,
) -> Attempt | None:
    """One session's attempt; None for a form without its packet or a log without a slot, which have no place."""
    entries = [entry for _, entry in found]
    slot = claim.slot if claim else None
    for name in () if slot else (*(each.place for each in entries), packet.slot if packet else ""):
        with suppress(ValueError):
            slot = slot or Slot.parse(name)
    if slot is None and session not in marks.withdrawn:
        return None
    status = claim.status if claim else "printed" if packet else "stopped"
    state = _state(session, status, packet, entries, marks)
    participant = next((each.participant for each in entries if each.participant), "")
    paths = tuple(dict.fromkeys(path for path, _ in found))
    may_be_asleep = (
        status == "silent" and state in ("stopped", "partial") and not any(each.status for each in entries)
    )
    dues = [Due.of_record(each.due) for each in entries if each.due]
    date, due = marks.paid.get(session) or (
        "",
        max(dues, key=lambda each: each.total, default=packet and packet.due(entries)),
    )
    return Attempt(
        session,
        slot or Slot("", 0, 0),
        state,
        claim.number if claim else 0,
        participant,
        paths,
        may_be_asleep,
        next((each.started for each in entries if each.started), date),
        max((each.seconds for each in entries if each.seconds is not None), default=None),
        due,
    )


def _state(
    session: str, status: claims.ClaimStatus, packet: Printed | None, entries: list[FileEntry], marks: Marks
) -> State:
    if session in marks.withdrawn:
        return "withdrawn"
    if status == "running" and not any(each.status for each in entries):
        return "running"
    if session in marks.exclusions:
        return "excluded"
    if status == "printed":
        return packet.state([each for each in entries if each.kind == FORM]) if packet else "printed"
    if any(each.complete for each in entries if each.kind == LOG):
        return "done"
    if status == "done":
        return "missing"
    if any(each.partial for each in entries):
        return "partial"
    statuses = {each.status for each in entries}
    return "declined" if DECLINED in statuses else "screened out" if SCREENED_OUT in statuses else "stopped"


def _in_tables(found: list[tuple[str, FileEntry]], marks: Marks) -> list[Attempt]:
    people: dict[tuple[str, str, str], list[tuple[str, FileEntry]]] = {}
    for path, entry in found:
        people.setdefault((id_key(entry.participant), entry.session, entry.place), []).append((path, entry))
    withdrawn, attempts = set(marks.withdrawn.values()), []
    for (key, _, condition), copies in people.items():
        state: State = "done" if any(entry.complete for _, entry in copies) else "stopped"
        keys = keys_in_a_table(copies[0][1].participant) if withdrawn or marks.unclear else set()
        state = "stopped" if keys.intersection(marks.unclear.values()) else state
        state = "withdrawn" if keys & withdrawn else "excluded" if key in marks.exclusions else state
        paths = tuple(dict.fromkeys(path for path, _ in copies))
        attempts.append(Attempt(key, Slot(condition, 0, 0), state, 0, copies[0][1].participant, paths))
    return attempts
