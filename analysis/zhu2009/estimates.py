"""Every statistic for one set of people, and the same without or with some of them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import pandas as pd

from analysis.sample.series import like
from analysis.writing.sections import estimates_by_sample
from analysis.zhu2009.bounds import bounds, overfitting
from analysis.zhu2009.claims import comparisons
from analysis.zhu2009.claims.arrays import ScoreArrays, noise_scores, rule_scores
from analysis.zhu2009.complexity import complexity
from analysis.zhu2009.scores import by_person, first_blocks
from experiment.paradigms.zhu2009.settings import Condition

WITHOUT_SUSPICION, FIRST_BLOCK = "without suspicion", "first block"


@dataclass(frozen=True)
class Estimates:
    """One sample of people, and the tables made from them."""

    blocks: pd.DataFrame
    people: pd.DataFrame
    """A row for each person and condition."""
    cells: pd.DataFrame
    domains: pd.DataFrame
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
    compared = (comparisons.domains(people), comparisons.trends(people))
    return Estimates(blocks, people, cells, *compared, each, overfitting(each), delta)


def suspected(people: pd.DataFrame) -> pd.Series:
    """Whether each person suspected that there was no rule; missing if they did not say."""
    said = pd.Series("", people.index)
    for name in people.columns.intersection(["interview_suspected_random", "field_suspected_random"]):
        said = said.where(said != "", people[name])
    return said.str.casefold().map({"yes": True, "y": True, "no": False, "n": False}).astype("boolean")


def checks(counted: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The blocks of this experiment's own sensitivity checks."""
    return {WITHOUT_SUSPICION: counted[~suspected(counted).fillna(False)], FIRST_BLOCK: first_blocks(counted)}


def by_sample(samples: Mapping[str, Estimates]) -> pd.DataFrame:
    """Its rows of sensitivity.csv: each cell's complexity and overfitting in each sample."""
    cells = {name: found.cells for name, found in samples.items()}
    overfittings = {name: found.overfitting for name, found in samples.items()}
    rows = [
        estimates_by_sample(tables, name, name, name, ["domain", "n"])
        for name, tables in (("complexity", cells), ("overfitting", overfittings))
    ]
    return pd.concat([table for table in rows if len(table)] or rows, ignore_index=True)
