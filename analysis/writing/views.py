"""A table's cells as the page and the terminal show them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from analysis.sample.series import SERIES, learner, only_learners_differ, with_arm_column, without_arms
from analysis.writing.report import Report, View
from analysis.writing.wording import Written, interval, number, p_value, proportion

MAX_ROWS = 300
MAX_CHARACTERS = 600


@dataclass(frozen=True)
class FormattedTable:
    """The first rows of a view, as text. `total` counts them all."""

    view: View
    headings: list[str]
    numeric: list[bool]
    rows: list[tuple[str, ...]]
    total: int


def show(view: View, report: Report) -> FormattedTable | None:
    """The view's cells as text; None if the table has no rows."""
    tables = report.tables
    whole = tables[view.table] if view.rows is None else view.rows
    if whole.empty:
        return None
    full = tables.get(view.table, whole)
    if "participant" in whole:  # In the order of the ids, a row's place would tell whose it is.
        whole = whole.sort_values([name for name in view.columns if name in whole], kind="stable")
    if "protocol" in whole:
        whole, full = without_arms(with_arm_column(whole)), without_arms(full) if "protocol" in full else full
    differing = [name for name in SERIES if name in whole and name in full and full[name].nunique() > 1]
    if "arm" in whole and "arm" not in view.columns:
        differing.append("arm")
    # Each domain or condition may have its own stimulus set, so the set is news only where one has two.
    owner = next((name for name in ("domain", "condition", "first") if name in whole), None)
    if owner and "stimulus_set" in whole and whole.groupby(owner)["stimulus_set"].nunique().max() > 1:
        differing.append("stimulus_set")
    wanted = {name: name.replace("_", " ").capitalize() for name in differing}
    order = [name for name in differing if name != "stimulus_set"]
    table = (whole.sort_values(order, kind="stable") if order else whole).head(MAX_ROWS)
    if "protocol" in differing and only_learners_differ(full):
        table, wanted["protocol"] = table.assign(protocol=table["protocol"].map(learner)), "Learner"
    if "condition" in table:
        table = table.assign(condition=table["condition"].map(report.condition_in_words))
    if "medium" in differing:
        table = table.assign(medium=table["medium"].astype(str).str.replace("screen", "lab"))
    if "task" in table:
        table = table.assign(task=table["task"].astype(str).replace({"noise": "random labels"}))
    headings, numeric, columns = [], [], []
    for key, heading in (wanted | dict(view.columns)).items():
        first = key.partition("..")[0]
        if first not in table:
            continue
        cells = _cells(table, key, view)
        if set(cells) - {"", "–"}:
            headings.append(heading)
            numeric.append(pd.api.types.is_numeric_dtype(table[first]))
            columns.append(cells)
    return FormattedTable(view, headings, numeric, list(zip(*columns, strict=True)), len(whole))


def _cells(table: pd.DataFrame, key: str, view: View) -> list[str]:
    digits, written = view.digits, proportion if key in view.proportions else number
    if key in view.unrounded:
        return ["–" if pd.isna(value) else f"{value:g}" for value in table[key].tolist()]
    if ".." in key:
        return [
            interval(low, high, digits, written) for low, high in table[key.split("..")].to_numpy(dtype=float)
        ]
    is_p = key == "p" or key.startswith("p_") or key.endswith("_p")
    return [_cell(value, is_p, digits, written) for value in table[key].tolist()]


def _cell(value: object, is_p: bool, digits: int, written: Written) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return p_value(value) if is_p else written(value, digits)
    text = str(value)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…"


def for_terminal(report: Report) -> Iterator[FormattedTable]:
    """The report's tables that have rows, each with as many columns as its view gives the terminal."""
    for view in report.views:
        brief = replace(view, columns=dict(list(view.columns.items())[: view.in_terminal]))
        if brief.columns and (shown := show(brief, report)):
            yield shown
