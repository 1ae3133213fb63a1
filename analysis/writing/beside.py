"""Names for new documents and figures where the former ones were changed, and so must be kept.

People edit a manuscript, and SharePoint and Teams rewrite the documents that are put there. A table is never
put beside a changed one, since a script that reads it by its usual name would get old numbers.
"""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path, PurePosixPath

from plumbing import ownership

_SUFFIXES = (".docx", ".html", ".pdf", ".png")


def names_to_write(out: Path, names: Iterable[str]) -> dict[str, str]:
    """The name that each file gets in `out`: its usual one, or else the first free one such as manuscript_2.docx."""
    return {name: _name_to_write(out, name) for name in names}


def usual_name(name: str) -> str:
    """As manuscript.docx, for manuscript_2.docx."""
    return re.sub(r"_\d+(\.\w+)$", r"\1", name) if name.endswith(_SUFFIXES) else name


def latest_name(out: Path, name: str) -> str:
    """The name under which a file was last written, of those that still exist."""
    written = [
        each for each in ownership.recorded(out) if usual_name(each) == name and (out / each).is_file()
    ]
    return written[-1] if written else name


def _name_to_write(out: Path, name: str) -> str:
    if not name.endswith(_SUFFIXES) or not ownership.was_changed(out, name):
        return name
    usual, recorded = PurePosixPath(name), ownership.recorded(out)

    def is_free(other: str) -> bool:
        return not ownership.was_changed(out, other) if other in recorded else not (out / other).exists()

    return next(filter(is_free, (str(usual.with_stem(f"{usual.stem}_{number}")) for number in count(2))))
