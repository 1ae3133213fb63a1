"""What the report of pooled protocols adds: the settings that differed."""

from dataclasses import replace

from analysis.sample.pooling import AS_RUN, differences
from analysis.sample.sample import Sample
from analysis.writing.report import Finding, Report, View
from analysis.writing.wording import serial

_SETTINGS = View(
    "pooled_settings",
    "The Settings That Differed Between the Pooled Protocols",
    {"setting": "Setting", AS_RUN: "Protocol as run", "sessions": "Sessions", "value": "Value"},
    is_check=True,
)


def with_pooled_settings(report: Report, sample: Sample) -> Report:
    """The report on a pooled sample, with those settings. The results for each protocol are a sensitivity check."""
    settings = differences(sample.batch)
    evidence = f"The pooled sessions differed in these settings: {serial(settings['setting'].unique())}."
    return replace(
        report,
        tables={**report.tables, _SETTINGS.table: settings},
        findings=[*report.findings, Finding("Pooled Protocols", evidence, tables=[_SETTINGS.key])],
        views=[*report.views, _SETTINGS],
    )
