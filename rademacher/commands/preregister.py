"""rademacher preregister"""

from typing import Annotated

import typer

from rademacher import terminal
from rademacher.options import StudyPath


def command(
    study: StudyPath,
    basis: Annotated[
        str, typer.Option(metavar="TEXT", help="Why the study has this many people, in your own words.")
    ] = "",
) -> None:
    """Write the study's plan as a document for a registry, and record its hash.

    Example: rademacher preregister my-study --basis "The original's sample size."
    """
    from analysis.preregister import preregister
    from analysis.writing.wording import BLANK
    from experiment.study.folder import Study
    from plumbing.english import count

    opened = Study.open(study)
    with terminal.progress() as progress:
        registration, is_new = preregister(opened, basis, progress)
    if not is_new:
        terminal.say(f"The plan is unchanged since it was recorded on {registration.time[:10]}.")
    terminal.say(f"Document: {opened.path / registration.document}\nSHA-256: {registration.sha256}")
    if registration.sessions_before:
        terminal.warn(
            f"{count(registration.sessions_before, 'session')} had begun by then, and the report will say so."
        )
    if registration.was_edited(opened.path):
        terminal.warn(
            "That file was edited since, and no longer has this hash. Delete it to have it written again."
        )
    blanks = len(BLANK.findall(registration.text))
    filling = f", and fill in its {count(blanks, 'blank')} there" if blanks else ""
    terminal.say(
        f"Nothing was sent anywhere. Paste the text into a registry{filling}. Leave the file as it is."
    )
