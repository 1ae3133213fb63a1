"""`pool_protocols`: sessions from before and after a change, analyzed as one. Sources, media and arms stay apart."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.session_data import UNKNOWN
from analysis.sample.series import without_arm
from experiment.log.protocol import Protocol
from experiment.study import config
from plumbing.errors import UserError

AS_RUN = "protocol_as_run"
"""The column that keeps a session's own protocol. The sessions have it only if some were pooled."""
POOLED = "pooled"

_ELSEWHERE = "those of an arm without sessions"
_NOT_THE_PROCEDURE = ("design.", "analysis.", "arms.", "stations", "format")


def pool(batch: Batch) -> None:
    """Give one protocol to the sessions that differ only in their settings' hash."""
    sessions = batch.sessions
    parsed = {
        cell: Protocol.parse(cell) for cell in sessions["protocol"].unique() if without_arm(cell) != UNKNOWN
    }
    known = sessions[sessions["protocol"].isin(list(parsed))]
    learners, hashes = (
        known["protocol"].map({cell: own[part] for cell, own in parsed.items()}) for part in (1, 0)
    )
    differ = hashes.groupby([known["source"], known["medium"], learners]).transform("nunique") > 1
    if not differ.any():
        batch.problems.note("options", "pool_protocols had no effect: no two protocols could be pooled.")
        return
    pooled = known.loc[differ, "protocol"].map(
        {cell: str(own._replace(settings=POOLED)) for cell, own in parsed.items()}
    )
    batch.sessions = sessions.assign(
        protocol=pooled.reindex(sessions.index).fillna(sessions["protocol"]), **{AS_RUN: sessions["protocol"]}
    )


def as_run(rows: pd.DataFrame) -> pd.DataFrame:
    """Sessions or scores, each with its own protocol again."""
    return rows.assign(protocol=rows[AS_RUN]).drop(columns=AS_RUN) if AS_RUN in rows else rows


def differences(batch: Batch) -> pd.DataFrame:
    """The table pooled_settings.csv: each setting that differs between pooled protocols, with its value in each."""
    rows = []
    for pooled, sessions in batch.sessions[batch.sessions["protocol"] != batch.sessions[AS_RUN]].groupby(
        "protocol"
    ):
        groups = dict(iter(sessions.groupby(AS_RUN)))
        settings = {name: _all_settings(batch.settings_of(own)) for name, own in groups.items()}
        recorded = [own for own in settings.values() if own]
        names = dict.fromkeys(
            name for own in recorded for name in own if not name.startswith(_NOT_THE_PROCEDURE)
        )
        differing = [name for name in names if len({repr(own.get(name)) for own in recorded}) > 1]
        if not differing:
            # The hash also covers the settings of the other arms.
            differing = ["not recorded" if len(recorded) < len(groups) else _ELSEWHERE]
        for name in differing:
            for protocol, own in groups.items():
                value = settings[protocol].get(name)
                about = {"source": own["source"].iloc[0], "medium": own["medium"].iloc[0], "protocol": pooled}
                rows.append(
                    {"setting": name, "value": "" if value is None else str(value), "sessions": len(own)}
                    | {AS_RUN: without_arm(protocol), **about}
                )
    return pd.DataFrame([row for row in rows if row["setting"] != _ELSEWHERE] or rows)


def _all_settings(recorded: dict[str, Any]) -> dict[str, Any]:
    """Each setting by its dotted name, with what else the protocol's hash covers, such as the design's largest n."""
    try:
        settings = config.validate(recorded, "")
    except UserError:
        return dict(_flattened(recorded))
    return dict(_flattened(settings.affecting_results() | settings.model_dump(mode="json")))


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
