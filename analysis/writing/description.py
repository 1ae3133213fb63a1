"""One description of a study, planned or run. The templates put it into the future tense or the past."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
        )

    @classmethod
    def of(cls, sample: Sample) -> "Description":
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

    def own_texts(self, variant: Variant) -> dict[str, str]:
        """The texts of a variant that are not the package's, but for those that cannot affect results."""
        kind = registry.get(self.paradigm).settings_type
        usual, unheard = kind.model_fields["texts"].default, kind.NO_EFFECT["texts"]
        texts = variant.settings.get("texts", {}).items()
        return {
            name: text for name, text in texts if name not in unheard and text != getattr(usual, name, text)
        }
