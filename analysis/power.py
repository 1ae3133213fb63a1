"""`power`: from earlier sessions or stated effects to the people that a study needs, as a page."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analysis import registry
from analysis.effects.goals import with_hypotheses
from analysis.planning.goals import Goals
from analysis.planning.planner import find_sample_sizes
from analysis.planning.request import Request
from analysis.reading.options import ColumnMap
from analysis.reading.problems import NothingToScore
from analysis.results import SidePage
from analysis.sample.analysis_plan import Choices
from analysis.writing.files import write_side_page
from analysis.writing.sample_sizes import FIGURE_FILES, sample_size_report
from experiment.study.folder import SETTINGS_FILE, Study
from plumbing.errors import UserError
from plumbing.progress import Progress, silent

_USUAL_PARADIGM = "zhu2009"
_GUESSED_MINUTES = 15.0


def plan_sample_sizes(
    paths: Sequence[Path],
    request: Request,
    out: Path,
    wanted_series: str | None = None,
    exclude_flags: Sequence[str] | None = None,
    progress: Progress = silent,
    column_map: ColumnMap | None = None,
) -> SidePage:
    """Write power.html with its tables and figure. Without paths, the request must say what to expect."""
    if sum([bool(paths), request.paper, request.states_cells]) > 1:
        raise UserError("Plan either from data or from --paper or from --mean, --sd and --n. Give only one.")
    if not paths and column_map not in (None, ColumnMap()):
        raise UserError("There is no table for options such as --column to apply to. Give its path.")
    paradigm, series = _paradigm_of(paths), None
    if len(paths) == 1 and (paths[0] / SETTINGS_FILE).is_file():
        settings = Study.open(paths[0]).settings
        request = replace(request, settings=settings if settings.analysis.hypotheses else None)
    if paths:
        choices = Choices(exclude_flags=exclude_flags, by="", covariates=())
        try:
            series = registry.read_sample(paths, choices, column_map, paradigm, progress).one_series(
                wanted_series
            )
        except NothingToScore:
            if not request.settings:  # Hypotheses can be planned for from the design alone.
                raise
    part = registry.get(paradigm)
    if part.goals and (series or not request.settings or request.effects.any_given):
        goals = part.goals(request, series, progress)
    else:
        origin = series.origin if series else {"source": "stated"}
        goals = Goals(goals=[], tables={}, origin=origin, guessed_minutes=_GUESSED_MINUTES, method="")
    goals = with_hypotheses(goals, request, series, part.cell_scores)
    if not goals.goals:
        raise UserError("There is nothing to plan for. Declare a hypothesis, or pilot or run more sessions.")
    found = find_sample_sizes(goals, request.minutes, series)
    report, simulated = sample_size_report(found, series), bool(series and series.simulated)
    page = write_side_page(out, "power", report, simulated, FIGURE_FILES)
    return SidePage(page, report, simulated, series.sample.batch.problems.table() if series else None)


def _paradigm_of(paths: Sequence[Path]) -> str:
    """The experiment of the first study that a path lies in, if that is not the usual one."""
    for path in paths:
        for folder in (path, *path.resolve().parents):
            if (folder / SETTINGS_FILE).is_file():
                paradigm = Study.open(folder).settings.paradigm
                if paradigm != _USUAL_PARADIGM:
                    return paradigm
    return _USUAL_PARADIGM
