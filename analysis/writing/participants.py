"""The Participants section: the facts that templates/participants.txt puts into words."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.problems import LEFT_OUT, WITHDRAWN
from analysis.reading.session_data import UNKNOWN
from analysis.sample.corrected import how_many_corrected
from analysis.sample.exclusions import ANALYZED, BY_FLAG, FATES, INCOMPLETE, fates
from analysis.sample.fields import FIELD, answered, in_one_spelling
from analysis.sample.series import arm, series, without_arms
from analysis.writing.prose import Prose
from analysis.writing.report import View
from analysis.writing.wording import MOST_IN_PROSE
from experiment.roster.record import RULES
from plumbing.english import spaced
from plumbing.tables import parse_number

_TEXT = Prose("analysis.writing", "participants.txt")
_MOST_LISTED = 7
_LARGEST_MEASURE = 10_000
"""A larger number is more likely to name a person than to measure one."""
_BEFORE_THE_TASK = {
    "declined": "declined",
    "screened out": "did not meet the criteria for taking part",
    "not begun": "left without answering the consent",
}
_AFTER_BEGINNING = {
    "running": "had not yet finished",
    "missing": "had a log that was lost",
    "stopped": "stopped before the end of the task",
    INCOMPLETE: "lacked a full set of usable answers",
    **RULES,
}


def how_many_people(batch: Batch) -> str:
    """The report's first sentence."""
    analyzed, began = batch.sessions[fates(batch) == ANALYZED], int(batch.sessions["began"].sum())
    return _TEXT.how_many(len(analyzed), batch.simulated, began, _planned(batch, analyzed))


def _planned(batch: Batch, sessions: pd.DataFrame) -> int:
    """How many people the design has in all arms; 0 if that is not known."""
    if len(batch.studies) > 1 or sessions.empty:
        return 0
    return batch.planned or sum(batch.design_of(sessions).values()) * max(
        1, len(set(map(arm, sessions["protocol"].unique())))
    )


def participants(batch: Batch, alike: Sequence[str]) -> list[str]:
    """The paragraphs on who was analyzed. `alike` are the columns in which the sessions of one series agree."""
    everyone = batch.sessions.assign(fate=fates(batch))
    analyzed = everyone[everyone["fate"] == ANALYZED]
    sets, media = (
        [(name, len(piece)) for name, piece in series(without_arms(analyzed), columns)]
        for columns in (alike, ["medium"])
    )
    learner = batch.sidecar(analyzed.index[0]).get("learner") if batch.simulated and len(sets) == 1 else None
    is_source_unknown = len(analyzed) > 0 and (analyzed["source"] == UNKNOWN).all()
    arms = analyzed["protocol"].map(arm).value_counts().drop("", errors="ignore").sort_index()
    planned = _planned(batch, analyzed)
    who = spaced(
        _TEXT.analyzed(len(analyzed), batch.simulated, learner, is_source_unknown, arms, planned),
        _TEXT.divided(media, sets, MOST_IN_PROSE),
        _attrition(everyone[everyone["began"]], batch.withdrawn),
        _TEXT.never_began(_counts(everyone["fate"], _BEFORE_THE_TASK), batch.simulated),
    )
    if batch.simulated:
        return [who]
    return [spaced(who, _outside_the_count(batch)), _demographics(batch, analyzed)]


def _attrition(begun: pd.DataFrame, withdrawn: int) -> str:
    """How many were lost, for each cause. The experimenter's own reasons may name people, and are never quoted."""
    is_unfinished = (begun["fate"] == INCOMPLETE) & begun["status"].isin(["stopped", "no end"])
    reasons = begun.loc[begun["fate"] == "excluded", "exclusion_reason"]
    flags = reasons[reasons.str.startswith(BY_FLAG)].str.removeprefix(BY_FLAG)
    return _TEXT.attrition(
        began=len(begun),
        causes=_counts(begun["fate"].mask(is_unfinished, "stopped"), _AFTER_BEGINNING),
        by_hand=len(reasons) - len(flags),
        by_flag=len(flags),
        flags=_tally(flags) if len(flags) else "",
        lacks_reasons=((begun["state"] == "excluded") & (begun["fate"] == "excluded")).any(),
        lacks_status=(begun["status"] == "").any(),
        withdrawn=withdrawn,
    )


def _counts(fate: pd.Series, causes: Mapping[str, str]) -> list[tuple[str, int]]:
    sizes = fate.value_counts()
    return [(cause, sizes[name]) for name, cause in causes.items() if name in sizes]


def _tally(answers: pd.Series) -> str:
    """As in "right: 18; left: 2", the commonest first."""
    sizes = in_one_spelling(answers).value_counts().to_dict()
    ordered = sorted(sizes, key=lambda answer: (-sizes[answer], answer))
    parts = [f"{answer}: {sizes[answer]:,}" for answer in ordered[:_MOST_LISTED]]
    if rest := sum(sizes[answer] for answer in ordered[_MOST_LISTED:]):
        parts.append(f"other: {rest:,}")
    return "; ".join(parts)


def _demographics(batch: Batch, people: pd.DataFrame) -> str:
    """A sentence for each described field that can be summed up without showing anybody's own words."""
    columns, fields, known = answered(people), [], []
    for name in (each for each in batch.described if columns.get(each, "").startswith(FIELD)):
        answers, label = people.loc[people[columns[name]] != "", columns[name]], batch.label(name)
        if summary := _summary(answers):
            known += f"{name} {label}".replace("_", " ").casefold().split()
            fields.append((label, summary, len(people) - len(answers)))
    wanted = (("age", {"age"}), ("gender", {"gender", "sex"}))
    absent = [name for name, words in wanted if not words & {*known}]
    payment = batch.settings_of(people).get("payment", {})
    is_paid = any(payment.get(name) for name in ("base", "per_correct", "credit"))
    return _TEXT.demographics(fields, absent, is_paid)


def _summary(answers: pd.Series) -> str:
    """Mean, SD and range for a measure, counts for a few categories, and nothing for anything else."""
    distinct = in_one_spelling(answers).nunique()
    try:
        values = answers.map({answer: parse_number(answer) for answer in answers.unique()})
    except ValueError:
        are_few = distinct <= _MOST_LISTED and distinct < len(answers)
        return _TEXT.categories(_tally(answers)) if are_few else ""
    if len(values) < 2 or values.abs().max() > _LARGEST_MEASURE:
        return ""
    if distinct <= 2 and values.abs().max() <= 2:
        return _TEXT.categories(_tally(answers))
    return _TEXT.measure(values)


def _outside_the_count(batch: Batch) -> str:
    """A sentence for the sessions that are in no series: the withdrawn, and those that could not be read."""
    problems = batch.problems.table()
    counted = {*batch.sessions["file"], "options"}
    unread = problems[(problems["level"] == LEFT_OUT) & (problems["reason"] != WITHDRAWN)]
    of_sessions = unread["file"].isin(counted) & unread["reason"].str.startswith(("Participant", "Session"))
    others = max(int((~of_sessions).sum()), len(unread) - len(batch.left_out))
    return _TEXT.outside_the_count(batch.withdrawn, how_many_corrected(batch), others)


def attrition_view(batch: Batch) -> View:
    """How the page shows that table."""
    headings = {name.replace(" ", "_"): name.capitalize() for name in ("condition", "begun", *FATES)}
    return View("attrition", "Attrition by Condition", headings, _TEXT.attrition_note(batch.withdrawn))
