"""One description of a study, planned or run. The templates put it into the future tense or the past."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.analysis_plan import Options
from analysis.sample.departures import binding
from analysis.sample.fields import labels_in
from analysis.sample.sample import Sample
from analysis.sample.series import arm, series, without_arms
from analysis.writing.sections import MOST_SHOWN
from experiment.paradigms import registry
from experiment.paradigms.analysis_plan import Hypothesis, is_level
from experiment.paradigms.testable import is_a_share
from experiment.paradigms.variables import Variables
from experiment.study import versions
from experiment.study.folder import Study
from plumbing.headers import heading


@dataclass(frozen=True)
class Variant:
    """One way in which the sessions ran: an arm, on one medium, under one protocol."""

    settings: Mapping[str, Any]
    """As plain data; empty, or only some, where the files do not record them."""
    arm: str = ""
    set_name: str = ""
    """What its series is called, if there are several."""
    medium: str = "screen"
    rows: pd.DataFrame | None = None
    """Its scores, once it has been run."""

    @property
    def is_recorded(self) -> bool:
        """Whether all of its settings are known."""
        return "paradigm" in self.settings


@dataclass(frozen=True)
class Description:
    """What the Method and the preregistration are written from."""

    paradigm: str
    variants: Sequence[Variant]
    options: Options
    design: Mapping[str, int]
    """The people in each condition, over all arms: those planned, or those analyzed."""
    labels: Mapping[str, str] = field(default_factory=dict)
    basis: str = ""
    """Why the study has this many people, in the lab's words."""
    study: Study | None = None
    """The study, while it is only planned."""
    sample: Sample | None = None
    """The people, once it has been run."""
    shares: Collection[str] = ()
    """The hypotheses' measures that are a yes or a choice."""
    questions: Sequence[Hypothesis] = ()
    """What it asks beside its hypotheses: whether something has any effect."""
    power: Sequence[str] = ()
    """A plan's sentences on the power of those tests."""

    @classmethod
    def planned(cls, study: Study, basis: str) -> "Description":
        settings, arms = study.settings, study.settings.by_arm
        plan = {name: value for name, value in settings.analysis if name != "by"}
        return cls(
            settings.paradigm,
            [Variant(own.model_dump(mode="json"), name) for name, own in arms.items()],
            Options(by=settings.analysis.by or None, **plan),
            {name: settings.design[name] * len(arms) for name in settings.conditions},
            labels_in(settings.model_dump()),
            basis,
            study=study,
            shares=[
                one.measure for one in settings.analysis.hypotheses.values() if is_a_share(one, settings)
            ],
        )

    @classmethod
    def of(cls, sample: Sample, shares: Collection[str]) -> "Description":
        """The study as its counted sessions ran. Pooled protocols are told apart here, so that all of them are told."""
        batch, counted = sample.batch, sample.unpooled().counted if sample.is_pooled else sample.counted
        variants = [
            Variant(versions.completed(batch.settings_of(rows)), name, set_name, rows["medium"].iloc[0], rows)
            for set_name, piece in series(without_arms(counted), sample.series_columns)[:MOST_SHOWN]
            for name, rows in counted.loc[piece.index].groupby(counted.loc[piece.index, "protocol"].map(arm))
        ]
        registered = (binding(batch, plan) for plan in sample.plans)
        return cls(
            batch.paradigm,
            variants,
            sample.options,
            batch.sessions.loc[counted["session"].unique(), "condition"].value_counts(sort=False).to_dict(),
            batch.labels,
            next((each.basis for each in registered if each), ""),
            sample=sample,
            shares=shares,
        )

    @property
    def is_planned(self) -> bool:
        return self.sample is None

    @property
    def batch(self) -> Batch | None:
        return self.sample.batch if self.sample else None

    @property
    def arms(self) -> list[str]:
        return [name for name in dict.fromkeys(variant.arm for variant in self.variants) if name]

    def label(self, name: str) -> str:
        """What reports call this field."""
        return self.labels.get(heading(name)) or name.replace("_", " ")

    @property
    def variables(self) -> Variables:
        return registry.variables(self.paradigm)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Each combination of the experiment's own factors that it has."""
        if self.study:
            arms = self.study.settings.by_arm.values()
            rows = pd.DataFrame(cell for own in arms for name in own.conditions for cell in own.cells(name))
        else:
            assert self.sample
            rows = self.sample.counted
        return rows[[factor.name for factor in self.variables.own_factors]].drop_duplicates()

    @cached_property
    def sets_tested_apart(self) -> int:
        return len(series(without_arms(self.sample.counted), self.sample.tested_apart)) if self.sample else 1

    def is_a_share(self, measure: str) -> bool:
        own = self.variables.measures.get(measure)
        return own.is_share if own else measure in self.shares

    def measure(self, name: str) -> str:
        """A measure in words, also one that is a field or a choice."""
        if own := self.variables.measures.get(name):
            return own.in_words
        question, _, choice = (part.strip() for part in name.partition("="))
        if choice:
            return f"the share whose {self.label(question)} is “{choice}”"
        if name not in self.shares:
            return self.label(name)
        return (
            f"the share who {self.variables.yes_or_no.get(heading(name)) or f'say yes to {self.label(name)}'}"
        )

    def cause(self, of: str) -> str:
        """A factor or a field, as it would follow "varies with"."""
        return self.variables.factors[of].in_words if of in self.variables.factors else self.label(of)

    def level(self, of: str, level: object) -> str:
        """A level in a few words, for a table or a figure."""
        factor = self.variables.factors.get(of)
        return factor.level_in_words(level).removeprefix("the ") if factor else str(level)

    def where(self, of: str, level: object) -> str:
        """Where a score was taken, as in "in the long arm" and "for words"."""
        if not (factor := self.variables.factors.get(of)):
            return f"where {self.label(of)} is “{level}”"
        return factor.where(next((name for name in factor.level_names if is_level(name, level)), level))

    def step(self, of: str) -> str:
        """What a trend over this factor is for each of."""
        trend = self.variables.factors[of].trend
        return trend.step if trend else ""

    def own_texts(self, variant: Variant) -> dict[str, str]:
        """The texts of a variant that are not the package's, but for those that cannot affect results."""
        kind = registry.get(self.paradigm).settings_type
        usual, unheard = kind.model_fields["texts"].default, kind.NO_EFFECT["texts"]
        texts = variant.settings.get("texts", {}).items()
        return {
            name: text for name, text in texts if name not in unheard and text != getattr(usual, name, text)
        }
