"""`rademacher correct`."""

from typing import Annotated

import typer

from rademacher.options import StudyPath, Who
from rademacher.terminal import say


def command(
    study: StudyPath,
    who: Who,
    reason: Annotated[
        str, typer.Option(metavar="TEXT", help="Why. It is kept in corrections.csv.", show_default=False)
    ],
    new_id: Annotated[
        str | None, typer.Option("--id", metavar="NEW", help="The id that the session should have.")
    ] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A field's right value; repeatable. NAME= empties it."),
    ] = None,
) -> None:
    """Correct a session's id or its fields. Its log is not touched, and every command follows.

    Example: rademacher correct my-study P071 --id P017 --reason "Two digits were swapped."
    """
    from experiment.roster import correcting
    from experiment.study.folder import Study

    split = [text.partition("=") for text in field or []]
    if not all(equals for _, equals, _ in split):
        raise typer.BadParameter("write NAME=VALUE", param_hint="--field")
    fields = {name.strip(): value for name, _, value in split}
    remark = correcting.correct(Study.open(study), who, new_id, fields, reason)
    say(f"The session is corrected. {remark}".strip())
