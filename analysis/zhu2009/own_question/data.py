"""What one series offers to be tested: its people, and the fields that are known of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from analysis.sample.fields import answered, group_of, holds_numbers, read_covariates
from analysis.sample.sample import Sample
from analysis.zhu2009.own_question.scores import Scores
from experiment.paradigms.analysis_plan import ANY, FACTORS, MEASURES
from plumbing.headers import heading


@dataclass(frozen=True)
class Fields:
    """The fields that are to be tested, by the names that the plan or the options give. Each is by session."""

    numbers: Mapping[str, pd.Series]
    groups: Mapping[str, pd.Series]
    covariates: list[str]
    """Those of `numbers` whose effect is tested. The others are measures."""

    @classmethod
    def of(cls, sample: Sample) -> "Fields":
        batch, options = sample.batch, sample.options
        known = answered(batch.sessions)
        covariates, by, measures = list(options.covariates), [options.by] if options.by else [], []
        for each in options.hypotheses.values():
            if each.of not in FACTORS and heading(each.of) in known:
                is_a_number = holds_numbers(batch.sessions, each.of) and heading(each.of) not in map(
                    heading, by
                )
                (covariates if (is_a_number if each.expect == ANY else not each.order) else by).append(
                    each.of
                )
            if each.measure not in MEASURES and heading(each.measure) in known:
                measures.append(each.measure)
        numbers = {
            name: read_covariates(batch, [name], options.join)[name] for name in (*covariates, *measures)
        }
        groups = {name: group_of(batch.sessions, name) for name in by}
        return cls(
            numbers, groups, list({heading(name): name for name in reversed(covariates)}.values())[::-1]
        )


@dataclass(frozen=True)
class SeriesData:
    """The rows of `by_person` for arms that were run side by side."""

    people: pd.DataFrame
    fields: Fields
    _scores: dict[tuple[str, str], Scores] = field(default_factory=dict)

    def scores(self, measure: str, by: str = "") -> Scores:
        """The scores on this measure, with the groups of the field `by` as a factor if it is given."""
        if (measure, by) not in self._scores:
            self._scores[measure, by] = (
                self.scores(measure).in_groups(self.fields.groups[by])
                if by
                else Scores.of(self.people, measure, self.fields.numbers)
            )
        return self._scores[measure, by]

    def without_flagged(self) -> "SeriesData":
        """This itself, if no session has a flag."""
        is_flagged = self.people["flags"] != ""
        return replace(self, people=self.people[~is_flagged], _scores={}) if is_flagged.any() else self
