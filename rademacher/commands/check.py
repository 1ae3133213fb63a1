"""`rademacher check`."""

from pathlib import Path
from typing import Annotated

import typer

from rademacher.options import Follow, Screen, Station, Windowed
from rademacher.terminal import name_screen, progress, say, table


def command(
    study: Annotated[
        Path | None, typer.Argument(metavar="STUDY", help="Without it, only the machine is checked.")
    ] = None,
    windowed: Windowed = False,
    screen: Screen = 0,
    station: Station = None,
    width_cm: Annotated[
        float | None, typer.Option(metavar="W", help="The width of the screen's picture. It is remembered.")
    ] = None,
    distance_cm: Annotated[
        float | None, typer.Option(metavar="D", help="From the eyes to the screen. It is remembered.")
    ] = None,
    monitor: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Take both from this profile of PsychoPy's Monitor Center."),
    ] = None,
    follow: Follow = False,
) -> None:
    """Tell whether this workstation is fit. It asks you to press three keys.

    Example: rademacher check my-study --width-cm 53 --distance-cm 60
    """
    from experiment.display.base import Stopped
    from experiment.display.opening import open_window
    from experiment.display.typesetter import Typesetter
    from experiment.paradigms.settings import Settings
    from experiment.session import checks
    from experiment.session.printed_debrief import write_debrief
    from experiment.study import machine
    from experiment.study.folder import Study
    from plumbing.errors import UserError

    measured = [value for value in (width_cm, distance_cm) if value is not None]
    if measured and (len(measured) == 1 or monitor):
        raise typer.BadParameter("give --width-cm and --distance-cm together, or --monitor alone")
    if not all(10 <= value <= 1000 for value in measured):
        raise typer.BadParameter("the width and the distance are in centimetres, from 10 to 1000")
    results: list[checks.CheckResult] = []
    opened = Study.open(study) if study else None
    settings = opened.settings if opened else Settings(paradigm="")
    if opened:
        number = machine.station(opened, station)
        with progress() as report:
            paradigm = opened.paradigm(report)
        results += checks.of_folder(opened, paradigm)
        results += [checks.CheckResult("settings", "warning", caution) for caution in paradigm.cautions()]
    ready = all(check.level != "FAILED" for check in results)
    if opened and ready:
        write_debrief(opened)
    try:
        typesetter = opened.typesetter if opened else Typesetter()
        with open_window(typesetter, windowed, screen, settings.needs_precise_keyboard) as display:
            if measured or monitor:
                display.measure(monitor or (measured[0], measured[1]))
            results += checks.of_display(display, opened.settings if opened else None)
            if opened and ready:
                results += checks.of_screens(opened, paradigm, display, number)
            results.append(checks.of_keys(settings, display, name_screen if follow else None))
    except UserError as error:
        results.append(checks.CheckResult("display and keyboard", "FAILED", str(error)))
    except Stopped as stop:
        results.append(checks.CheckResult("response keys", "FAILED", f"Not tested: {stop}."))
    table(
        "Workstation check", ("Check", "Result", "Detail"), ((f.subject, f.level, f.detail) for f in results)
    )
    if failed := [check.detail for check in results if check.level == "FAILED"]:
        raise UserError(f"This workstation is not fit. {failed[0]}")
    warned = any(check.level == "warning" for check in results)
    say("Nothing failed, but read the warnings." if warned else "This workstation is fit.")
