"""Applies a study's notes and corrections to its sessions, and lists them."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.problems import Problems
from analysis.reading.session_data import SessionData
from analysis.reading.sidecar import kinds_of
from analysis.sample.series import GROUP
from experiment.log.columns import DATA_USE
from experiment.roster.corrections import FIELD, ID, NOTE, Corrections
from experiment.roster.identity import id_keys

_COLUMNS = ["participant", "what", "was", "now", "reason", "time", "session", *GROUP]


def apply_corrections(sessions: Iterable[SessionData], corrections: Corrections, problems: Problems) -> None:
    """Give every copy of a session its corrected id and fields, and its entries for the report."""
    for path in corrections.damaged:
        problems.warning(
            path,
            "This note or correction is damaged, and is not applied. Make it again, and delete this file.",
        )
    for each in sessions if corrections.of_session else ():
        names = [each.identity["session"]] if each.is_log else id_keys(each.identity["participant"])
        for entry in (entry for name in names for entry in corrections.of_session.get(name, ())):
            was = ""
            if entry.kind == ID:
                was, each.identity = (
                    each.identity["participant"],
                    each.identity | {"participant": entry.value},
                )
            elif entry.kind == FIELD and entry.name != DATA_USE:
                was, each.fields = each.fields.get(entry.name, ""), each.fields | {entry.name: entry.value}
                kinds = kinds_of([entry.name], each.sidecar.whole().get("settings"))
                each.sidecar = replace(each.sidecar, field_kinds=each.sidecar.field_kinds | kinds)
            what = entry.name if entry.kind == FIELD else entry.kind
            each.book.append(
                {
                    "what": what,
                    "was": was,
                    "now": entry.value,
                    "reason": entry.reason,
                    "time": entry.time,
                    "kind": entry.kind,
                }
            )


def corrections_table(batch: Batch) -> pd.DataFrame:
    """The table corrections.csv: each note, and each correction with what it replaced."""
    rows = [
        entry | batch.sessions.loc[session, ["participant", "session", *GROUP]].to_dict()
        for session, entries in batch.book.items()
        for entry in entries
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def how_many_corrected(batch: Batch) -> int:
    """How many sessions had their id or a field corrected."""
    return sum(
        any(entry["what"] not in (NOTE, DATA_USE) for entry in entries) for entries in batch.book.values()
    )
