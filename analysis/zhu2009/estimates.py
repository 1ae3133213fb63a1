"""Every statistic for one set of people, and the same without or with some of them."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import pandas as pd

from analysis.sample.series import GROUP, like
from analysis.zhu2009 import comparisons
from analysis.zhu2009.arrays import ScoreArrays, noise_scores, rule_scores
from analysis.zhu2009.bounds import bounds, overfitting
from analysis.zhu2009.complexity import complexity
from analysis.zhu2009.scores import by_person, first_blocks
from experiment.paradigms.zhu2009.settings import Condition

MAIN, WITH_EXCLUDED, WITHOUT_FLAGGED = "main", "with excluded", "without flagged"
WITHOUT_SUSPICION, FIRST_BLOCK = "without suspicion", "first block"
SAMPLES = {
    WITH_EXCLUDED: "With the sessions that were excluded or left out",
    WITHOUT_FLAGGED: "Without the flagged sessions",
    WITHOUT_SUSPICION: "Without those who suspected that there was no rule",
    FIRST_BLOCK: "In the first block alone",
}
"""How a sentence names each sample but the main one."""


@dataclass(frozen=True)
class Estimates:
    """One sample of people, and the tables made from them."""

    blocks: pd.DataFrame
    people: pd.DataFrame
    """A row for each person and condition."""
    cells: pd.DataFrame
    domains: pd.DataFrame
    domains_overall: pd.DataFrame
    trends: pd.DataFrame
    bounds: pd.DataFrame
    overfitting: pd.DataFrame
    delta: float
    designed: frozenset[Condition] = frozenset()
    """The conditions that the study set out to fill, whether or not it has."""

    def within(self, piece: pd.DataFrame, designed: frozenset[Condition] = frozenset()) -> "Estimates":
        """The part of every table that belongs to the series of `piece`."""
        names = (field.name for field in fields(self) if field.type is pd.DataFrame)
        return replace(self, designed=designed, **{name: like(getattr(self, name), piece) for name in names})

    @cached_property
    def arrays(self) -> ScoreArrays:
        """The scores as the verdicts take them. The tables must be of one series."""
        return ScoreArrays(noise_scores(self.people), rule_scores(self.bounds), self.delta)


def estimate(blocks: pd.DataFrame, supplied: pd.DataFrame, delta: float) -> Estimates:
    """All estimates for these blocks, each series apart."""
    people = by_person(blocks)
    cells = complexity(people, delta)
    each = bounds(blocks, cells, supplied, delta)
    compared = (comparisons.domains(people), comparisons.over_all_n(people), comparisons.trends(people))
    return Estimates(blocks, people, cells, *compared, each, overfitting(each), delta)


def suspected(people: pd.DataFrame) -> pd.Series:
    """Whether each person suspected that there was no rule; missing if they did not say."""
    said = pd.Series("", people.index)
    for name in people.columns.intersection(["interview_suspected_random", "field_suspected_random"]):
        said = said.where(said != "", people[name])
    return said.str.casefold().map({"yes": True, "y": True, "no": False, "n": False}).astype("boolean")


def samples(blocks: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """What is counted: first in the main results, then in each check that would count other blocks."""
    main = blocks[~blocks["excluded"]]
    checks = {
        WITH_EXCLUDED: blocks,
        WITHOUT_FLAGGED: main[main["flags"] == ""],
        WITHOUT_SUSPICION: main[~suspected(main).fillna(False)],
        FIRST_BLOCK: first_blocks(main),
    }
    return {MAIN: main} | {name: check for name, check in checks.items() if len(check) != len(main)}


def side_by_side(variants: dict[str, Estimates]) -> pd.DataFrame:
    """The table sensitivity.csv: each cell's complexity and overfitting in each sample."""
    rows = []
    for name, found in variants.items():
        for measure, table in (("complexity", found.cells), ("overfitting", found.overfitting)):
            rows += [
                {"measure": measure, "sample": name, "mean": row[measure], **row}
                for row in table.to_dict("records")
            ]
    columns = ["measure", "domain", "n", "sample", "m", "mean", "ci_low", "ci_high", "se", *GROUP]
    return pd.DataFrame(rows, columns=columns).sort_values(
        ["measure", *GROUP, "domain", "n"], kind="stable", ignore_index=True
    )
