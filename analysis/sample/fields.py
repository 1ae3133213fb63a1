"""Participant fields and interview answers, as groups to compare or as numbers to correlate."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import scipy

from analysis.reading.batch import Batch
from analysis.reading.sidecar import BEFORE
from analysis.sample.decimals import could_be_thousands
from analysis.sample.private import is_private
from analysis.statistics.intervals import NAN
from plumbing.english import some_of
from plumbing.errors import UserError, suggest
from plumbing.headers import heading
from plumbing.tables import parse_number

FIELD = "field_"


MAX_GROUPS = 7
Covariates = Mapping[str, pd.Series]
"""Each covariate's value for each session that has one."""
_FAR = 8
"""So many robust SDs from the median, a value is more likely a slip or a code for "missing"."""


def answered(sessions: pd.DataFrame) -> dict[str, str]:
    """The column of each field that somebody answered, by its name as `heading` writes it."""
    return {
        heading(name.partition("_")[2]): name
        for prefix in ("interview_", FIELD)
        for name in sessions.columns
        if name.startswith(prefix) and name != "interview_rule" and (sessions[name] != "").any()
    }


def labels_in(settings: Mapping[str, Any]) -> dict[str, str]:
    """The label of each field that has one in these settings, or in one of their arms."""
    labels: dict[str, str] = {}
    for own in (settings, *settings.get("arms", {}).values()):
        fields = own.get("fields", {}).items()
        labels |= {heading(name): field["label"] for name, field in fields if field.get("label")}
    return labels


def require_fields(sessions: pd.DataFrame, names: Iterable[str], option: str) -> None:
    """Raise UserError if one of these, which the option names, is no field."""
    columns = answered(sessions)
    for name in names:
        if heading(name) not in columns:
            hint = suggest(name, columns) if columns else "These sessions have no fields."
            raise UserError(f"There is no participant field {name!r}, which {option} names. {hint}")


def drop_private_columns(batch: Batch, named: Collection[str]) -> None:
    """Remove the fields that came from a table of answers and may identify people, but for those that are named."""
    private = [
        column
        for column in batch.sessions.columns[batch.sessions.columns.str.startswith(FIELD)]
        if (name := heading(column.removeprefix(FIELD))) not in {*named, *batch.field_kinds}
        and is_private(name, batch.sessions[column].unique())
    ]
    if private:
        batch.sessions = batch.sessions.drop(columns=private)
        names = some_of(column.removeprefix(FIELD) for column in private)
        batch.problems.note(
            "options", f"Not kept, as they may identify people: the columns {names}. To use one, name it."
        )


def own_answers(batch: Batch) -> list[str]:
    """The fields that participants answered themselves before the task, but for any that asks who they are."""
    columns = answered(batch.sessions)
    return [
        name
        for name, kind in batch.field_kinds.items()
        if kind == BEFORE and name in columns and not is_private(name, batch.sessions[columns[name]].unique())
    ]


def group_of(people: pd.DataFrame, field: str) -> pd.Series:
    """Each person's group, or "". Letter case and spacing do not make another group."""
    columns = answered(people)
    if heading(field) not in columns:
        hint = suggest(field, columns) if columns else "These sessions have no fields."
        raise UserError(
            f"There is no participant field {field!r}. {hint} In a table, a field has one value for each "
            "person."
        )
    typed = people[columns[heading(field)]]
    folded = typed.map(heading)
    groups = typed.groupby(folded).transform(lambda spellings: spellings.mode().iloc[0])
    if (distinct := groups[groups != ""].nunique()) > MAX_GROUPS:
        raise UserError(
            f"The field {field!r} has {distinct} values, and --by compares at most {MAX_GROUPS} groups. "
            "Choose a field that names groups, or work from sessions.csv."
        )
    return groups


def holds_numbers(sessions: pd.DataFrame, field: str) -> bool:
    """Whether most of the answers to a field are numbers."""
    typed = sessions[answered(sessions)[heading(field)]]
    return bool(typed[typed != ""].map(_number).notna().mean() > 0.5)


def read_covariates(batch: Batch, names: Sequence[str], origin: object) -> Covariates:
    """The fields as numbers. A suspicious value is reported under `origin`, if it is given, or the session's file."""
    columns, found = answered(batch.sessions), {}
    for name in {heading(name): name for name in names}.values():
        if heading(name) not in columns:
            hint = suggest(name, columns) if columns else "These sessions have no fields."
            raise UserError(f"There is no covariate {name!r}. {hint} --join FILE adds a table's columns.")
        typed = batch.sessions[columns[heading(name)]].loc[lambda cells: cells != ""]
        found[name] = typed.map(_number).dropna().astype(float)
        if found[name].empty:
            raise UserError(
                f"The covariate {name!r} holds no numbers, but such as {typed.iloc[0]!r}. To compare groups, use --by."
            )
        for session, why in _suspicious(typed, found[name]):
            who = batch.sessions.loc[session]
            batch.problems.warning(
                str(origin or who["file"]),
                f"For {who['participant']}, {name} is {typed[session]!r}, {why}.",
            )
    return found


def _number(cell: str) -> float:
    try:
        return parse_number(cell)
    except ValueError:
        return NAN


def _suspicious(typed: pd.Series, values: pd.Series) -> Iterator[tuple[str, str]]:
    for session in typed.index.difference(values.index):
        yield session, "which is not a number. They are left out of its correlations"
    commas = typed[typed.str.contains(",") & typed.index.isin(values.index)]
    if len(commas) and all(map(could_be_thousands, commas)):
        yield (
            commas.index[0],
            "and that comma is read as a decimal point. If it marks thousands, remove all such",
        )
    if spread := _spread(values):
        for session in values.index[(values - values.median()).abs() > _FAR * spread]:
            yield (
                session,
                "which is far from the others'. It is used: if it stands for missing, empty the cell",
            )


def _spread(values: pd.Series) -> float:
    """A robust SD. Where most values tie it would be 0, and the smallest step between values stands in for it."""
    if spread := scipy.stats.median_abs_deviation(values, scale="normal"):
        return float(spread)
    steps = values.drop_duplicates().sort_values().diff().dropna()
    # Of two values, such as 0 and 999, there is no step but the doubtful one.
    return float(steps.min()) if len(steps) > 1 else max(1.0, abs(values.median()))
