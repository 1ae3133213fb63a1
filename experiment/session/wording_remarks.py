"""Slips in a study's texts and questions that would not stop it from running, and so would go unnoticed."""

import re
from collections.abc import Iterable, Iterator

from experiment.paradigms.settings import Settings
from plumbing.english import count, listed, some_of

_FEWEST_TRANSLATED = 3
_MOST_ENGLISH = 0.4
"""Of the words of a translation, fewer than this share are words of our own texts."""
_NAMED_BY_A_WORD = ("space", "return", "left", "right", "up", "down", "comma", "period", "slash", "semicolon")


def wording_remarks(settings: Settings) -> Iterator[str]:
    """A sentence on each kind of slip, in the study or in any of its arms."""
    arms = list(settings.by_arm.values())
    translated = list(filter(is_translated, arms))
    if left := list(dict.fromkeys(name for arm in translated for name in _left_in_english(arm))):
        yield (
            f"The study is translated, but {count(len(left), 'text')} under [texts] will appear "
            f"in English: {some_of(left)}."
        )
    keys = {
        key
        for arm in translated
        for _, key in arm.keys
        if key in _NAMED_BY_A_WORD and key not in arm.keys.names
    }
    if keys:
        yield f"Texts will call {listed(map(repr, sorted(keys)))} by its English name. Translate it under [keys.names]."
    if of_an_arm := {
        name
        for arm in arms
        for name, field in arm.fields.items()
        if field.when == "assistant" and field != settings.fields.get(name)
    }:
        yield (
            f"An arm changes the assistant's field {listed(sorted(of_an_arm))}, which is filled in before the arm is "
            "drawn. Set it under [fields], for every arm."
        )
    skippable = {
        name
        for arm in arms
        for name, field in arm.fields.items()
        if field.number and field.span and field.required is None and not field.needs_an_answer
    }
    if skippable:
        yield (
            f"Despite its limits, {listed(sorted(skippable))} can be left empty. Set `required` to true or false, or "
            "use `eligible` to screen people out."
        )


def _words(texts: Iterable[str]) -> list[str]:
    return re.findall(r"[^\W\d_]{3,}", re.sub(r"\{\w+\}", " ", " ".join(texts)).casefold())


def is_translated(settings: Settings) -> bool:
    usual = type(settings.texts)()
    own = [text for name, text in settings.texts if text != getattr(usual, name)]
    english, words = set(_words(text for _, text in usual)), _words(own)
    return len(own) >= _FEWEST_TRANSLATED and sum(word in english for word in words) < _MOST_ENGLISH * len(
        words
    )


def _left_in_english(settings: Settings) -> list[str]:
    usual, unshown = type(settings.texts)(), settings.unshown_texts()
    return [
        name
        for name, text in settings.texts
        if text == getattr(usual, name) and _words([text]) and name not in unshown
    ]
