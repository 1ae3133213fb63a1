"""What the report of pooled protocols adds: the settings that differed, and the main tables with the protocols apart."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analysis.sample.pooling import AS_RUN, differences
from analysis.sample.sample import Sample
from analysis.writing.report import Finding, Report, View
from analysis.writing.wording import serial

_APART = "_by_protocol"
_MAIN_TESTS = ("hypotheses", "effects", "observations")
_SETTINGS = View(
    "pooled_settings",
    "The Settings That Differed Between the Pooled Protocols",
    {"setting": "Setting", AS_RUN: "Protocol as run", "sessions": "Sessions", "value": "Value"},
    is_check=True,
)


def with_protocols_apart(report: Report, apart: Report, sample: Sample) -> Report:
    """The report on the pooled sample, with the check from `apart`, which is the report without pooling."""
    first = [
        view.table for view in apart.views if view.table in apart.tables and view.table not in _MAIN_TESTS
    ][:1]
    names = [name for name in (*_MAIN_TESTS, *first) if name in apart.tables]
    if "effects" not in names and "arm_overall" in apart.tables:
        names.append("arm_overall")
    settings, views = differences(sample.batch), list(_views(apart, names))
    evidence = (
        f"The pooled sessions differed in these settings: {serial(settings['setting'].unique())}. As a check, the "
        "main results were computed again for each protocol alone."
    )
    if "hypotheses" in names:
        evidence += _changed_verdicts(report.tables["hypotheses"], apart.tables["hypotheses"])
    finding = Finding("Pooled Protocols", evidence, tables=[view.key for view in (_SETTINGS, *views)])
    return replace(
        report,
        tables={**report.tables, _SETTINGS.table: settings}
        | {name + _APART: apart.tables[name] for name in names},
        findings=[*report.findings, finding],
        views=[*report.views, _SETTINGS, *views],
    )


def _changed_verdicts(pooled: pd.DataFrame, apart: pd.DataFrame) -> str:
    both = apart.merge(pooled[["name", "verdict"]], on="name", suffixes=("", "_pooled"))
    changed = both.loc[both["verdict"] != both["verdict_pooled"], "name"].unique()
    if len(changed):
        return (
            f" With fewer participants, at least one protocol then gave another verdict on {serial(changed)}."
        )
    return " No verdict on a hypothesis changed."


def _views(apart: Report, names: list[str]) -> Iterator[View]:
    for view in apart.views:
        if view.key in names:
            title = f"{view.title}, for Each Protocol Alone"
            yield replace(view, table=view.table + _APART, title=title, with_excluded=False, is_check=True)
