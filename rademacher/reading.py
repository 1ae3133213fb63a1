"""The options and messages shared by the commands that read a batch."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rademacher import terminal

if TYPE_CHECKING:
    from analysis.reading.options import ColumnMap
    from analysis.results import SidePage

_ENCODINGS_SHOWN = 5

Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH", help="Study folders, folders of logs, or tables of answers."),
]
Column = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=HEADING", help="A table's heading for one of our columns: response=key_resp.keys."
    ),
]
Constant = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="The value of a column that a table lacks: task=noise."),
]
Code = Annotated[
    list[str] | None,
    typer.Option(metavar="THEIRS=OURS", help="What a table's label, response or role means: f=A."),
]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE",
        help="Read only these rows of a table: part=test. Repeat it for more values; != drops rows.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="A table's column that has one of our names and another meaning."),
]
RtUnit = Annotated[
    str | None,
    typer.Option(
        metavar="s|ms", help="The unit of a table's response times, unless they are plainly seconds."
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A table's encoding, if it is detected wrongly: windows-1250."),
]
Headings = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,C", help="The headings, in order, of tables that have none: trial,label,response."
    ),
]
Paradigm = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which experiment, if the paths hold several.")
]


Series = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Which sessions to use, if they may not all be pooled: paper, screen, an arm, a protocol or a pilot's "
        "learner. By default the largest set.",
    ),
]
ExcludeFlag = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FLAG",
        help="Exclude sessions with this quality flag, in place of those in study.toml; repeatable. The word none "
        "excludes by no flag.",
    ),
]


def list_or_none(given: list[str] | None) -> list[str] | None:
    """A repeated option's values: an empty list for the word none, and None if it was not given."""
    if given == ["none"]:
        return []
    return given or None


def results_folder(paths: list[Path]) -> Path:
    """Where results go without --out."""
    from experiment.study.contents import is_study

    return paths[0] / "results" if len(paths) == 1 and is_study(paths[0]) else Path("results")


def column_map(
    column: Column,
    constant: Constant,
    code: Code,
    where: Where,
    ignore: Ignore,
    rt_unit: RtUnit,
    encoding: Encoding,
    headings: Headings = None,
) -> "ColumnMap":
    """The options for other software's tables, as one value. Its fields are also keywords of `analyze`."""
    from analysis.reading.options import ColumnMap

    conditions: dict[str, list[str]] = {}
    for text in where or []:
        name, equals, value = text.partition("=")
        if not (equals and name.strip("! ")):
            raise typer.BadParameter(f"{text!r} needs a heading, = and a value.", param_hint="--where")
        conditions.setdefault(name.strip(), []).append(value.strip())
    return ColumnMap(
        pairs("--column", column),
        pairs("--constant", constant),
        pairs("--code", code),
        conditions,
        ignore or (),
        rt_unit,
        encoding,
        headings or (),
    )


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """The NAME=VALUE arguments of a repeated option."""
    split = [text.partition("=") for text in given or []]
    for name, equals, value in split:
        if not (name.strip() and value.strip()):
            raise typer.BadParameter(
                f"{name + equals + value!r} needs a word on each side of =.", param_hint=option
            )
    last = {name.strip(): value.strip() for name, _, value in split}
    for name, _, value in split:
        if last[name.strip()] != value.strip():
            terminal.warn(f"Warning: {option} {name}={value} had no effect: a later one overrides it.")
    return last


def print_problems(problems: Iterable[tuple[str, str, str]]) -> int:
    """Print what was left out and the warnings, and return how many they are.

    Of the notes, only the first few on encodings are printed: nothing but a person's eye can check those.
    """
    from plumbing.decoding import NOTE_OPENING

    serious, encodings = [], []
    for file, reason, level in problems:
        line = "".join(c if c.isprintable() else " " for c in f"{level.capitalize()}: {file}: {reason}")
        if level != "note":
            serious.append(line)
        elif reason.startswith(NOTE_OPENING):
            encodings.append(line)
    for line in serious:
        terminal.warn(line)
    for line in sorted(encodings, key=str.isascii)[:_ENCODINGS_SHOWN]:
        terminal.say(line)
    return len(serious)


def print_side_page(page: "SidePage") -> None:
    """Print the tables, findings and cautions of a page that `models` or `power` wrote."""
    from analysis.writing.views import for_terminal

    for shown in for_terminal(page.report):
        title = f"{shown.view.title} (from SIMULATED data)" if page.simulated else shown.view.title
        terminal.table(title, shown.headings, shown.rows)
        if shown.view.note:
            terminal.say(shown.view.note)
    for finding in page.report.findings:
        heading = f"{finding.series}. {finding.claim}" if finding.series else finding.claim
        terminal.say(f"{heading.removesuffix('.')}. {finding.evidence}")
    for caution in page.report.cautions:
        terminal.say(caution)
    if page.problems is not None:
        print_problems(page.problems.itertuples(index=False))
    terminal.say(f"Page, tables and figures: {page.path}")
