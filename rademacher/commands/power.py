"""rademacher power"""

from pathlib import Path
from typing import Annotated

import typer

from rademacher import reading, terminal


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="A piloted study, or earlier logs or tables.", show_default=False
        ),
    ] = None,
    mean: Annotated[
        list[float] | None,
        typer.Option(metavar="R", help="In place of data: a cell's expected complexity; repeatable."),
    ] = None,
    sd: Annotated[
        list[float] | None,
        typer.Option(metavar="S", help="The SD of fits between people: one for each --mean, or one for all."),
    ] = None,
    n: Annotated[
        list[int] | None,
        typer.Option(
            "--n",
            metavar="N",
            min=2,
            max=1000,
            help="With --sd: items studied; one for each --mean, or one for all.",
        ),
    ] = None,
    width: Annotated[
        float, typer.Option(metavar="W", help="The wanted width of a 95% interval, from end to end.")
    ] = 0.2,
    power: Annotated[float, typer.Option(metavar="P", help="The wanted power of each test.")] = 0.8,
    alpha: Annotated[float, typer.Option(metavar="A", help="The level of each test.")] = 0.05,
    minutes: Annotated[
        float | None,
        typer.Option(
            metavar="M",
            min=0.1,
            help="Lab time for one person. By default people's median, else a guess of 15 a block.",
        ),
    ] = None,
    series: reading.Series = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="By default STUDY/results for one study, else ./results."),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="In place of data: plan for the 2009 paper's design and effects.")
    ] = False,
    correlation: Annotated[
        float | None,
        typer.Option(
            metavar="R", help="Find the people and blocks that this true correlation with a covariate needs."
        ),
    ] = None,
    arm_difference: Annotated[
        float | None,
        typer.Option(metavar="D", help="Plan for this difference in complexity between two arms."),
    ] = None,
    reliability: Annotated[
        float | None,
        typer.Option(
            metavar="R",
            help="The reliability of one block's score. By default it is estimated from the data.",
        ),
    ] = None,
    blocks: Annotated[
        list[int] | None,
        typer.Option(
            metavar="K", help="How many blocks each person would do; repeatable. By default 1, 2, 4 and 8."
        ),
    ] = None,
    exclude_flag: reading.ExcludeFlag = None,
    column: reading.Column = None,
    constant: reading.Constant = None,
    code: reading.Code = None,
    where: reading.Where = None,
    ignore: reading.Ignore = None,
    rt_unit: reading.RtUnit = None,
    encoding: reading.Encoding = None,
    headings: reading.Headings = None,
) -> None:
    """Plan how many people each cell needs, and the lab hours that they cost.

    Example: rademacher power --mean 0.29 --mean 0.67 --sd 0.3 --n 40
    """
    from analysis.planning.request import Effects, Request
    from analysis.power import plan_sample_sizes

    request = Request(
        width=width,
        power=power,
        alpha=alpha,
        minutes=minutes,
        means=mean or (),
        sds=sd or (),
        sizes=n or (),
        paper=paper,
        effects=Effects(correlation, arm_difference, reliability, tuple(blocks or ())),
    )
    paths = paths or []
    with terminal.progress() as progress:
        page = plan_sample_sizes(
            paths,
            request,
            out or reading.results_folder(paths),
            series,
            reading.list_or_none(exclude_flag),
            progress,
            reading.column_map(column, constant, code, where, ignore, rt_unit, encoding, headings),
        )
    reading.print_side_page(page)
