"""The Participants section: who was analyzed, what became of the others, and what they told of themselves."""

from collections.abc import Collection, Iterator, Sequence

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.problems import LEFT_OUT
from analysis.reading.session_data import UNKNOWN
from analysis.sample.exclusions import BY_FLAG, FATES, fates
from analysis.sample.series import like
from analysis.writing.report import View
from analysis.writing.wording import blank, number, span
from plumbing.english import capitalized, count, listed
from plumbing.headers import heading
from plumbing.tables import parse_number

_MOST_LISTED = 7
_LARGEST_MEASURE = 10_000
"""A larger number is more likely to name a person than to measure one."""


def participants(batch: Batch, piece: pd.DataFrame, alike: Sequence[str], citation: str) -> list[str]:
    """The paragraphs for the series of `piece`."""
    begun = like(batch.sessions, piece, alike)
    fate = fates(batch, begun)
    analyzed = begun[fate == "analyzed"]
    who = count(len(analyzed), "simulated participant" if batch.simulated else "participant")
    if batch.simulated and (learner := batch.sidecar(analyzed.index[0]).get("learner")):
        who += f" (the {learner} learner)"
    if piece["source"].iloc[0] == UNKNOWN:
        who += " from tables that do not say whether they are people"
    text = f"We analyzed {who}, following {citation}. "
    if lost := listed(_lost(begun, fate)):
        text += f"Of the {len(begun):,} who began, {lost}."
    elif (begun["status"] == "").any():
        text += blank("how many began, and why any are not in the tables")
    elif len(begun) > 1:
        text += "Everybody who began was analyzed."
    if batch.simulated:
        return [f"{text.strip()} No person took part."]
    consent = batch.settings_of(piece).get("consent")
    asked = isinstance(consent, dict) and consent.get("text") and piece["medium"].iloc[0] == "screen"
    ethics = (
        f"All agreed to a consent text on screen. {blank('ethical approval')}"
        if asked
        else blank("consent and ethical approval")
    )
    recruitment = blank("who they were, how they were recruited, and what they received")
    return [text.strip(), " ".join([*_demographics(analyzed, batch.described), recruitment, ethics])]


def _lost(begun: pd.DataFrame, fate: pd.Series) -> Iterator[str]:
    """How many were lost, for each cause."""
    stopped = begun["status"].isin(["stopped", "no end"])
    by_flag = begun["exclusion_reason"].str.startswith(BY_FLAG)
    causes = {
        "declined": fate == "declined",
        "stopped before the end of the task": (fate == "incomplete") & stopped,
        "lacked a full set of usable answers": (fate == "incomplete") & ~stopped,
    }
    yield from (f"{among.sum():,} {cause}" for cause, among in causes.items() if among.any())
    for by, among in (("the experimenter", ~by_flag), ("a quality flag", by_flag)):
        if len(
            reasons := begun.loc[(fate == "excluded") & among, "exclusion_reason"].str.removeprefix(BY_FLAG)
        ):
            yield f"{len(reasons):,} {'was' if len(reasons) == 1 else 'were'} excluded by {by} ({_tally(reasons)})"


def _tally(answers: pd.Series) -> str:
    """As in "right: 18; left: 2", the commonest first. Letter case does not make another answer."""
    sizes = {same.mode().iloc[0]: len(same) for _, same in answers.groupby(answers.str.casefold())}
    ordered = sorted(sizes, key=lambda answer: (-sizes[answer], answer))
    parts = [f"{answer}: {sizes[answer]:,}" for answer in ordered[:_MOST_LISTED]]
    if rest := sum(sizes[answer] for answer in ordered[_MOST_LISTED:]):
        parts.append(f"other: {rest:,}")
    return "; ".join(parts)


def _demographics(people: pd.DataFrame, described: Collection[str]) -> Iterator[str]:
    """A sentence for each of these fields that can be summed up without showing anybody's own words."""
    known = []
    for column in people.columns[people.columns.str.startswith("field_")]:
        if heading(column.removeprefix("field_")) not in described:
            continue
        name, answers = (
            column.removeprefix("field_").replace("_", " "),
            people.loc[people[column] != "", column],
        )
        if summary := _summary(answers):
            missing = f" ({len(people) - len(answers):,} not known)" if len(answers) < len(people) else ""
            known += name.split()
            yield f"{capitalized(name)} {summary}{missing}."
    if absent := [
        name for name, words in (("age", {"age"}), ("gender", {"gender", "sex"})) if not words & {*known}
    ]:
        yield blank(listed(absent))


def _summary(answers: pd.Series) -> str:
    """Mean, SD and range for a measure, counts for a few categories, and nothing for anything else."""
    distinct = answers.str.casefold().nunique()
    try:
        values = answers.map({answer: parse_number(answer) for answer in answers.unique()})
    except ValueError:
        return (
            f"was distributed as follows ({_tally(answers)})"
            if distinct <= _MOST_LISTED and distinct < len(answers)
            else ""
        )
    if len(values) < 2 or values.abs().max() > _LARGEST_MEASURE:
        return ""
    if distinct <= 2 and values.abs().max() <= 2:
        return f"was distributed as follows ({_tally(answers)})"
    return f"averaged M = {number(values.mean(), 1)}, SD = {number(values.std(), 1)}, range {span(values)}"


def outside_the_count(batch: Batch, problems: pd.DataFrame) -> Iterator[str]:
    """A paragraph for the sessions that are in no series: the withdrawn, and those that could not be read."""
    if batch.withdrawn:
        yield f"The data of {count(batch.withdrawn, 'further session')} had been withdrawn."
    unscored = batch.sessions.loc[list(batch.left_out)]
    known = int((~unscored["excluded"] & (unscored["status"] != "declined")).sum())
    if (unread := int((problems["level"] == LEFT_OUT).sum()) - known) > 0:
        yield blank(f"whether the {count(unread, 'other item')} left out in problems.csv held participants")


def attrition_view(batch: Batch) -> View:
    """How the page shows that table."""
    note = "Files that could not be read as a session are in problems.csv, and are not counted here."
    if batch.withdrawn:
        note += f" Besides these, {count(batch.withdrawn, 'session')} had been withdrawn."
    headings = {name: name.capitalize() for name in ("condition", "begun", *FATES)}
    return View("attrition", "Attrition by condition", headings, note)
