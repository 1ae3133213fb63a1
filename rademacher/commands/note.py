"""`rademacher note`."""

from typing import Annotated

import typer

from rademacher.options import StudyPath, Who
from rademacher.terminal import say


def command(
    study: StudyPath, who: Who, text: Annotated[str, typer.Argument(metavar="TEXT", show_default=False)]
) -> None:
    """Add a note to a session. It goes into sessions.csv and the report, and is never exported.

    Example: rademacher note my-study P017 "Came ten minutes late."
    """
    from experiment.roster import correcting
    from experiment.study.folder import Study

    say(f"The note is added to session {correcting.note(Study.open(study), who, text).session}.")
