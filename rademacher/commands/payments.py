"""`rademacher payments`."""

from pathlib import Path
from typing import Annotated

import typer

from rademacher.options import StudyPath
from rademacher.terminal import tell


def command(
    study: StudyPath,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV to write.", show_default=False)],
    form: Annotated[
        str,
        typer.Option(
            "--format", metavar="table|prolific", help="For a cashier, or for Prolific's bulk bonuses."
        ),
    ] = "table",
    again: Annotated[
        int | None, typer.Option(metavar="N", help="Write the Nth list for Prolific once more, as it was.")
    ] = None,
) -> None:
    """Write the list of what each participant is owed.

    Example: rademacher payments my-study --out payments.csv
    """
    from experiment.session.payments import write_payments
    from experiment.study.folder import Study

    tell(*write_payments(Study.open(study), out, form, again))
