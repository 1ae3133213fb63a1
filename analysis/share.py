"""`export`: the people under some paths, as a BIDS dataset with pseudonyms."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis import registry
from analysis.export.dataset import check_request, export
from analysis.export.people import UNANSWERED, fields_in
from analysis.reading.options import ColumnMap
from analysis.sample.analysis_plan import Choices, Options
from plumbing.progress import Progress, silent

# The export holds the analysis plan and the sessions that it would exclude, so none of it is applied here.
_NOTHING_APPLIED = Choices(
    delta=Options().delta, by="", exclude_flags=(), covariates=(), describe=(), missing=(), pool_protocols=""
)


class Exported(NamedTuple):
    """What an export holds, and the problems of the sessions that were read for it."""

    sessions: int
    simulated: bool
    problems: pd.DataFrame


def export_dataset(
    paths: Sequence[Path],
    out: Path,
    include: Collection[str] = (),
    key: Path | None = None,
    column_map: ColumnMap | None = None,
    paradigm: str | None = None,
    progress: Progress = silent,
) -> Exported:
    """Write the dataset into a new folder and, if `key` is given, the file that links pseudonyms to ids."""
    check_request(out, key)
    choices = replace(_NOTHING_APPLIED, keep=fields_in(include) or None, use_unanswered=UNANSWERED in include)
    sample = registry.read_sample(paths, choices, column_map, paradigm, progress)
    sessions = export(sample, out, include, key, progress)
    return Exported(sessions, sample.batch.simulated, sample.batch.problems.table())
