"""The command `rademacher export`."""

from pathlib import Path
from typing import Annotated

import typer

from rademacher import reading, terminal


def command(
    paths: reading.Paths,
    bids: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the BIDS dataset.")],
    include: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="Also share fields, text, dates or machines, which may identify people; one field or column, by its "
            "name; or, with unanswered, those who were not asked whether their data may be used.",
        ),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a private CSV that links pseudonyms to ids.")
    ] = None,
    column: reading.Column = None,
    constant: reading.Constant = None,
    code: reading.Code = None,
    where: reading.Where = None,
    ignore: reading.Ignore = None,
    rt_unit: reading.RtUnit = None,
    encoding: reading.Encoding = None,
    paradigm: reading.Paradigm = None,
    headings: reading.Headings = None,
) -> None:
    """Write the sessions as a BIDS dataset with pseudonyms, for sharing.

    Example: rademacher export my-study --bids shared-data
    """
    from analysis.share import export_dataset

    extras = [extra.strip().lower() for given in include or [] for extra in given.split(",")]
    column_map = reading.column_map(column, constant, code, where, ignore, rt_unit, encoding, headings)
    with terminal.progress() as progress:
        done = export_dataset(paths, bids, extras, key, column_map, paradigm, progress)
    reading.print_problems(done.problems.itertuples(index=False))
    terminal.say(
        f"{'SIMULATED sessions' if done.simulated else 'Sessions'} exported to {bids}: {done.sessions:,}."
    )
    terminal.say("Before you publish it, add Authors and a License to dataset_description.json.")
    if extras:
        terminal.warn("Read participants.tsv first: what you included may identify people.")
