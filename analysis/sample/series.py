"""What is never pooled, and what each separate set of results is called."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from experiment.log.protocol import Protocol, with_arm
from experiment.paradigms.variables import ARM, MEDIUM

GROUP = ["source", "medium", "stimulus_set", "protocol"]
# One study shows several stimulus sets, one for each domain, and compares them.
SERIES = ["source", "medium", "protocol"]

_SOURCES = {"human": "of people", "simulated": "of a model", "unknown": "of unknown source"}


def series(table: pd.DataFrame, alike: Sequence[str] = SERIES) -> list[tuple[str, pd.DataFrame]]:
    """Split into pieces that agree in `alike`, largest first.

    A name says what differs, if anything, as it would follow "the sessions": "in a browser".
    """
    plain = without_arms(table)
    differing = [column for column in alike if plain[column].nunique() > 1]
    by_learner = only_learners_differ(table)

    def word(column: str, value: str) -> str:
        if column == "protocol":
            return (
                f"of the {learner(value)} learner" if by_learner else f"under protocol {without_arm(value)}"
            )
        if column == "medium":
            return MEDIUM.level_names.get(value, f"in the {value} medium")
        return _SOURCES.get(value, f"of {value}") if column == "source" else f"with the items {value}"

    def name(piece: pd.DataFrame) -> str:
        words = [word(each, piece[each].iloc[0]) for each in differing]
        if own := arm(piece["protocol"].iloc[0]):
            words.append(ARM.where(own))
        return " ".join(words)

    pieces = sorted((piece for _, piece in table.groupby(list(alike))), key=_sessions, reverse=True)
    return [(name(piece), piece) for piece in pieces]


def _sessions(piece: pd.DataFrame) -> int:
    return int(piece["session"].nunique())


def like(table: pd.DataFrame, piece: pd.DataFrame, alike: Sequence[str] = SERIES) -> pd.DataFrame:
    """The rows of `table` that belong to the same series as `piece`."""
    return table[np.all([table[name].eq(piece[name].iloc[0]).to_numpy(bool) for name in alike], axis=0)]


def domain_names(table: pd.DataFrame) -> dict[tuple[str, str], str]:
    """A name for each domain and stimulus set. The set is news only where a domain has two."""
    curves = sorted(table[["domain", "stimulus_set"]].drop_duplicates().itertuples(index=False, name=None))
    domains = [domain for domain, _ in curves]
    return {
        (domain, items): domain if domains.count(domain) == 1 else f"{domain} ({items})"
        for domain, items in curves
    }


def only_learners_differ(table: pd.DataFrame) -> bool:
    """Whether the rows are all pilots of one study, which are better known by their learners than by hashes."""
    protocols = [Protocol.parse(cell) for cell in table["protocol"].unique()]
    one_study = len({each.settings for each in protocols}) == 1 and all(each.learner for each in protocols)
    return one_study and "source" in table and bool((table["source"] == "simulated").all())


def learner(protocol: str) -> str:
    """The learner that a pilot's protocol names; empty for people."""
    return Protocol.parse(protocol).learner


def arm(protocol: str) -> str:
    """The arm that a protocol names; empty if there is none."""
    return Protocol.parse(protocol).arm


def without_arm(protocol: str) -> str:
    """What the protocols of one study's arms share."""
    return protocol.removesuffix(with_arm("", arm(protocol)))


def without_arms(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its protocols' arms taken off, so that arms which were run side by side make one series."""
    return table.assign(protocol=_each(table["protocol"], without_arm))


def with_arm_column(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a column `arm` before `protocol`, if any of its rows is of an arm."""
    if "protocol" not in table or "arm" in table or not any(map(arm, table["protocol"].unique())):
        return table
    table = table.copy()
    table.insert(list(table.columns).index("protocol"), "arm", _each(table["protocol"], arm))
    return table


def _each(protocols: pd.Series, part: Callable[[str], str]) -> pd.Series:
    return protocols.map({each: part(each) for each in protocols.unique()}).astype(str)
