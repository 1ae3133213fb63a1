"""Finding one person in the roster, and excluding their session. An exclusion leaves the log as it is."""

from experiment.log import files
from experiment.roster import ids
from experiment.roster.marks import id_key, mark_file
from experiment.roster.roster import Attempt, Roster, RosterState
from experiment.roster.schedule import Slot
from experiment.study.folder import Study
from plumbing import atomic
from plumbing.errors import UserError


def find(study: Study, roster_state: RosterState, who: str) -> Attempt:
    """The one attempt of that participant, or with that session id."""
    erased = [session for session, key in roster_state.marks.withdrawn.items() if key == id_key(who)]
    # After stations were merged, the id's reservation may be of a session that now has another id.
    held = ids.holder(study, who)
    is_theirs = ids.same(roster_state.corrections.participant(held, who), who)
    sessions = {who.strip(), held if is_theirs else "", *erased}

    def among(attempts: list[Attempt]) -> list[Attempt]:
        theirs = (
            each
            for each in attempts
            if each.session in sessions or (each.participant and ids.same(each.participant, who))
        )
        return list({each.session: each for each in theirs}.values())

    found = among(roster_state.attempts) or among(roster_state.in_tables)
    found = found or [Attempt(session, Slot("", 0, 0), "withdrawn") for session in erased]
    reserved_by = str(files.read_json(ids.reservation(study, who)).get("session"))
    if not found and (now := roster_state.corrections.participant(reserved_by, "")):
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


def exclude(study: Study, who: str, reason: str) -> Attempt:
    """Mark the person's session as excluded, and return it."""
    roster_state = Roster(study).read()
    attempt = find(study, roster_state, who)
    if attempt.state == "withdrawn":
        raise UserError(f"{who!r} has withdrawn, so there is nothing to exclude.")
    if earlier := roster_state.marks.exclusions.get(attempt.session):
        raise UserError(f"{who!r} is excluded already ({earlier}). To change that, use --undo first.")
    path = mark_file(study.path, "exclusions", attempt.session)
    path.parent.mkdir(parents=True, exist_ok=True)
    atomic.replace(
        path, files.to_json({"session": attempt.session, "reason": reason, "time": files.timestamp()})
    )
    return attempt


def include_again(study: Study, who: str) -> Attempt:
    """Take an exclusion back, and return its session."""
    roster_state = Roster(study).read()
    attempt = find(study, roster_state, who)
    if attempt.state != "excluded":
        raise UserError(f"{who!r} is not excluded, so there is nothing to undo.")
    for folder in roster_state.folders:
        mark_file(folder, "exclusions", attempt.session).unlink(missing_ok=True)
    return attempt
