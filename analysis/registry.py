"""The experiments' parts of the analysis, by name. A new one is a new package and a line here.

A part is the module `part.py` of its package, with `analyze(batch, options) -> Report` and, for the
preregistration, `planned(settings) -> Planned`. It is imported only when it is needed.
The batch holds this experiment's sessions, each once, either all simulated
or none. A part:

- calls `batch.leave_out(session, reason)` for each session that it cannot score, and returns `Report()` if none
  is left;
- never pools rows that differ in `GROUP`, and puts those columns in each table;
- gets its summaries from `with_and_without_excluded`, and its findings, figures and methods from `by_series`
  (both in analysis/sections.py);
- if it compares arms, hands its scores to `section` in analysis/arms/section.py;
- returns tables, sentences and functions that draw. It writes no file and no HTML.

The frame adds the `problems` and `attrition` tables, the plan, and the manuscript's participants, apparatus and
references. It marks what is simulated, escapes users' text in the page and
the CSVs, and writes the folder.
"""

from collections.abc import Collection, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from analysis.findings import Options, Planned, Report
from analysis.reading.batch import Batch, read_batch
from analysis.reading.options import ColumnMap
from analysis.zhu2009 import answer_tables, tables
from stimuli.support.progress import Progress, silent

PARTS = {
    "zhu2009": "analysis.zhu2009.part",
    "active": "analysis.active.part",
    "manifold": "analysis.manifold.part",
}


class Part(Protocol):
    def analyze(self, batch: Batch, options: Options) -> Report: ...

    def planned(self, settings: Any) -> Planned: ...


def get(paradigm: str) -> Part:
    """This experiment's part."""
    return cast(Part, import_module(PARTS[paradigm]))


def read(
    paths: Sequence[Path],
    column_map: ColumnMap | None = None,
    paradigm: str | None = None,
    progress: Progress = silent,
    not_answers: Collection[Path] = (),
) -> Batch:
    """The batch under these paths: every experiment's logs, and the tables that the 2009 experiment also has."""
    column_map = column_map or ColumnMap()
    answer_tables.check_column_map(column_map)
    return read_batch(paths, tables.read, column_map, paradigm, progress, not_answers)
