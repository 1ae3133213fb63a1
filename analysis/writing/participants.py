"""The Participants section: who was analyzed, what became of the others, and what they told of themselves."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.problems import LEFT_OUT, WITHDRAWN
from analysis.reading.session_data import UNKNOWN
from analysis.sample.corrected import how_many_corrected
from analysis.sample.exclusions import ANALYZED, BY_FLAG, FATES, INCOMPLETE, fates
from analysis.sample.fields import FIELD, answered, in_one_spelling
from analysis.sample.series import arm, series, without_arms
from analysis.writing.report import View
from analysis.writing.wording import MOST_IN_PROSE, blank, in_words, number, serial, span, spelled
from experiment.roster.record import RULES
from plumbing.english import count, plural
from plumbing.tables import parse_number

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
    text = f"{count(len(analyzed), 'simulated participant' if batch.simulated else 'participant')} analyzed"
    if began > len(analyzed):
        text += f", of {began:,} who began"
    planned = _planned(batch, analyzed)
    return f"{text}; the design has {planned:,}." if planned > len(analyzed) else f"{text}."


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
    begun, analyzed = everyone[everyone["began"]], everyone[everyone["fate"] == ANALYZED]
    who = spelled(len(analyzed), "simulated participant" if batch.simulated else "participant")
    sets = series(without_arms(analyzed), alike)
    if batch.simulated and len(sets) == 1 and (name := batch.sidecar(analyzed.index[0]).get("learner")):
        who += f" (the {name} learner)"
    if len(analyzed) and (analyzed["source"] == UNKNOWN).all():
        who += " from tables that do not say whether they are people"
    arms = analyzed["protocol"].map(arm).value_counts().drop("", errors="ignore").sort_index()
    in_arms = (
        f": {serial(f'{in_words(m)} in the {name} arm' for name, m in arms.items())}" if len(arms) > 1 else ""
    )
    sentences = [f"We analyzed {who}{in_arms}."]
    if (planned := _planned(batch, analyzed)) > len(analyzed):
        sentences.append(f"The design called for {in_words(planned)}.")
    if len(media := series(without_arms(analyzed), ["medium"])) > 1:
        places = serial(f"{in_words(len(piece))} {name}" for name, piece in media)
        sentences.append(f"They took part in {spelled(len(media), 'way')}: {places}.")
    if len(sets) > 1:
        sizes = serial(f"{in_words(len(piece))} {name}" for name, piece in sets[:MOST_IN_PROSE])
        sentences.append(
            f"Their sessions form {spelled(len(sets), 'set')}, which were analyzed apart: {sizes}."
        )
    if lost := serial(_lost(begun)):
        sentences.append(f"Of the {in_words(len(begun))} who began, {lost}.")
        if ((begun["state"] == "excluded") & (begun["fate"] == "excluded")).any():
            sentences.append(blank("why the experimenter excluded them"))
    elif (begun["status"] == "").any():
        sentences.append(blank("how many began, and why any are not in the tables"))
    elif len(begun) > 1 and not batch.withdrawn:
        sentences.append("Everybody who began was analyzed.")
    if never := serial(_counts(everyone["fate"], _BEFORE_THE_TASK)):
        sentences.append(f"Before the task, another {never}.")
    if batch.simulated:
        return [" ".join([*sentences, "No person took part."])]
    is_paid = any(
        batch.settings_of(analyzed).get("payment", {}).get(name) for name in ("base", "per_correct", "credit")
    )
    recruitment = blank("who they were, and how they were recruited" + ("" if is_paid else " and paid"))
    return [
        " ".join([*sentences, *_outside_the_count(batch)]),
        " ".join([*_demographics(batch, analyzed), recruitment]),
    ]


def _lost(begun: pd.DataFrame) -> Iterator[str]:
    """How many were lost, for each cause. The experimenter's own reasons may name people, and are never quoted."""
    is_unfinished = (begun["fate"] == INCOMPLETE) & begun["status"].isin(["stopped", "no end"])
    yield from _counts(begun["fate"].mask(is_unfinished, "stopped"), _AFTER_BEGINNING)
    reasons = begun.loc[begun["fate"] == "excluded", "exclusion_reason"]
    flags = reasons[reasons.str.startswith(BY_FLAG)].str.removeprefix(BY_FLAG)
    if by_hand := len(reasons) - len(flags):
        yield f"{in_words(by_hand)} {plural(by_hand, 'was', 'were')} excluded by the experimenter"
    if len(flags):
        yield f"{in_words(len(flags))} {plural(len(flags), 'was', 'were')} excluded by a quality flag ({_tally(flags)})"


