"""What sets a study's arms apart, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from experiment.paradigms.settings import Settings
from plumbing.english import listed, printable

_LONGEST_QUOTED = 30
"""Characters of a text that stands beside an arm's name. A longer one is called a version."""

Arms = Mapping[str, Mapping[str, Any]]
"""Each arm's settings, as plain data; empty where they are unknown."""


def described(arms: Arms) -> list[str]:
    """Each arm's name with the settings in which the arms differ, as in "short (study time 60 s)"."""
    differing = _differing(arms)
    words = {
        name: "; ".join(
            _setting(key, values[name], values) for key, values in differing.items() if name in values
        )
        for name in arms
    }
    return [f"{name} ({printable(said)})" if said else name for name, said in words.items()]


def quoted(arms: Arms) -> Iterator[str]:
    """A sentence with the wording of each text that `described` calls a version."""
    for key, values in _differing(arms).items():
        for number, text in enumerate(_versions(values), 1):
            yield printable(f"Version {number} of the {_name(key)} read: “{' '.join(text.split())}”")


def planned(settings: Settings) -> str:
    """The sentences that name a study's arms, with their own texts."""
    arms = {name: settings.arm_data(name) for name in settings.arms}
    return " ".join(
        [f"The schedule also assigns each to an arm: {listed(described(arms), 'or')}.", *quoted(arms)]
    )


def _differing(arms: Arms) -> dict[str, dict[str, Any]]:
    """For each setting that is not the same in all known arms, its value in each."""
    flat = {name: dict(_flattened(settings)) for name, settings in arms.items() if settings}
    keys = dict.fromkeys(key for own in flat.values() for key in own)
    values = {key: {name: own.get(key) for name, own in flat.items()} for key in keys}
    return {key: each for key, each in values.items() if len(set(map(repr, each.values()))) > 1}


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if prefix == "fields ":
            yield f"question on {key}", value
        elif isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key} ")
        else:
            yield prefix + key, value


def _name(key: str) -> str:
    return key.removeprefix("texts ").replace("_", " ")


def _versions(values: Mapping[str, Any]) -> list[str]:
    """The distinct texts among the values, if any is long."""
    texts = list(dict.fromkeys(value for value in values.values() if value and isinstance(value, str)))
    return texts if any(len(text) > _LONGEST_QUOTED for text in texts) else []


def _setting(key: str, value: Any, values: Mapping[str, Any]) -> str:
    name = _name(key)
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    if isinstance(value, int | float):
        return (
            f"{name.removesuffix('seconds')}time {value:g} s"
            if key.endswith("_seconds")
            else f"{name} {value:g}"
        )
    if not value:
        return f"{name}: none"
    if isinstance(value, dict):
        return f"{name}: “{value.get('question')}”"
    if value in (versions := _versions(values)):
        return f"{name}, version {versions.index(value) + 1}"
    return f"{name}: {', '.join(map(str, value)) if isinstance(value, list) else value.replace('_', ' ')}"
