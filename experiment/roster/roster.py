"""Gathers what a study's folder holds on its people, and gives their records. All commands ask here."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from experiment.roster import claims, on_this_machine
from experiment.roster.bulk_lists import read_lists
from experiment.roster.cache import FileCache, cache_file
from experiment.roster.claims import Claimed, read_claims
from experiment.roster.corrections import Corrections
from experiment.roster.file_entries import ANSWER, FORM, LOG, TABLE, FileEntry, entries_in, refusals_in_record
from experiment.roster.identity import id_key
from experiment.roster.marks import Marks
from experiment.roster.packets import Printed
from experiment.roster.record import HOLDS_SLOT, Evidence, Record, State, records_of
from experiment.roster.schedule import Slot
from experiment.study.contents import Contents, is_clutter, listing, may_be_a_table
from experiment.study.folder import Study


@dataclass(frozen=True)
class RosterState:
    """Who was in a study, and in what state, when its folder was read."""

    evidence: Evidence
    folders: list[Path]
    """The study, and any copies of it that lie inside it."""
    pilots: int

    @cached_property
    def everyone(self) -> list[Record]:
        return records_of(self.evidence)

    @property
    def attempts(self) -> list[Record]:
        """The records of those who took a slot. The others are known only from tables of answers."""
        return [record for record in self.everyone if record.slot.number]


def slots_taken(attempts: Iterable[Record]) -> Counter[str]:
    """How many of each condition's places are taken."""
    return Counter(attempt.slot.condition for attempt in attempts if attempt.state in HOLDS_SLOT)


def roster_warnings(roster_state: RosterState) -> Iterator[str]:
    """A sentence on each thing that the lab should look into."""
    for record in roster_state.everyone:
        if record.state == "missing":
            yield missing_log(record)
        elif record.state == "printed" and record.files:
            yield (
                f"The form of sheet {record.session} is incomplete or unreadable, or its copies differ: "
                f"{', '.join(record.files)}. `rademacher analyze` says where."
            )
        elif record.state == "withdrawn" and record.files:
            yield (
                f"Someone who withdrew is still in {', '.join(record.files)}. It is used nowhere. "
                f"`rademacher withdraw STUDY {record.session}` erases what is ours; "
                "the rest is yours to delete."
            )
        elif record.state == "shared id":
            yield (
                f"Session {record.session} shares the id {record.participant} with another, and nothing tells which "
                "came first. Exclude or withdraw the later one or, if they are two people, correct an id."
            )
    holding = Counter(attempt.slot for attempt in roster_state.attempts if attempt.state in HOLDS_SLOT)
    for slot, count in holding.items():
        if count > 1:
            yield (
                f"The slot {slot} is filled {count} times, and all of them count. A session came to count after its "
                "slot was given out again, or machines have their own copies of the study: then set `stations` "
                "in study.toml, and give each machine a different number."
            )


def missing_log(record: Record) -> str:
    what = "is damaged or cut short" if record.files else "is not in sessions/"
    return (
        f"Session {record.session} was completed, but its log {what}. Copy it back, or run `rademacher status` "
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

    def attempts(self) -> list[Record]:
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
        packets = {
            packet[0]: Printed(*packet)
            for folder in contents.studies
            for entry in listing(folder / "allocation" / "sheets")
            if entry.name.endswith(".json") and (packet := known.get(entry, Printed.read))
        }
        found = list(self._file_entries(contents, known))
        known.save()
        on_this_machine.remember_study(self.study.path)
        evidence = Evidence(
            list(_of_people(found, {*claimed, *packets})),
            claimed,
            packets,
            Marks.of(contents.studies),
            Corrections.of(contents.studies),
            {line.session: own.number for own in read_lists(contents.studies) for line in own.lines},
            on_this_machine.withdrawn_here(),
            self.study.settings,
        )
        pilots = {entry.session for _, entry in found if entry.source == "simulated"}
        return RosterState(evidence, contents.studies, len(pilots))

    def _file_entries(self, contents: Contents, known: FileCache) -> Iterator[tuple[str, FileEntry]]:
        paradigms = ("", self.study.settings.paradigm)
        records = {file.path: file for file in contents.files if file.name.endswith(".json")}
        for file in contents.files:
            if may_be_a_table(file.name):
                record = records.get(f"{file.path.rpartition('.')[0]}.json")
                for values in known.get(file, entries_in, _have_ended, record):
                    if (entry := FileEntry(*values)).paradigm in paradigms:
                        yield file.path, entry
                        if record and entry.kind == LOG and not entry.lacks_json:
                            records.pop(record.path, None)
        for path in records:
            yield from ((path, entry) for entry in refusals_in_record(Path(path)))

    def _of_pilots(self) -> list[Record]:
        """The pilots' attempts, by their logs' names alone. Deleting a pilot's log reopens its slot."""
        claimed = list(read_claims(self.folder, FileCache(None), self.study.settings.quotas))
        names = (name for _, _, names in os.walk(self.study.logs("simulated")) for name in names)
        kept = {
            name[:-4].rpartition("_")[2] for name in names if name.endswith(".csv") and not is_clutter(name)
        }
        return [
            Record(claim.session, claim.slot, _pilots_state(claim, kept), claim.number) for claim in claimed
        ]


def _pilots_state(claim: Claimed, with_logs: Collection[str]) -> State:
    if claim.status == "running":
        return "running"
    return "done" if claim.status == "done" and claim.session in with_logs else "stopped"


def _have_ended(entries: Sequence[FileEntry]) -> bool:
    return all(each.status for each in entries if each.kind == LOG)


def _of_people(
    found: Sequence[tuple[str, FileEntry]], begun: Collection[str]
) -> Iterator[tuple[str, FileEntry]]:
    """People's entries. Someone in a table is known by their id, unless its rows repeat a session that ran here."""
    logged = {*begun, *(entry.session for _, entry in found if entry.kind == LOG)}
    for path, entry in found:
        if entry.source != "human" or (
            entry.kind == FORM and entry.session not in begun and not entry.data_use
        ):
            continue
        if entry.kind == TABLE and entry.session in logged:
            yield path, entry._replace(kind=ANSWER)
        elif entry.kind == TABLE:
            yield path, entry._replace(session=id_key(entry.participant))
        else:
            yield path, entry
