from typing import Annotated

import typer

from rademacher.options import StudyPath, Who
from rademacher.terminal import say


def command(
    study: StudyPath,
    who: Who,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept in sessions.csv.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Take an exclusion back.")] = False,
) -> None:
    """Exclude a session and reopen its slot. Its log is not touched.

    Example: rademacher exclude my-study P017 --reason "fire alarm"
    """
    from experiment.roster import exclusion
    from experiment.study.folder import Study

    if undo:
        attempt = exclusion.include_again(Study.open(study), who)
        say(f"Session {attempt.session} is no longer excluded. Undo it in any other copy of the study too.")
    elif reason.strip():
        attempt = exclusion.exclude(Study.open(study), who, reason.strip())
        reopened = ", and its slot is open for another person" if attempt.slot.number else ""
        say(f"Session {attempt.session} is excluded{reopened}.")
    else:
        raise typer.BadParameter("an exclusion needs a reason", param_hint="--reason")
