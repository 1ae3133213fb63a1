"""`--complexity`: R from the paper, or from a former complexity.csv."""

from pathlib import Path

import pandas as pd

from analysis.reading.problems import Problems
from analysis.reading.session_data import UNKNOWN
from analysis.sample.series import GROUP
from analysis.zhu2009.claims import published
from analysis.zhu2009.theory import MAX_FIT
from plumbing.english import printable
from plumbing.errors import UserError
from plumbing.headers import header_with
from plumbing.tables import from_text, parse_number, read_table

PAPER = "paper"

_COLUMNS = ["domain", "n", "complexity", "m", *GROUP, "origin"]


def supplied_complexity(given: str | Path | None, problems: Problems | None = None) -> pd.DataFrame:
    """One row for each R, with where it came from as `origin`. No rows if nothing is given."""
    if given is None:
        rows: list[dict[str, object]] = []
    elif isinstance(given, Path):
        rows = _read(given, problems or Problems())
    else:
        rows = [
            {
                "domain": domain,
                "n": n,
                "complexity": value,
                "m": published.PEOPLE_A_CELL,
                "source": "human",
                "medium": "paper",
                "stimulus_set": UNKNOWN,
                "protocol": UNKNOWN,
                "origin": PAPER,
            }
            for (domain, n), value in published.COMPLEXITY.items()
        ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _read(path: Path, problems: Problems) -> list[dict[str, object]]:
    if not path.is_file():
        raise UserError(
            f"--complexity {path}: there is no such file. Give a complexity.csv, or the word {PAPER}."
        )
    file = read_table(path)
    if file.note:
        problems.note(path, file.note)
    rows = file.rows
    header = header_with(rows, ["domain", "n", "complexity"])
    if header is None or not any(header.body(rows)):
        raise UserError(
            f"{path} has no rows under the headings domain, n and complexity. Give a complexity.csv."
        )
    values: list[dict[str, object]] = []
    for number, row in header.body(rows):
        cells = dict(zip(header.names, map(from_text, row), strict=False))
        where = f"{path}, row {number}"
        if any(row[len(header.names) :]):
            raise UserError(f"{where} has more cells than the header. Look for a stray comma.")
        values.append(
            {
                "domain": cells.get("domain", "").casefold(),
                "n": _number(cells, "n", 1, 1e9, where),
                "m": _number(cells, "m", 1, 1e9, where) if cells.get("m") else None,
                "complexity": _number(cells, "complexity", 0, MAX_FIT, where),
                **{name: cells.get(name, "").casefold() or UNKNOWN for name in GROUP},
                "origin": printable(path),
            }
        )
    return values


def _number(cells: dict[str, str], name: str, low: float, high: float, where: str) -> float:
    try:
        value = parse_number(cells.get(name, ""))
    except ValueError as error:
        raise UserError(
            f"{where}: {name} is {cells.get(name, '')!r}, which is not a number. Correct it."
        ) from error
    if not low <= value <= high:
        raise UserError(f"{where}: {name} is {cells[name]}, outside {low:g} to {high:,.0f}. Correct it.")
    return value
