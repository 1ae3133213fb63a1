"""A report as files, and the results folder. Only our own unchanged files are replaced, and none is left stale."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis.sample.series import with_arm_column
from analysis.writing.beside import latest_name, names_to_write, usual_name
from analysis.writing.figures import render
from analysis.writing.page import SIDE_PAGES, render_page, with_new_links
from analysis.writing.report import Plot, Report
from experiment.study.results import OF_ANALYZE, OF_OTHER_COMMANDS, REPORT
from plumbing import ownership
from plumbing.english import some_of
from plumbing.errors import UserError
from plumbing.tables import as_cell, as_text


def csv_bytes(table: pd.DataFrame) -> bytes:
    """The table as UTF-8, unrounded. Text that a spreadsheet would run as a formula gets an apostrophe first."""
    safe = table.copy()
    for name in table.columns:
        if isinstance(table[name].dtype, pd.CategoricalDtype):
            safe[name] = table[name].cat.rename_categories(as_text)
        elif not pd.api.types.is_numeric_dtype(table[name]):
            safe[name] = [as_cell(cell) if isinstance(cell, str) else cell for cell in table[name].tolist()]
    header = [as_text(str(name)) for name in table.columns]
    return str(safe.to_csv(index=False, header=header, lineterminator="\r\n")).encode("utf-8", "replace")


MANUSCRIPT = "manuscript.docx"


def files_of(tables: Mapping[str, pd.DataFrame], plots: Iterable[Plot], simulated: bool) -> dict[str, bytes]:
    """The CSVs and figures, by their paths within a results folder. Only problems.csv is written without rows."""
    files = {
        f"{name}.csv": csv_bytes(table) for name, table in tables.items() if len(table) or name == "problems"
    }
    for plot in plots:
        files |= {f"figures/{plot.name}.{kind}": data for kind, data in render(plot, simulated).items()}
    return files


def report_files(report: Report, simulated: bool) -> dict[str, bytes]:
    """All of a report's files but its page."""
    from analysis.writing.word import word_document  # python-docx is slow to import.

    files = files_of(report.tables, report.plots, simulated)
    files |= {name: text.encode("utf-8") for name, text in report.scripts.items()}
    return files | {MANUSCRIPT: word_document(report, simulated, files)}


class Written(NamedTuple):
    """What became of a results folder."""

    paths: dict[str, Path]
    """Where each file went, by its usual name."""
    kept: list[Path]
    """The former run's files that are still there, because they are inputs or were changed."""


def write_report(
    out: Path, report: Report, simulated: bool, files: Mapping[str, bytes], inputs: Sequence[Path]
) -> Written:
    """Write report.html and these files in place of `analyze`'s former ones."""
    names = names_to_write(out, [REPORT, *files])
    page = render_page(_with_caution(report, names), simulated, files, _side_pages_in(out))
    # The page goes last, so that it is new only if all the rest is.
    files = {**files, REPORT: page.encode("utf-8", "replace")}
    former = [out / name for name, job in ownership.recorded(out).items() if job == OF_ANALYZE]
    kept = save(out, {names[name]: data for name, data in files.items()}, former, inputs, OF_ANALYZE)
    return Written({usual: out / name for usual, name in names.items()}, kept)


def write_side_page(out: Path, name: str, report: Report, simulated: bool, stale: Iterable[str] = ()) -> Path:
    """Write NAME.html with its CSVs and figures, link it from report.html, and return its path.

    An earlier run's copy of an empty table, or of a file named in `stale`, is removed.
    """
    filled = {key: with_arm_column(table) for key, table in report.tables.items() if len(table)}
    files = files_of(filled, report.plots, simulated)
    page = f"{name}.html"
    names = names_to_write(out, [page, *files])
    files[page] = render_page(_with_caution(report, names), simulated, files).encode("utf-8", "replace")
    former = [*stale, *(f"{key}.csv" for key in report.tables)]
    former += [each for each in ownership.recorded(out) if usual_name(each) in (*former, *files)]
    save(out, {names[each]: data for each, data in files.items()}, [out / each for each in former])
    main = latest_name(out, REPORT)
    if job := ownership.unchanged(out).get(main):
        linked = with_new_links((out / main).read_bytes().decode("utf-8"), _side_pages_in(out))
        save(out, {main: linked.encode("utf-8")}, [], job=job)
    return out / names[page]


def _with_caution(report: Report, names: Mapping[str, str]) -> Report:
    """The report, which says so if any of its files goes beside a changed one."""
    if not (moved := [name for usual, name in names.items() if name != usual]):
        return report
    caution = f"Files of an earlier run were changed, and so were kept. This run wrote {some_of(moved)} beside them."
    return replace(report, cautions=[*report.cautions, caution])


def _side_pages_in(out: Path) -> list[str]:
    return [name for name in (latest_name(out, usual) for usual in SIDE_PAGES) if (out / name).is_file()]


def save(
    out: Path,
    files: Mapping[str, bytes],
    former: Iterable[Path],
    inputs: Sequence[Path] = (),
    job: str = OF_OTHER_COMMANDS,
) -> list[Path]:
    """Write `files`, and remove those of a `former` run that they do not replace.

    Returns the former ones that were kept, because they are inputs or are not as we wrote them.
    """
    if replaced := _among([out / name for name in files], inputs):
        raise UserError(f"{replaced[0]} is an input, and the results would replace it. Choose another --out.")
    former = list(former)
    kept = _among(former, inputs)
    stale = [path.relative_to(out).as_posix() for path in former if path not in kept]
    try:
        return kept + ownership.write_files(out, files, job, stale)
    except OSError as error:
        raise UserError(
            f"{error.filename or out} cannot be written ({error.strerror}). "
            "Check the folder's permissions and the disk, or choose another --out."
        ) from error


def _among(paths: Sequence[Path], inputs: Sequence[Path]) -> list[Path]:
    """Those of the paths that are one of the inputs."""
    existing = {path.name.casefold(): path for path in paths if os.path.exists(path)}
    twins = ((existing.get(source.name.casefold()), source) for source in inputs)
    return [path for path, source in twins if path and source.exists() and path.samefile(source)]
