"""Which files in a folder are results that we wrote, and that nobody has changed since."""

from pathlib import Path

from plumbing import ownership

REPORT = "report.html"
OF_ANALYZE, OF_OTHER_COMMANDS = "report", "results"
"""The jobs under which results are recorded."""


def result_files(folder: Path) -> dict[str, str]:
    """The job that wrote each result, by its name within the folder."""
    return {
        name: job
        for name, job in ownership.unchanged(folder).items()
        if job in (OF_ANALYZE, OF_OTHER_COMMANDS)
    }
