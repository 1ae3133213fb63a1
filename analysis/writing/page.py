"""Every HTML page: report.html, models.html and power.html. Each is one file that needs no network or scripts."""

from base64 import b64encode
from collections.abc import Collection, Mapping
from functools import cache
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from analysis.reading.problems import NOTE
from analysis.writing.beside import usual_name
from analysis.writing.outline import numbered_tables, outline, runs
from analysis.writing.report import Report, View
from analysis.writing.views import show

SIDE_PAGES = {"models.html": "Models", "power.html": "Sample size"}
"""The pages that other commands put beside report.html, which links to those that exist."""

_PROBLEMS = View("problems", "Problems", {"level": "Level", "file": "File", "reason": "Reason"})
_LINKS_MARK = "<!-- links to the side pages -->"
"""Stands before and after those links."""


def render_page(
    report: Report, simulated: bool, files: Mapping[str, bytes], side_pages: Collection[str] = ()
) -> str:
    """The page's text, with the figures of `files` inside it and a link to each of `side_pages`.

    A report with the table `attrition` is an analysis, and its page holds the manuscript too.
    """
    tables = numbered_tables(report)
    attrition, problems = report.tables.get("attrition"), report.tables.get("problems")
    return _template("page.html").render(
        report=report,
        simulated=simulated,
        files=list(files),
        pictures=[(plot, b64encode(files[f"figures/{plot.name}.png"]).decode()) for plot in report.plots],
        tables=tables,
        manuscript=None if attrition is None else outline(report, tables),
        counts=None if attrition is None else dict(attrition[["begun", "analyzed"]].sum()),
        problems=None if problems is None else show(_PROBLEMS, report.tables),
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


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("analysis.writing", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)
