"""`rademacher serve`."""

from typing import Annotated

import typer

from rademacher.options import Station, StudyPath
from rademacher.terminal import progress, say, tell


def command(
    study: StudyPath,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets the whole network in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", help="0 takes any free one.")] = 8000,
    address: Annotated[
        str,
        typer.Option(metavar="URL", help="For the link, behind a proxy: such as https://study.example.org."),
    ] = "",
    station: Station = None,
    rehearsal: Annotated[
        bool, typer.Option("--rehearsal", help="To try it out: takes no slot, and is never analyzed.")
    ] = False,
) -> None:
    """Run participants in their browsers, until Ctrl-C.

    Example: rademacher serve my-study --host 0.0.0.0
    """
    import segno

    from experiment.online.serving import Server, require_private_line
    from experiment.study import machine
    from experiment.study.folder import Study

    if address:
        require_private_line(address)
    opened = Study.open(study)
    number = 1 if rehearsal and station is None else machine.station(opened, station)
    with progress() as report:
        paradigm = opened.paradigm(report)
    server = Server(opened, paradigm, host, port, tell, number, rehearsal)
    link, parameter = server.link(address), opened.settings.online.id_parameter
    say(link)
    if parameter and not rehearsal:
        say(f"The panel must add each person's id: {link}?{parameter}=ID")
    else:
        segno.make_qr(link).terminal(compact=True)
    if server.is_local and not address:
        say("Only this machine can open that link. For a class, add --host 0.0.0.0.")
    tell(*server.remarks())
    say("Ctrl-C stops the server, and any session that is still running.")
    server.run()
