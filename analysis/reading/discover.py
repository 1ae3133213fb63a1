"""Finds the files to read under the given paths, and the study folders that they belong to."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from analysis.reading.problems import Problems
from experiment.study.contents import Contents, is_study, may_be_a_table
from plumbing.errors import UserError
from plumbing.other_formats import refusal_by_name

EVENT_LOG = (
    "Another program's record of events, which is not read. PsychoPy and Pavlovia put the answers in a .csv."
)


@dataclass
class FoundFiles:
    """The files to read, and the studies that they belong to."""

    tables: list[Path] = field(default_factory=list)
    sidecars: list[Path] = field(default_factory=list)
    studies: set[Path] = field(default_factory=set)
    whole_studies: list[Path] = field(default_factory=list)
    """Those that were read from top to bottom, and so should have yielded all their sessions."""


def discover(paths: Iterable[Path], problems: Problems, not_answers: Iterable[Path] = ()) -> FoundFiles:
    """The tables and .json files under the paths. Whatever else is there is noted in `problems`.

    `not_answers` are files that are known to hold something else, and are passed over if they lie among the paths.
    """
    found, contents = FoundFiles(), Contents()
    for path in paths:
        if not os.path.exists(path):
            raise UserError(f"{path} does not exist. Give a study folder, a folder of logs, or a table.")
        found.studies.update(filter(is_study, path.resolve().parents))
        if path.is_dir():
            before = len(contents.files)
            for entry in contents.add(path).files[before:]:
                _sort(Path(entry.path), found, problems)
        elif contents.is_new(os.path.realpath(path)):
            (found.sidecars if path.suffix.lower() == ".json" else found.tables).append(path)
    found.whole_studies = contents.studies
    found.studies.update(study.resolve() for study in contents.studies)
    for folder, reason in contents.unreadable.items():
        problems.left_out(folder, f"The folder cannot be read ({reason}).")
    for folder in contents.exports:
        problems.note(folder, "A BIDS export, which would repeat the sessions. Give its own path to read it.")
    for other in filter(os.path.exists, not_answers):
        found.tables = [table for table in found.tables if not _is_same_file(table, other)]
    return found


def _is_same_file(first: Path, second: Path) -> bool:
    """Names are compared first, which spares a look at the disk for each of thousands of logs."""
    return first.name.casefold() == second.name.casefold() and first.samefile(second)


def is_event_log(path: Path) -> bool:
    """Whether it is named like the record of events that PsychoPy and Pavlovia write beside each table."""
    return path.name.lower().endswith((".log", ".log.gz"))


def _sort(path: Path, found: FoundFiles, problems: Problems) -> None:
    suffix = path.suffix.lower()
    if is_event_log(path):
        problems.note(path, EVENT_LOG)
    elif may_be_a_table(path.name):
        found.tables.append(path)
    elif suffix == ".json":
        found.sidecars.append(path)
    elif suffix in {".zip", ".7z", ".tar"}:
        problems.note(path, "An archive, which is not read. If it holds logs, unpack it.")
    else:
        problems.note(path, refusal_by_name(path) or "Not a log or a table.")
