"""`rademacher run`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from rademacher.options import Follow, Screen, Station, StudyPath, Windowed
from rademacher.terminal import ask, confirm, name_screen, progress, say, tell, warn

if TYPE_CHECKING:
    from collections.abc import Iterable

    from experiment.session.checks import CheckResult


def command(
    study: StudyPath,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="Asked for if it is not given.")
    ] = None,
    condition: Annotated[
        str | None, typer.Option(metavar="C", help="Take this condition's next slot, not the schedule's.")
    ] = None,
    windowed: Windowed = False,
    screen: Screen = 0,
    station: Station = None,
    rehearsal: Annotated[
        bool, typer.Option("--rehearsal", help="For training: takes no slot, and is never analyzed.")
    ] = False,
    field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="Fill a participant field, which is then not asked; repeatable."
        ),
    ] = None,
    arm: Annotated[str | None, typer.Option(metavar="NAME", help="Take this arm's next slot.")] = None,
    follow: Follow = False,
) -> None:
    """Run one participant in the next free slot.

    Example: rademacher run my-study --participant P017
    """
    from plumbing.collector import collector_paused

    with collector_paused():
        from experiment.display.opening import open_window
        from experiment.roster import ids
        from experiment.session import checks, messages, rescue
        from experiment.session.human import HumanSession, given_fields
        from experiment.session.printed_debrief import write_debrief
        from experiment.study import machine, versions
        from experiment.study.folder import Study

    opened = Study.open(study)
    opened.require_condition(condition)
    number = 1 if rehearsal and station is None else machine.station(opened, station)
    fields = given_fields(opened, field or [])
    if participant is None:
        participant = "rehearsal" if rehearsal else ask("Participant id", "--participant", ids.clean)
    for name, question in opened.settings.fields.items():
        if question.when == "assistant" and name not in fields and not rehearsal:
            choices = f" ({', '.join(question.choices)})" if question.choices else ""
            fields[name] = ask(
                question.question + choices, f"--field {name}=", partial(question.checked, name)
            )
    with progress() as report:
        paradigm = opened.paradigm(report)
    session = HumanSession(
        opened, paradigm, ids.clean(participant), number, condition, rehearsal, fields, arm
    )
    _warn_or_refuse(checks.of_folder(opened, paradigm))
    for path in rescue.move_into_study(opened):
        say(f"A rescued log is back in the study: {path}")
    session.require_possible()
    write_debrief(opened)
    if not rehearsal and (notice := versions.notice(opened, paradigm)):
        warn(notice)
        if not confirm("Go on with the changed study?", unattended=True):
            raise typer.Exit(1)
    with open_window(opened.typesetter, windowed, screen, opened.settings.needs_precise_keyboard) as display:
        _warn_or_refuse(checks.of_display(display, opened.settings))
        _warn_or_refuse(checks.of_screens(opened, paradigm, display, number))
        result = session.run(display, name_screen if follow else None)
    tell(*messages.after_session(opened, result, rehearsal), *messages.unsaved_files(result))
    if result.outcome.status == "stopped" or (result.log is None and not result.withdrawal):
        raise typer.Exit(1)


def _warn_or_refuse(results: "Iterable[CheckResult]") -> None:
    """Print each warning, and refuse at the first failure."""
    from plumbing.errors import UserError

    for check in results:
        if check.level == "FAILED":
            raise UserError(f"The session was not started. {check.detail}")
        if check.level == "warning":
            warn(check.detail)
