"""Every way in which an analysis, or the study itself, differs from its plan."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from typing import NamedTuple

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.analysis_plan import DeclaredPlan, Options
from analysis.sample.registrations import Registration
from analysis.sample.series import arm, without_arm
from experiment.paradigms.analysis_plan import AnalysisPlan
from experiment.paradigms.settings import Quota
from experiment.study import versions
from plumbing.english import count, listed, printable, some_of

NO_PLAN = "No analysis plan was found with these data."


class Departure(NamedTuple):
    """One way in which the analysis differs from its plan."""

    topic: str
    reason: str


def departures(
    batch: Batch, plans: Sequence[DeclaredPlan], options: Options, uses: Collection[str]
) -> pd.DataFrame:
    """The table departures.csv. `uses` names the options that the analysis honoured."""
    rows = []
    for plan in plans:
        registered = binding(batch, plan)
        found = list(_of_choices(registered.analysis if registered else plan.in_force, options, uses))
        if registered:
            found += _of_document(batch, plan, registered)
        if registered and not batch.simulated:
            found += _of_sessions(batch, registered)
        file = plan.study / registered.document if registered else plan.file
        rows += [{"topic": each.topic, "reason": each.reason, "file": printable(file)} for each in found]
    return pd.DataFrame(rows, columns=["topic", "reason", "file"]).drop_duplicates(["topic", "reason"])


def statement(batch: Batch, plans: Sequence[DeclaredPlan], departed: int) -> str:
    """The sentences that say which plan was followed, and how closely."""
    if not plans:
        return NO_PLAN
    registered = [each for plan in plans if (each := binding(batch, plan))]
    written = listed(f"on {each.time[:10]} (SHA-256 {each.sha256})" for each in registered)
    source = (
        f"A preregistration was written {written}."
        if registered
        else f"The analysis plan is that of {plans[0].file.name}; no preregistration is on record."
    )
    how_many = count(departed, "departure") if departed else "no departure"
    return f"{source} There {'was' if departed <= 1 else 'were'} {how_many} from the plan."


def binding(batch: Batch, plan: DeclaredPlan) -> Registration | None:
    """The preregistration that counts: the last that was written before any data, or else the first."""
    blind = [each for each in plan.registrations if not _sessions_before(batch, each)]
    return blind[-1] if blind else next(iter(plan.registrations), None)


def _sessions_before(batch: Batch, registration: Registration) -> int:
    """How many people had begun by then. A log may have reached the study's folder only later."""
    begun = 0
    for sidecar in () if batch.simulated else batch.sidecars.values():
        with suppress(KeyError, ValueError):
            begun += datetime.fromisoformat(sidecar.texts["started"]).astimezone() < registration.when
    return max(begun, registration.sessions_before)


def _names(names: Iterable[str]) -> str:
    return (
        listed(sorted({" ".join(name.replace("_", " ").casefold().split()) for name in names} - {""}))
        or "none"
    )


def _of_choices(planned: AnalysisPlan, options: Options, uses: Collection[str]) -> Iterator[Departure]:
    if options.delta != planned.delta:
        yield Departure("delta", f"δ was {options.delta:g}, where the plan has {planned.delta:g}.")
    choices = (
        ("exclude_flags", "Quality flags that excluded", options.exclude_flags, planned.exclude_flags),
        ("by", "The field whose groups were compared", [options.by or ""], [planned.by]),
        ("covariates", "Covariates analyzed", options.covariates, planned.covariates),
    )
    for topic, what, used, wanted in choices:
        if (done := _names(used if topic in uses else ())) != _names(wanted):
            yield Departure(topic, f"{what}: {done}, where the plan has {_names(wanted)}.")
    if options.complexity is not None:
        yield Departure(
            "complexity",
            "R was supplied for the bounds, where the plan takes it from the study's noise sessions.",
        )


def _of_document(batch: Batch, plan: DeclaredPlan, registered: Registration) -> Iterator[Departure]:
    if before := _sessions_before(batch, registered):
        yield Departure(
            "timing", f"The preregistration was written after {count(before, 'session')} had begun."
        )
    for later in plan.registrations[plan.registrations.index(registered) + 1 :]:
        after = count(_sessions_before(batch, later), "session")
        yield Departure(
            "amendment", f"The plan was amended on {later.time[:10]}, after {after} ({later.document})."
        )
    if registered.was_edited(plan.study):
        yield Departure("document", f"{registered.document} was edited after its hash was recorded.")
    if (now := version("human-rademacher")) != registered.version:
        yield Departure(
            "software",
            f"The analysis ran on version {now}, where the plan was made with {registered.version}.",
        )


def _of_sessions(batch: Batch, registered: Registration) -> Iterator[Departure]:
    analyzed = batch.sessions[~batch.sessions["excluded"] & ~batch.sessions.index.isin(batch.left_out)]
    sizes = Counter(map(Quota, analyzed["condition"], map(arm, analyzed["protocol"])))
    design = registered.design
    unmet = [
        f"{sizes.get(name, 0):,} for {design.get(name, 0):,} planned in {name}"
        for name in dict.fromkeys([*design, *sizes])
        if sizes.get(name, 0) != design.get(name, 0)
    ]
    if unmet:
        yield Departure("sample size", f"The numbers analyzed were {some_of(unmet)}.")
    other = analyzed[analyzed["protocol"].map(without_arm) != registered.protocol]
    for protocol, sessions in other.groupby("protocol"):
        settings = batch.sidecar(sessions.index[0]).get("settings")
        then, now = (
            {"settings": each, "stimuli": {}} for each in (registered.of_arm(arm(protocol)), settings)
        )
        changes = versions.changes(then, now) if isinstance(settings, dict) else []
        what = "; ".join(
            change for change in changes if not change.startswith(("design.", "analysis.", "arms"))
        )
        yield Departure(
            "protocol",
            f"{count(len(sessions), 'session')} ran under another protocol ({what or protocol}).",
        )
    planned_items = analyzed["condition"].map(registered.stimuli)
    if len(other := analyzed[planned_items.notna() & (analyzed["stimulus_set"] != planned_items)]):
        sets = listed(sorted(other["stimulus_set"].unique()))
        yield Departure(
            "stimuli", f"{count(len(other), 'session')} showed other items than planned ({sets})."
        )
