"""What a participant said when asked, after the debrief, whether their data may still be used."""

from collections.abc import Iterable, Mapping
from typing import Any

from experiment.log.columns import DATA_USE, NEVER_BEGAN

NO, YES = "no", "yes"
UNCLEAR = "unclear"
"""Something was typed into a form that is neither yes nor no, or a no was left unconfirmed."""
UNCONFIRMED = "no, unconfirmed"
"""What a log holds from a first no until it is confirmed or taken back. It reads as UNCLEAR."""
UNANSWERED = "unanswered"
"""The study asks, and this record has no answer."""


def of_record(record: Mapping[str, Any]) -> str:
    """The answer in a session's .json; empty if the question is not asked."""
    if isinstance(answer := record.get(DATA_USE), str) and answer.strip():
        return of_typed(answer)
    settings = record.get("settings")
    consent = settings.get("consent") if isinstance(settings, dict) else None
    if isinstance(consent, dict) and consent.get("after_debrief") and record.get("status") not in NEVER_BEGAN:
        return UNANSWERED
    return ""


def of_typed(typed: str) -> str:
    """The answer that somebody typed; empty if they typed nothing."""
    words = {"": "", "y": YES, "yes": YES, "n": NO, "no": NO}
    return words.get(typed.strip(" .!").casefold(), UNCLEAR)


def is_its_heading(name: str) -> bool:
    """Whether a table's column holds the answer: data_use, Data use or DataUse."""
    return "".join(filter(str.isalnum, name.casefold())) == DATA_USE.replace("_", "")


def decisive(answers: Iterable[str]) -> str:
    """The answer that counts among those in a session's copies. Any no wins, and anything that may be one."""
    given = set(answers)
    return next((answer for answer in (NO, UNCLEAR, YES, UNANSWERED) if answer in given), "")