def _counts(fate: pd.Series, causes: Mapping[str, str]) -> Iterator[str]:
    sizes = fate.value_counts()
    return (f"{in_words(sizes[name])} {cause}" for name, cause in causes.items() if name in sizes)


def _tally(answers: pd.Series) -> str:
    """As in "right: 18; left: 2", the commonest first."""
    sizes = in_one_spelling(answers).value_counts().to_dict()
    ordered = sorted(sizes, key=lambda answer: (-sizes[answer], answer))
    parts = [f"{answer}: {sizes[answer]:,}" for answer in ordered[:_MOST_LISTED]]
    if rest := sum(sizes[answer] for answer in ordered[_MOST_LISTED:]):
        parts.append(f"other: {rest:,}")
    return "; ".join(parts)


def _demographics(batch: Batch, people: pd.DataFrame) -> Iterator[str]:
    """A sentence for each described field that can be summed up without showing anybody's own words."""
    columns, known = answered(people), []
    for name in (each for each in batch.described if columns.get(each, "").startswith(FIELD)):
        answers, label = people.loc[people[columns[name]] != "", columns[name]], batch.label(name)
        if summary := _summary(answers):
            missing = (
                f" (not known for {in_words(len(people) - len(answers))})"
                if len(answers) < len(people)
                else ""
            )
            known += f"{name} {label}".replace("_", " ").casefold().split()
            yield f"For {label}, {summary}{missing}."
    wanted = (("age", {"age"}), ("gender", {"gender", "sex"}))
    if absent := [name for name, words in wanted if not words & {*known}]:
        yield blank(serial(absent))


def _summary(answers: pd.Series) -> str:
    """Mean, SD and range for a measure, counts for a few categories, and nothing for anything else."""
    distinct = in_one_spelling(answers).nunique()
    try:
        values = answers.map({answer: parse_number(answer) for answer in answers.unique()})
    except ValueError:
        return (
            f"the counts were as follows ({_tally(answers)})"
            if distinct <= _MOST_LISTED and distinct < len(answers)
            else ""
        )
    if len(values) < 2 or values.abs().max() > _LARGEST_MEASURE:
        return ""
    if distinct <= 2 and values.abs().max() <= 2:
        return f"the counts were as follows ({_tally(answers)})"
    return f"the mean was {number(values.mean(), 1)} (SD = {number(values.std(), 1)}, range {span(values)})"


def _outside_the_count(batch: Batch) -> Iterator[str]:
    """A sentence for the sessions that are in no series: the withdrawn, and those that could not be read."""
    if batch.withdrawn:
        yield f"The data of {spelled(batch.withdrawn, 'further participant')} had been withdrawn."
    if corrected := how_many_corrected(batch):
        yield (
            f"For {spelled(corrected, 'participant')}, the experimenter later corrected an id or "
            f"a recorded answer about them."
        )
    problems = batch.problems.table()
    counted = {*batch.sessions["file"], "options"}
    unread = problems[(problems["level"] == LEFT_OUT) & (problems["reason"] != WITHDRAWN)]
    of_sessions = unread["file"].isin(counted) & unread["reason"].str.startswith(("Participant", "Session"))
    if others := max(int((~of_sessions).sum()), len(unread) - len(batch.left_out)):
        yield blank(f"whether problems.csv's {spelled(others, 'other item')} left out held participants")


def attrition_view(batch: Batch) -> View:
    """How the page shows that table."""
    note = (
        f"Besides these, {spelled(batch.withdrawn, 'session')} had been withdrawn." if batch.withdrawn else ""
    )
    headings = {name.replace(" ", "_"): name.capitalize() for name in ("condition", "begun", *FATES)}
    return View("attrition", "Attrition by Condition", headings, note)
