"""The participant fields that are to be tested, as numbers or as groups."""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from analysis.reading.where import likeness
from analysis.sample.fields import answered, group_of, holds_numbers, read_covariates
from analysis.sample.sample import Sample
from experiment.paradigms.analysis_plan import ANY, Hypothesis
from experiment.routines.questions import BETWEEN_CHOICES
from plumbing.errors import UserError
from plumbing.headers import heading

_YES_OR_NO = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}


@dataclass
class Fields:
    """Each is by session, under the name that the plan or the options give it."""

    numbers: dict[str, pd.Series] = field(default_factory=dict)
    """Covariates and outcomes. A yes, or the choice that counts, is 1."""
    groups: dict[str, pd.Series] = field(default_factory=dict)
    covariates: list[str] = field(default_factory=list)
    """Those of `numbers` whose effect is tested."""
    shares: set[str] = field(default_factory=set)
    """Those of `numbers` that are a yes or a choice."""
    unusable: dict[str, str] = field(default_factory=dict)
    """Why a field that a hypothesis names cannot be used, as it would follow "as"."""

    @classmethod
    def of(cls, sample: Sample) -> "Fields":
        fields, options, variables = cls(), sample.options, sample.variables
        if options.by:
            fields.groups[options.by] = group_of(sample.batch.sessions, options.by)
        for name in options.covariates:
            fields._add_covariate(name, sample)
        for hypothesis in options.hypotheses.values():
            if hypothesis.of not in variables.factors:
                fields._add_cause(hypothesis, sample)
            if hypothesis.measure not in variables.measures:
                fields._add_outcome(hypothesis, sample)
        return fields

    def _add_numbers(self, name: str, sample: Sample) -> None:
        if name not in self.numbers:
            self.numbers |= read_covariates(sample.batch, [name], sample.options.join)

    def _add_covariate(self, name: str, sample: Sample) -> None:
        if not spelt_as_in(name, self.covariates):
            self._add_numbers(name, sample)
            self.covariates.append(name)

    def _add_cause(self, hypothesis: Hypothesis, sample: Sample) -> None:
        name, sessions = hypothesis.of, sample.batch.sessions
        if heading(name) not in answered(sessions):
            self.unusable[name] = f"the data lack {name}"
        elif hypothesis.expect == ANY and spelt_as_in(name, self.groups):
            return
        elif not hypothesis.order and holds_numbers(sessions, name):
            self._add_covariate(name, sample)
        elif hypothesis.has_direction:
            self.unusable[name] = f"{name} holds no numbers"
        elif not spelt_as_in(name, self.groups):
            try:
                self.groups[name] = group_of(sessions, name)
            except UserError:
                self.unusable[name] = f"{name} has too many values, or one that is spelt in two ways"

    def _add_outcome(self, hypothesis: Hypothesis, sample: Sample) -> None:
        (name, choice), measure, sessions = hypothesis.outcome, hypothesis.measure, sample.batch.sessions
        if not (column := answered(sessions).get(heading(name))):
            self.unusable[measure] = f"the data lack {name}"
            return
        typed = sessions.loc[sessions[column] != "", column]
        if not choice and holds_numbers(sessions, name):
            self._add_numbers(name, sample)
            return
        if choice:
            values = typed.map(
                lambda cell: likeness(choice) in map(likeness, [cell, *cell.split(BETWEEN_CHOICES)])
            )
        else:
            values = typed.map(likeness).map(_YES_OR_NO)
        if values.isna().any():
            self.unusable[measure] = f"{name} holds neither numbers nor only yes and no"
        elif choice and not values.any():
            self.unusable[measure] = f"nobody's answer to {name} was “{choice}”"
        else:
            self.numbers[measure] = values.astype(float)
            self.shares.add(measure)


def spelt_as_in(name: str, known: Collection[str]) -> str:
    """The one of the known names that means this field; empty if none does."""
    return next((own for own in known if heading(own) == heading(name)), "")
