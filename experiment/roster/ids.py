"""Participant ids: safe in file names and spreadsheets, and each used once."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from experiment.log import files
from experiment.roster.corrections import Corrections
from experiment.roster.identity import canonical, id_keys, same, spellings
from experiment.roster.record import Record
from experiment.roster.roster import Roster, RosterState
from experiment.study.folder import Study, digest
from plumbing import atomic
from plumbing.errors import UserError

_LONGEST = 40


def clean(typed: str) -> str:
    """The id without spaces around it. Raises UserError unless it is letters and digits of any script, - and _."""
    participant = unicodedata.normalize("NFC", typed.strip())
    if not participant:
        raise UserError("The participant id is empty. Give one such as P017.")
    if len(participant) > _LONGEST:
        raise UserError(f"The participant id is longer than {_LONGEST} characters. Give a shorter one.")
    for place, char in enumerate(participant):
        # A combining mark, such as a Devanagari vowel sign, is part of the letter before it.
        if not (char.isalnum() or (place and (char in "-_" or unicodedata.category(char).startswith("M")))):
            raise UserError(
                f"The participant id {participant!r} cannot have {char!r} there. "
                "Use letters and digits, with - or _ between them, such as P017."
            )
    return participant


def reservation(study: Study, participant: str) -> Path:
    """The file that is created when the id is used."""
    paths = [study.allocation / "ids" / f"{digest(spelling, 20)}.json" for spelling in spellings(participant)]
    return next(filter(Path.exists, paths), paths[0])


def holder(study: Study, participant: str) -> str:
    """The session that has reserved the id; empty if none has, or if its id was corrected to another since."""
    path = reservation(study, participant)
    if not path.exists():
        return ""
    session = str(files.read_json(path).get("session", "?"))
    return (
        session if same(Corrections.of([study.path]).participant(session, participant), participant) else ""
    )


def records_with(participant: str, roster_state: RosterState) -> list[Record]:
    """The records under this id, with those of which a withdrawal has left only its hash."""
    keys, wanted = id_keys(participant), canonical(participant)
    erased = {session for session, mark in roster_state.evidence.marks.withdrawn.items() if mark.id in keys}
    return [
        record
        for record in roster_state.everyone
        if record.session in erased or (record.participant and canonical(record.participant) == wanted)
    ]


def unused(study: Study, candidates: Iterable[str]) -> Iterator[str]:
    """Those of the ids that nobody has had."""
    roster_state = Roster(study).read()
    return (typed for typed in candidates if not (records_with(typed, roster_state) or holder(study, typed)))


def require_unused(study: Study, participant: str) -> None:
    """Raise UserError, naming the earlier session, if somebody has had the id."""
    for record in records_with(participant, Roster(study).read()):
        if record.state == "withdrawn":
            raise _used(participant, "by someone who withdrew")
        raise _used(participant, f"session {record.session}, as {record.participant!r}, in {record.files[0]}")
    if holder(study, participant):
        raise _reserved(study, participant)


def reserve(study: Study, participant: str, session: str) -> None:
    """Take the id. Of two stations that are given one id at the same moment, only one gets past here."""
    path = reservation(study, participant)
    path.parent.mkdir(exist_ok=True)
    record = {"participant": participant, "session": session, "time": files.timestamp()}
    if path.exists() and not holder(study, participant):
        path.unlink(missing_ok=True)
    try:
        atomic.create(path, files.to_json(record))
    except FileExistsError:
        raise _reserved(study, participant) from None


def _reserved(study: Study, participant: str) -> UserError:
    earlier = files.read_json(reservation(study, participant))
    return _used(
        participant, f"session {earlier.get('session', '?')}, begun {earlier.get('time', 'just now')}"
    )


def _used(participant: str, earlier: str) -> UserError:
    return UserError(
        f"The id {participant!r} has been used: {earlier}. Nobody can take part twice, and a stopped session "
        "is never resumed. If this is another person, give another id."
    )
