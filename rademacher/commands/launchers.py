"""`rademacher launchers`."""

from pathlib import Path
from typing import Annotated

import typer

from rademacher.options import Screen, StudyPath, Windowed
from rademacher.terminal import say


def command(
    study: StudyPath,
    into: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write one for this machine alone, such as onto its desktop."),
    ] = None,
    windowed: Windowed = False,
    screen: Screen = 0,
) -> None:
    """Rewrite the double-click launchers, for a moved study or another machine.

    Example: rademacher launchers my-study --into ~/Desktop
    """
    from experiment.assistant.launchers import write_launchers
    from experiment.study.folder import Study

    options = ["--windowed"] if windowed else []
    if screen:
        options += ["--screen", str(screen)]
    launcher = write_launchers(
        Study.open(study).path, into.expanduser().absolute() if into else None, options
    )
    say(f"Double-click {launcher} to open the assistant's page.")
