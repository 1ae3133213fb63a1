"""Erasing one person's data. Every file that holds them is either erased, if it is ours, or named."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from experiment.log import files
from experiment.roster import local_refusals
from experiment.roster.cache import cache_file
from experiment.roster.exclusion import find
from experiment.roster.ids import same
from experiment.roster.marks import id_key, mark_file
from experiment.roster.rescue_folders import rescue_folders
from experiment.roster.roster import Attempt, Roster, RosterState
from experiment.roster.traces import Person
from experiment.study.contents import EXPORT_MARK
from experiment.study.folder import SETTINGS_FILE, Study
from experiment.study.results import OF_ANALYZE, result_files
from plumbing import atomic, ownership
from plumbing.errors import UserError

_SHARED = "holds other people's answers too"
_NOT_OURS = "mentions them, and is not a log or a result as this program wrote it"
_FORMER = "mentions {}, which was their id before a correction"
_OF_ANOTHER = (
    "is needed for another person's session, and mentions them: remove the mention, and keep the file"
)
_EXPORT = "is an export, which may hold them under a pseudonym"


@dataclass(frozen=True)
class Withdrawal:
    """Everything that will be done for one person, so that it can be shown before it is."""

    study: Study
    attempt: Attempt
    key: str
    """The `id_key` of their id, where it is known."""
    paths: list[Path]
    """The files to erase."""
    kept: dict[Path, str]
    """The files that the lab must see to, each with the rest of a sentence that says why."""

    @classmethod
    def of(cls, study: Study, who: str) -> "Withdrawal":
        roster_state = Roster(study).read()
        attempt = find(study, roster_state, who)
        reserved = _reserved_ids(study, attempt.session)
        participant = attempt.participant or next(iter(reserved), "")
        participant = participant or (who.strip() if who.strip() != attempt.session else "")
        everyone = [each.participant for each in roster_state.everyone if each.participant]
        erased, kept = _search(study, roster_state, attempt, Person(attempt.session, participant, everyone))
        for former in (
            each for each in reserved if not any(same(each, now) for now in (participant, *everyone))
        ):
            _, under_former = _search(study, roster_state, attempt, Person(attempt.session, former, everyone))
            kept |= {path: _FORMER.format(former) for path in under_former if path not in (*kept, *erased)}
        # What leads from the id to the session goes last, so that an interrupted withdrawal can be repeated.
        erased.sort(key=lambda path: (path.parent.name == "ids", str(path) in attempt.files))
        key = id_key(participant) if participant else roster_state.marks.withdrawn.get(attempt.session, "")
        return cls(study, attempt, key, erased, kept)

    def carry_out(self) -> None:
        """Erase the files. A random session id, its slot, any payment and a hash of the id stay."""
        attempt = self.attempt
        if attempt.session in local_refusals.known_here():
            local_refusals.remember(attempt.session)  # The rescued log that tells of it is about to go.
        mark = mark_file(self.study.path, "withdrawn", attempt.session)
        mark.parent.mkdir(parents=True, exist_ok=True)
        record: dict[str, object] = {"session": attempt.session, "id": self.key}
        if attempt.due:  # The books must still add up.
            record |= {"due": attempt.due.record(), "date": attempt.started[:10]}
        atomic.replace(mark, files.to_json(record))
        if attempt.number:
            claim = Roster(self.study).claim_file(attempt.slot, attempt.number)
            atomic.replace(claim, files.to_json({"session": attempt.session}))
        cache_file(self.study).unlink(missing_ok=True)
        for path in self.paths:
            path.unlink(missing_ok=True)


def _reserved_ids(study: Study, session: str) -> list[str]:
    """The ids that the session has had, but for any that somebody else has taken since a correction."""
    records = map(files.read_json, (study.allocation / "ids").glob("[!.]*.json"))
    return [str(each.get("participant", "")) for each in records if each.get("session") == session]


def _search(
    study: Study, roster_state: RosterState, attempt: Attempt, person: Person
) -> tuple[list[Path], dict[Path, str]]:
    """The files to erase, and those to name."""
    others = [each for each in roster_state.everyone if each.session != attempt.session]
    of_others = {path for each in others if each.session != id_key(person.participant) for path in each.files}
    only_of_others = {path for each in roster_state.attempts for path in each.files} - set(attempt.files)
    only_of_others |= {str(Path(path).with_suffix(".json")) for path in only_of_others} - {
        str(Path(path).with_suffix(".json")) for path in attempt.files
    }
    erased: list[Path] = []
    kept: dict[Path, str] = {}
    holding: list[Path] = []
    for folder, names in _folders(study):
        results = result_files(folder)
        paths = [
            folder / name
            for name in names
            if name not in results and str(folder / name) not in only_of_others
        ]
        if (
            any(person.is_in(folder / name) for name, job in results.items() if job == OF_ANALYZE)
            or OF_ANALYZE not in results.values()
        ):
            # Means and figures have the person in them too, and can be made again.
            erased += [folder / name for name in results]
        if EXPORT_MARK in names:
            kept[folder] = _EXPORT
        for path in paths:
            try:
                if str(path) in attempt.files or (not _stays(study, path) and person.is_in(path)):
                    holding.append(path)
            except UserError as error:
                kept[path] = f"could not be searched ({error})"
    records = (files.read_json(path) for path in holding if path.suffix == ".json")
    checksums = {
        str(each["csv_sha256"])
        for each in records
        if each.get("session") == attempt.session and "csv_sha256" in each
    }
    for path in holding:
        kept[path] = _SHARED if str(path) in of_others else _NOT_OURS
        if path.parent.name in ("corrections", "exclusions") and path.parent.parent.name == "allocation":
            kept[path] = _OF_ANOTHER
        with suppress(UserError):
            if str(path) not in of_others and person.may_erase(path, checksums):
                erased.append(path)
                del kept[path]
    return erased, kept


def _stays(study: Study, path: Path) -> bool:
    """Whether the file is one of our records that keeps no more than a random session id, or no person at all."""
    if path.parent.parent.name == "allocation" and path.parent.name in ("withdrawn", "versions", "stations"):
        return True
    is_a_claim = path.parent == Roster(study).folder / "claims" and path.stem.rpartition(".")[2].isdecimal()
    return is_a_claim or path.name in (SETTINGS_FILE, ownership.RECORD)


def _folders(study: Study) -> Iterator[tuple[Path, list[str]]]:
    """Every folder of the study and every rescue folder, with its files, but for stimuli and pilots' claims."""
    passed_over = (study.path / "stimuli", study.allocation / "pilots")
    for top in (study.path, *rescue_folders(study)):
        for folder, inner, names in os.walk(top):
            inner[:] = sorted(name for name in inner if Path(folder, name) not in passed_over)
            yield Path(folder), sorted(names)
