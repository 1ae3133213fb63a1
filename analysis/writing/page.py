"""Every HTML page: report.html, models.html and power.html. Each is one file that needs no network or scripts.

A page is made to be forwarded, so it has no participant's id, and no note or reason that the lab typed.
"""

from base64 import b64encode
from collections.abc import Collection, Mapping
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from analysis.reading.problems import NOTE
from analysis.writing.beside import usual_name
from analysis.writing.outline import outline, runs
from analysis.writing.report import Plot, Report
from analysis.writing.views import show

SIDE_PAGES = {"models.html": "Models", "power.html": "Sample size"}
"""The pages that other commands put beside report.html, which links to those that exist."""

_LINKS_MARK = "<!-- links to the side pages -->"
"""Stands before and after those links."""


class Picture(NamedTuple):
    """A figure as the page shows it."""

    plot: Plot
    number: int
    png: str
    """In Base64."""


def render_page(
    report: Report, simulated: bool, files: Mapping[str, bytes], side_pages: Collection[str] = ()
) -> str:
    """The page's text, with the figures of `files` inside it and a link to each of `side_pages`.

    A report with the table `attrition` is an analysis. Its page opens with the answers, and holds the manuscript too,
    whose tables and figures come first so that both number them alike.
    """
    manuscript = outline(report) if "attrition" in report.tables else None
    tables, plots = (list(manuscript.tables), list(manuscript.plots)) if manuscript else ([], [])
    numbered = {table.view.key for table in tables}
    tables += filter(None, (show(view, report) for view in report.views if view.key not in numbered))
    plots += [plot for plot in report.plots if plot not in plots]
    pictures = [
        Picture(plot, number, b64encode(files[f"figures/{plot.name}.png"]).decode())
        for number, plot in enumerate(plots, 1)
    ]
    answers = [finding for finding in report.findings if finding.is_main]
    first = next(
        (each for answer in answers for name in answer.plots for each in pictures if each.plot.name == name),
        None,
    )
    problems = report.tables.get("problems")
    return _template("report.html" if manuscript else "page.html").render(
        report=report,
        simulated=simulated,
        answers=answers,
        first_picture=first or next(iter(pictures), None),
        pictures=pictures,
        tables=list(enumerate(tables, 1)),
        manuscript=manuscript,
        notes=0 if problems is None else int((problems["level"] == NOTE).sum()),
        serious=0 if problems is None else int((problems["level"] != NOTE).sum()),
        links=_links(side_pages),
        runs=runs,
        version=version("human-rademacher"),
    )


def with_new_links(page: str, side_pages: Collection[str]) -> str:
    """A page that was rendered earlier, with its links to the side pages rendered again."""
    parts = page.split(_LINKS_MARK)
    if len(parts) != 3:
        return page
    return parts[0] + _links(side_pages) + parts[2]


def _links(side_pages: Collection[str]) -> str:
    links = _template("links.html").render(pages={name: SIDE_PAGES[usual_name(name)] for name in side_pages})
    return _LINKS_MARK + links + _LINKS_MARK


def _template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("analysis.writing", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
