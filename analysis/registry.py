"""The experiments' parts by name, and the one way from paths to the people who count.

A new experiment is a new package and a line in PARTS. A part is imported only when it is needed.
"""

from collections.abc import Collection, Sequence
from importlib import import_module
from pathlib import Path
from typing import cast

from analysis.part import Part
from analysis.reading.batch import Batch
from analysis.reading.options import ColumnMap
from analysis.sample.analysis_plan import Choices
from analysis.sample.sample import Sample, sample_of
from analysis.sample.sessions import Sessions, read_sessions
from analysis.zhu2009.importing import tables
from analysis.zhu2009.importing.answer_columns import check_column_map
from plumbing.errors import UserError
from plumbing.progress import Progress, silent

PARTS = {
    "zhu2009": "analysis.zhu2009.part",
    "active": "analysis.active.part",
    "manifold": "analysis.manifold.part",
}


def get(paradigm: str) -> Part:
    """This experiment's part."""
    return cast(Part, import_module(PARTS[paradigm]).PART)


def read(paths: Sequence[Path], column_map: ColumnMap | None = None) -> Batch:
    """The sessions under these paths, with no analysis plan applied."""
    return _sessions(paths, column_map).as_batch()


def _sessions(
    paths: Sequence[Path],
    column_map: ColumnMap | None = None,
    paradigm: str | None = None,
    progress: Progress = silent,
    not_answers: Collection[Path] = (),
) -> Sessions:
    """The sessions under these paths: every experiment's logs, and the tables that the 2009 experiment also has."""
    column_map = column_map or ColumnMap()
    check_column_map(column_map)
    return read_sessions(paths, tables.read, column_map, paradigm, progress, not_answers)


def read_sample(
    paths: Sequence[Path],
    choices: Choices,
    column_map: ColumnMap | None = None,
    paradigm: str | None = None,
    progress: Progress = silent,
    not_answers: Collection[Path] = (),
) -> Sample:
    """The people who count under these paths.

    `not_answers` are files that are known to hold something else, and are passed over if they lie among the paths.
    """
    if choices.join:
        not_answers = [*not_answers, choices.join]
    sessions = _sessions(paths, column_map, paradigm, progress, not_answers)
    part = get(sessions.paradigm)
    if choices.complexity and not part.takes_complexity:
        raise UserError(f"--complexity does not apply to the {sessions.paradigm} experiment. Leave it out.")
    return sample_of(sessions, part.scoring, choices, column_map.encoding if column_map else None)
