"""Participant fields and interview answers, as groups to compare or as numbers to correlate."""

import re
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd
import scipy

from analysis.reading.batch import Batch
from analysis.statistics.intervals import NAN
from plumbing.errors import UserError, suggest
from plumbing.headers import heading
from plumbing.tables import parse_number

FIELD = "field_"


MAX_GROUPS = 7
Covariates = Mapping[str, pd.Series]
"""Each covariate's value for each session that has one."""
_FAR = 8
"""So many robust SDs from the median, a value is more likely a slip or a code for "missing"."""
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def answered(sessions: pd.DataFrame) -> dict[str, str]:
    """The column of each field that somebody answered, by its name as `heading` writes it."""
    return {
        heading(name.partition("_")[2]): name
        for prefix in ("interview_", FIELD)
        for name in sessions.columns
        if name.startswith(prefix) and name != "interview_rule" and (sessions[name] != "").any()
    }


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
    if len(commas) and all(map(_THOUSANDS.fullmatch, commas)):
        yield (
            commas.index[0],
            "and that comma is read as a decimal point. If it marks thousands, remove all such",
        )
    if spread := scipy.stats.median_abs_deviation(values, scale="normal"):
        for session in values.index[(values - values.median()).abs() > _FAR * spread]:
            yield (
                session,
                "which is far from the others'. It is used: if it stands for missing, empty the cell",
            )
