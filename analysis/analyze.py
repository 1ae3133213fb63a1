"""From paths to results: read, hand to the paradigm's part, and add what every report has."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis import registry
from analysis.attrition import BY_FLAG, attrition, attrition_view
from analysis.findings import PARTICIPANTS, Paragraph, Report
from analysis.manuscript.apparatus import software
from analysis.manuscript.participants import outside_the_count
from analysis.manuscript.references import cited
from analysis.plan.declared import options_under, read_plans
from analysis.plan.departures import NO_PLAN, departures, statement
from analysis.reading.batch import Batch
from analysis.reading.join import join as join_table
from analysis.reading.options import ColumnMap
from analysis.reading.session_data import UNKNOWN
from analysis.results import Results
from analysis.sections import views_to_show
from analysis.series import GROUP, series, with_arm_column, without_arms
from analysis.wording import blank, capitalized, count, listed
from stimuli.support.errors import UserError
from stimuli.support.progress import Progress, silent

__all__ = ["Results", "analyze"]


def analyze(
    *paths: str | os.PathLike[str],
    delta: float | None = None,
    complexity: str | os.PathLike[str] | None = None,
    by: str | None = None,
    columns: Mapping[str, str] | None = None,
    constants: Mapping[str, str] | None = None,
    codes: Mapping[str, str] | None = None,
    paradigm: str | None = None,
    progress: Progress = silent,
    where: Mapping[str, str | Sequence[str]] | None = None,
    ignore: Sequence[str] = (),
    rt_unit: str | None = None,
    encoding: str | None = None,
    exclude_flags: Sequence[str] | None = None,
    join: str | os.PathLike[str] | None = None,
    covariates: Sequence[str] | None = None,
) -> Results:
    """Analyze study folders, folders of logs, and tables. Nothing is written until `Results.write`.

    delta, by, exclude_flags and covariates are those of the study's [analysis] plan, unless they are given here.

    delta: the probability with which a bound may fail; 0.05 if there is no plan.
    complexity: "paper", or a former complexity.csv, to supply R for the bounds.
    by: a participant field whose groups are compared; "" for none.
    exclude_flags: the quality flags that exclude a session.
    join: a table with a row for each participant, whose columns are added as participant fields.
    covariates: the fields, each a number, to correlate with people's scores.
    columns, constants, codes: for other software's tables, the heading of each of our columns, the value of
        each that they lack, and what their labels, responses and roles stand for.
    where, ignore, rt_unit, encoding: for those tables, the rows to read (heading -> value or values), the
        columns not to read, "s" or "ms", and the text's encoding.
    paradigm: which experiment, if the paths hold several.

    A bad file is listed in `problems`. UserError is raised for a wrong argument, or if nothing can be scored.
    """
    if not paths:
        raise UserError("Give at least one study folder, folder of logs, or table.")
    if delta is not None and not 0 < delta < 1:
        raise UserError(f"delta is {delta}, but it is a probability. Give one between 0 and 1, such as 0.05.")
    column_map = ColumnMap(
        columns or {}, constants or {}, codes or {}, where or {}, ignore, rt_unit, encoding
    )
    inputs = [Path(each) for each in (join, complexity) if each is not None and each != "paper"]
    batch = registry.read(
        [Path(path) for path in paths], column_map, paradigm, progress, inputs[: bool(join)]
    )
    if join:
        join_table(batch, Path(join))
    given = {
        "delta": delta,
        "complexity": complexity if complexity is None or complexity == "paper" else Path(complexity),
        "by": by,
        "exclude_flags": (exclude_flags,) if isinstance(exclude_flags, str) else exclude_flags,
        "covariates": (covariates,) if isinstance(covariates, str) else covariates,
        "join": join,
    }
    plans = read_plans(batch)
    options = options_under(plans, given, batch)
    findings = registry.get(batch.paradigm).analyze(batch, options)
    batch.require_scored()
    _report_unlike_sizes(batch)
    for name, value in given.items():
        if value and name not in ("delta", "join", *findings.uses):
            option = name.removesuffix("s").replace("_", "-")
            raise UserError(f"--{option} does not apply to the {batch.paradigm} experiment. Leave it out.")

    departed = departures(batch, plans, options, findings.uses)
    report = _completed(findings, batch, departed, statement(batch, plans, len(departed)))
    return Results(batch.paradigm, batch.simulated, report, [*batch.files, *inputs])


def _completed(findings: Report, batch: Batch, departed: pd.DataFrame, plan: str) -> Report:
    """A part's report, with what every report has."""
    tables = {**findings.tables, "attrition": attrition(batch), "problems": batch.problems.table()}
    reasons = departed["reason"].tolist()
    unknown = plan == NO_PLAN and not batch.simulated
    methods = [
        *findings.methods,
        *(Paragraph(text, PARTICIPANTS) for text in outside_the_count(batch, tables["problems"])),
        " ".join([plan, *reasons, *[blank("whether the study was preregistered")] * unknown]),
        software(),
    ]
    views = [*views_to_show(findings), attrition_view(batch)]
    texts = [*methods, *(f.evidence + f.details for f in findings.findings), *(view.note for view in views)]
    return replace(
        findings,
        tables={name: with_arm_column(table) for name, table in tables.items()}
        | ({"departures": departed} if reasons else {}),
        views=views,
        cautions=[
            *(f"Departure from the plan: {reason}" for reason in reasons),
            *_cautions(batch),
            *findings.cautions,
        ],
        methods=methods,
        plan=plan,
        references=cited(texts),
    )


def _report_unlike_sizes(batch: Batch) -> None:
    """Warn of sessions whose items had another size. The protocol cannot know of screens, so they are pooled."""
    if "item_px" not in batch.events:
        return
    domain = ["domain"] * ("domain" in batch.events)  # A session's blocks may show several.
    sized = batch.events.loc[
        batch.events["item_px"].notna(), ["session", "item_px", *domain]
    ].drop_duplicates()
    counted = batch.sessions[~batch.sessions["excluded"]].drop(index=list(batch.left_out), errors="ignore")
    for _, alike in counted.merge(sized, on="session").groupby([*GROUP, *domain]):
        usual = alike["item_px"].mode().iloc[0]
        for row in alike[alike["item_px"] != usual].itertuples():
            batch.problems.warning(
                row.file,
                f"Participant {row.participant} saw items of {row.item_px:g} px, and most others {usual:g} px. "
                "They are pooled: exclude the session if that matters.",
            )


def _cautions(batch: Batch) -> list[str]:
    sessions = batch.sessions.drop(index=list(batch.left_out))
    cautions = []
    if len(pieces := series(without_arms(sessions))) > 1:
        names = "; ".join(f"{name} ({count(len(piece), 'session')})" for name, piece in pieces[:12])
        cautions.append(f"There are {len(pieces)} unlike sets of sessions, which are never pooled: {names}.")
    unknown = sessions[GROUP] == UNKNOWN
    if unknown.any(axis=None):
        what = listed(name.replace("_", " ") for name in GROUP if unknown[name].any())
        cautions.append(f"Unknown for {count(unknown.any(axis=1).sum(), 'session')} from tables: {what}.")
    by_flag = int(sessions["exclusion_reason"].str.startswith(BY_FLAG).sum())
    excluded = {"the experimenter": int(sessions["excluded"].sum()) - by_flag, "quality flags": by_flag}
    if who := listed(f"{by} excluded {count(many, 'session')}" for by, many in excluded.items() if many):
        cautions.append(
            f"{capitalized(who)}. The findings and figures are without excluded sessions; the tables also give "
            "the results with them."
        )
    return cautions
