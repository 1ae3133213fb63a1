"""What `analyze`, `models` and `power` return."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.reading.problems import NothingToScore
from analysis.writing.files import MANUSCRIPT, Written, files_of, report_files, write_report
from analysis.writing.report import Report
from analysis.writing.views import FormattedTable, for_terminal
from experiment.study.results import REPORT
from plumbing.english import some_of
from plumbing.errors import UserError, suggest


class Results:
    """An analysis's tables, each a DataFrame, as an attribute or by name: `results.bounds`, `results["bounds"]`."""

    def __init__(self, paradigm: str, simulated: bool, report: Report, inputs: Sequence[Path]) -> None:
        self.paradigm = paradigm
        self.simulated = simulated
        self.tables: Mapping[str, pd.DataFrame] = report.tables
        self._report = report
        self._written = Written({}, [])
        self._inputs = [path.absolute() for path in inputs]

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables = self.__dict__.get("tables", {})
        if name not in tables:
            raise AttributeError(f"There is no table {name!r}. {suggest(name, tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        what = f"{self.paradigm}, simulated" if self.simulated else self.paradigm
        return f"<Results of {what}: {', '.join(self.tables)}>"

    def write(self, out: str | os.PathLike[str]) -> Path:
        """Write report.html, manuscript.docx, a CSV for each table and figures/; return the report's path.

        A document or figure that was changed since it was written is kept, and the new one goes beside it.
        """
        files = report_files(self._report, self.simulated)
        self._written = write_report(Path(out), self._report, self.simulated, files, self._inputs)
        return self._written.paths[REPORT]


@contextmanager
def writing_failures(out: Path, inputs: Sequence[Path]) -> Iterator[None]:
    """If the block finds nothing to score, write problems.csv and a page that says why, and raise that on.

    They replace former results, which would look current. `inputs` are files that were given besides the tables.
    """
    try:
        yield
    except NothingToScore as failure:
        report = Report("No results", {"problems": failure.problems}, lead=failure.headline)
        try:
            write_report(
                out, report, False, files_of(report.tables, (), simulated=False), [*failure.files, *inputs]
            )
        except UserError as unwritten:
            raise UserError(f"{failure}\n{unwritten}") from failure
        raise


def summary(results: Results) -> tuple[FormattedTable, Sequence[str]]:
    """The main table and the cautions, for the terminal."""
    cautions = list(results._report.cautions)
    if kept := results._written.kept:
        cautions.append(f"Not of this run, but kept as an input or because it was changed: {some_of(kept)}")
    return next(for_terminal(results._report)), cautions


def manuscript_path(results: Results) -> Path:
    """Where `write` put the manuscript."""
    return results._written.paths[MANUSCRIPT]


@dataclass(frozen=True)
class SidePage:
    """A page that `models` or `power` has written, with what the terminal shows of it."""

    path: Path
    report: Report
    simulated: bool
    problems: pd.DataFrame | None
    """Those of the sessions that were read, if any were."""
