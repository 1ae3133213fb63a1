"""The texts that only paper has, kept in sheets.toml. Those of study.toml speak of keys and screens."""

from pathlib import Path

import tomlkit
from pydantic import ValidationError, field_validator

from experiment.log.columns import FORMAT
from experiment.routines.wording import Section, fill, text
from experiment.study.config import read_toml
from plumbing import atomic
from plumbing.errors import UserError, suggest

TEXTS_FILE = "sheets.toml"

_HEAD = (
    "What participants read on paper in place of study.toml's screen instructions. Save it as UTF-8.",
    "{a} and {b} stand for the categories' names, and {duration} for the study time.",
)


class PaperTexts(Section):
    """The contents of sheets.toml. A default never changes: the protocol hash covers what differs from it."""

    welcome: str = text(
        "Welcome, and thank you for taking part.\n\n"
        "In this study you will learn to sort items into two categories, called {a} and {b}.\n\n"
        "You may stop at any time by telling the experimenter.",
        "The first page of the task.",
    )
    study: str = text(
        "The next page shows some items, each with its category, {a} or {b}, beneath it. "
        "There are only these two categories, and the order of the items does not matter.\n\n"
        "You have {duration} to study them. Please use all of that time, and do not take notes.\n\n"
        "Later you will use what you have learned to sort more items into {a} and {b}.",
        "Below the welcome.",
    )
    study_head: str = text(
        "Study these items. The experimenter will take this page after {duration}.",
        "Above the studied items.",
    )
    filler: str = text("Work each sum out in your head, and write down the answer.", "Above the sums.")
    test: str = text(
        "Use what you have learned to sort each item: circle {a} or {b} beneath it. There is no time limit, "
        "and you will not be told whether you were right. Please answer every item. If you are not sure, guess.",
        "Above the items on each page of the test.",
    )
    agree: str = text("I agree to take part", "A box to tick, under the consent text.")
    decline: str = text("I do not agree", "The other box.")
    yes: str = text("yes", "A box to tick, under each of the last questions.")
    no: str = text("no", "The other box.")

    @field_validator("*")
    @classmethod
    def _placeholders_exist(cls, value: str) -> str:
        if "{" in fill(value, dict.fromkeys(("a", "b", "duration"), "")):
            raise ValueError("only {a}, {b} and {duration} may stand in braces")
        return value


def paper_texts(study: Path) -> PaperTexts:
    """The study's sheets.toml, which is first written with the defaults if there is none."""
    path = study / TEXTS_FILE
    if not path.exists():
        atomic.replace(path, _defaults().encode("utf-8"))
    data = read_toml(path)
    data.pop("format", None)
    if unknown := [name for name in data if name not in PaperTexts.model_fields]:
        raise UserError(f"{path}: {unknown[0]} is not a text. {suggest(unknown[0], PaperTexts.model_fields)}")
    try:
        return PaperTexts.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        raise UserError(f"{path}: correct {first['loc'][0]}: {reason[0].lower()}{reason[1:]}.") from None


def _defaults() -> str:
    document = tomlkit.document()
    for line in _HEAD:
        document.add(tomlkit.comment(line))
    document["format"] = FORMAT
    for name, field in PaperTexts.model_fields.items():
        document.add(tomlkit.nl()).add(tomlkit.comment(field.description or ""))
        document[name] = tomlkit.string(field.default, multiline="\n" in field.default)
    return tomlkit.dumps(document)
