"""rademacher analyze"""

from pathlib import Path
from typing import Annotated

import typer

from rademacher import terminal
from rademacher.reading import (
    Code,
    Column,
    Constant,
    Encoding,
    ExcludeFlag,
    Headings,
    Ignore,
    Paradigm,
    Paths,
    RtUnit,
    Where,
    column_map,
    list_or_none,
    print_problems,
    results_folder,
)


def command(
    paths: Paths,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where to write. By default STUDY/results for one study, else ./results."
        ),
    ] = None,
    delta: Annotated[
        float | None,
        typer.Option(
            metavar="D",
            help="The probability with which a bound may fail. By default as in study.toml, else 0.05.",
        ),
    ] = None,
    complexity: Annotated[
        str | None,
        typer.Option(
            metavar="paper|FILE", help="Take R for the bounds from the paper or a former complexity.csv."
        ),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Compare the groups of a participant field.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 1 if anything was left out or looks wrong.")
    ] = False,
    column: Column = None,
    constant: Constant = None,
    code: Code = None,
    paradigm: Paradigm = None,
    where: Where = None,
    ignore: Ignore = None,
    rt_unit: RtUnit = None,
    encoding: Encoding = None,
    exclude_flag: ExcludeFlag = None,
    join: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A table with a row for each participant. The columns that you name become fields.",
        ),
    ] = None,
    covariate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Correlate this field with people's scores, in place of those in study.toml; repeatable. "
            "The word none correlates nothing.",
        ),
    ] = None,
    headings: Headings = None,
    join_id: Annotated[
        str | None,
        typer.Option(metavar="HEADING", help="The column of that table which holds the participants' ids."),
    ] = None,
    describe: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD",
            help="Describe this field in the manuscript, in place of those in study.toml; repeatable, or none.",
        ),
    ] = None,
    pool_protocols: Annotated[
        str | None,
        typer.Option(
            metavar="REASON", help="Pool the sessions from before and after a change, for this reason."
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Also carry this column of a joined file or a table into the results; repeatable, with * and ?.",
        ),
    ] = None,
    missing: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VALUE",
            help="A code for a missing value in the fields, such as 999; repeatable, or none.",
        ),
    ] = None,
) -> None:
    """Turn logs and tables into a report, a manuscript, result tables and figures.

    Example: rademacher analyze my-study
    """
    from plumbing.collector import collector_paused

    with collector_paused(), terminal.progress() as progress:
        from analysis.analyze import analyze
        from analysis.results import manuscript_path, summary, writing_failures
        from analysis.sample.join import JOINED
        from plumbing.english import count
        from plumbing.errors import UserError

        out = out or results_folder(paths)
        with writing_failures(out, [Path(each) for each in (complexity, join) if each]):
            results = analyze(
                *paths,
                delta=delta,
                complexity=complexity,
                by=by,
                exclude_flags=list_or_none(exclude_flag),
                join=join,
                join_id=join_id,
                pool_protocols=pool_protocols,
                describe=list_or_none(describe),
                covariates=list_or_none(covariate),
                keep=list_or_none(keep),
                missing=list_or_none(missing),
                paradigm=paradigm,
                progress=progress,
                **vars(column_map(column, constant, code, where, ignore, rt_unit, encoding, headings)),
            )
        progress("Writing", 0, 1)
        report = results.write(out)
        progress("Writing", 1, 1)

    main, cautions = summary(results)
    title = f"{main.view.title} (SIMULATED data)" if results.simulated else main.view.title
    terminal.table(title, main.headings, main.rows[:60])
    if main.total > 60:
        terminal.say(f"These are the first 60 of {main.total:,} rows of {main.view.table}.csv.")
    for caution in cautions:
        terminal.say(caution)
    for file, reason, _ in results.problems.itertuples(index=False):
        if reason.startswith(JOINED):
            terminal.say(f"{file}: {reason}")
    serious = print_problems(results.problems.itertuples(index=False))
    if notes := len(results.problems) - serious:
        terminal.say(f"problems.csv has {count(notes, 'note')} on what was flagged or passed over.")
    terminal.say(f"Methods and Results: {manuscript_path(results)}")
    terminal.say(f"Report: {report}")
    if strict and serious:
        raise UserError(f"--strict: {out / 'problems.csv'} lists {serious} to correct or remove.")
