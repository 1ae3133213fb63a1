"""`rademacher pilot`."""

from pathlib import Path
from typing import Annotated

import typer

from rademacher.options import Screen, StudyPath
from rademacher.terminal import progress, say


def command(
    study: StudyPath,
    learner: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Who answers. A wrong name lists the experiment's learners."),
    ] = None,
    sessions: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Without it, the whole design.")
    ] = None,
    condition: Annotated[
        str | None, typer.Option(metavar="C", help="Only this one, such as shape/noise/20.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same answers.")
    ] = None,
    window: Annotated[
        bool, typer.Option("--window", help="Watch it in a real window. Escape stops it.")
    ] = False,
    speed: Annotated[
        float, typer.Option(metavar="X", min=0.01, help="With --window: so many times faster.")
    ] = 1.0,
    screen: Screen = 0,
    arm: Annotated[str | None, typer.Option(metavar="NAME", help="Only this arm.")] = None,
    scores: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the pilots' planted abilities, for analyze --join."),
    ] = None,
) -> None:
    """Run simulated participants. They use up no real slot.

    Example: rademacher pilot my-study --learner guesser --seed 1
    """
    import secrets

    from experiment.display.base import Stopped
    from experiment.display.opening import open_window
    from experiment.session.pilot import Pilot
    from experiment.session.pilot_scores import write_scores
    from experiment.session.signals import stopping_on_signals
    from experiment.study.folder import Study
    from plumbing.english import count
    from plumbing.errors import UserError

    opened = Study.open(study)
    with progress() as report:
        paradigm = opened.paradigm(report)
        seed = secrets.randbelow(10**9) if seed is None else seed
        pilot = Pilot(opened, paradigm, learner or paradigm.learners[0], seed, condition, arm)
        try:
            if window:
                precise = opened.settings.needs_precise_keyboard
                with (
                    open_window(opened.typesetter, True, screen, precise, speed) as shown,
                    stopping_on_signals(shown),
                ):
                    done = pilot.run(sessions, shown, report)
            else:
                done = pilot.run(sessions, progress=report)
        except Stopped as stop:
            raise UserError(f"The pilot stopped: {stop}. Its finished sessions are kept.") from None
    if scores:
        say(f"SIMULATED scores of {write_scores(opened, scores)} pilots: {scores}")
    if not done.logs:
        say(f"The {pilot.learner} pilots fill the design already. For more of them, give --sessions.")
        return
    say(
        f"Simulated {count(len(done.logs), 'session')} ({pilot.learner}, seed {seed}, "
        f"{done.seconds / 60:.0f} minutes of lab time) into {opened.logs('simulated')}"
    )
