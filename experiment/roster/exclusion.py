"""Finding one person in the roster, and excluding their session. An exclusion leaves the log as it is."""

from experiment.log import files
from experiment.roster import ids
from experiment.roster.identity import id_keys, same
from experiment.roster.marks import mark_file
from experiment.roster.record import Record
from experiment.roster.roster import Roster, RosterState
from experiment.study.folder import Study
from plumbing import atomic
from plumbing.errors import UserError


def find(study: Study, roster_state: RosterState, who: str) -> Record:
    """The one record of that participant, or with that session id."""
    corrections = roster_state.evidence.corrections
    # After stations were merged, the id's reservation may be of a session that now has another id.
    held = ids.holder(study, who)
    sessions = {who.strip(), held if same(corrections.participant(held, who), who) else ""}
    theirs = [record for record in roster_state.everyone if record.session in sessions]
    theirs += [record for record in ids.records_with(who, roster_state) if record not in theirs]
    found = [record for record in theirs if record.slot.number] or theirs
    reserved_by = str(files.read_json(ids.reservation(study, who)).get("session"))
    if not found and (now := corrections.participant(reserved_by, "")):
        raise UserError(f"The id {who!r} was corrected to {now!r}. Give that one.")
    if not found:
        raise UserError(
            f"There is no participant or session {who!r} in this folder. "
            "`rademacher status --sessions` lists them; another station's logs must be copied here first."
        )
    if len(found) > 1:
        listed = ", ".join(f"{each.session} (station {each.slot.station}, {each.state})" for each in found)
        raise UserError(
            f"{who!r} has more than one session, and they may be different people's. Each log's .json says when "
            f"and where it was run. Give one of these instead: {listed}."
        )
    if found[0].state == "running":
        raise UserError(f"The session of {who!r} is still running. Let it end, or stop it with Escape.")
    return found[0]


def exclude(study: Study, who: str, reason: str) -> Record:
    """Mark the person's session as excluded, and return it."""
    attempt = find(study, Roster(study).read(), who)
    if attempt.state == "withdrawn":
        raise UserError(f"{who!r} has withdrawn, so there is nothing to exclude.")
    if attempt.exclusion:
        raise UserError(
            f"{who!r} is excluded already ({attempt.exclusion}). To change that, use --undo first."
        )
    path = mark_file(study.path, "exclusions", attempt.session)
    path.parent.mkdir(parents=True, exist_ok=True)
    atomic.replace(
        path, files.to_json({"session": attempt.session, "reason": reason, "time": files.timestamp()})
    )
    return attempt


def include_again(study: Study, who: str) -> Record:
    """Take an exclusion back, and return its session."""
    roster_state = Roster(study).read()
    attempt = find(study, roster_state, who)
    if not attempt.exclusion:
        raise UserError(f"{who!r} is not excluded, so there is nothing to undo.")
    for folder in roster_state.folders:
        for name in (attempt.session, *(() if attempt.slot.number else id_keys(attempt.participant))):
            mark_file(folder, "exclusions", name).unlink(missing_ok=True)
    return attempt
