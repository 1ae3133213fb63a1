"""Reads study.toml into settings, naming any wrong key or value with the nearest valid one."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args, get_origin

import tomlkit
from pydantic import BaseModel, ValidationError
from tomlkit.exceptions import TOMLKitError

from experiment.log.files import require_known_format
from experiment.paradigms import registry
from experiment.paradigms.settings import Settings
from plumbing.english import printable
from plumbing.errors import UserError, suggest


def read_settings(path: Path) -> Settings:
    return validate(read_toml(path), str(path))


def read_toml(path: Path) -> dict[str, Any]:
    raw = path.read_bytes()
    try:
        text = raw.decode("utf-16" if raw[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeError as error:
        # Guessing a code page could garble a translation that participants then read.
        raise UserError(f"{path} is not UTF-8 text. Open it in an editor, and save it as UTF-8.") from error
    try:
        data = deepcopy(_parsed(text))
    except TOMLKitError as error:
        if "already exists" in str(error):
            cure = "A key or a [table] may stand only once: edit the one that is there."
        else:
            cure = "Text needs straight quotes, a number a decimal point, and a Windows path 'single quotes'."
        raise UserError(f"{path} is not valid TOML: {error}. {cure}") from error
    require_known_format(data.get("format"), path)
    return data


@lru_cache(maxsize=8)
def _parsed(text: str) -> dict[str, Any]:
    """The text's tables. One command reads a study's several times, and tomlkit is slow."""
    return tomlkit.parse(re.sub("\r\n?", "\n", text)).unwrap()


def validate(data: Mapping[str, Any], origin: str) -> Settings:
    if "paradigm" not in data:
        raise UserError(
            f'{origin} does not name its experiment. Add a line such as paradigm = "zhu2009" on top.'
        )
    model = registry.get(str(data["paradigm"])).settings_type
    try:
        # By way of JSON, strict mode takes lists and tables but not true for a number or "5" for 5.
        settings = model.model_validate_json(json.dumps(data, default=str), strict=True)
    except ValidationError as error:
        lines = dict.fromkeys(_explain(model, detail) for detail in error.errors())
        raise UserError(f"{origin}:\n" + "\n".join(f"  {line}" for line in lines)) from None
    for arm in settings.arms:
        validate(settings.arm_data(arm), f"{origin}, with [arms.{arm}]")
    return settings


def override(settings: Settings, assignments: Sequence[str]) -> Settings:
    """Apply each KEY=VALUE. A key may be dotted; a value is TOML or, where text is wanted, bare text."""
    data = settings.model_dump(mode="json")
    for assignment in assignments:
        if printable(assignment) != assignment:
            raise UserError(
                f"{printable(assignment)} is not UTF-8 text, so study.toml cannot hold it. If it names a file, "
                "rename that file or its folder."
            )
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment} has no value. Write KEY=VALUE, such as study_seconds=60.")
        *tables, last = (part.strip().strip("\"'") for part in key.split("."))
        table = data
        for name in tables:
            if not isinstance(table := table.setdefault(name, {}), dict):
                raise UserError(f"--set {assignment}: {name} is a single setting, and has no parts.")
        table[last] = _value(text, wants_text=isinstance(table.get(last), str) and table[last] != "auto")
    return validate(data, "--set")


def _value(text: str, wants_text: bool) -> Any:
    try:
        value = tomlkit.parse(f"value = {text}").unwrap()["value"]
    except TOMLKitError:
        return text
    return text if wants_text and not isinstance(value, str) else value


def _tables(
    model: type[BaseModel], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """Each table's path, with * for a name of the lab's choosing, and its keys."""
    yield path, list(model.model_fields)
    for name, field in model.model_fields.items():
        inner, where = field.annotation, (*path, name)
        if get_origin(inner) is dict:
            inner, where = get_args(inner)[1], (*where, "*")
        if get_origin(inner) is None and isinstance(inner, type) and issubclass(inner, BaseModel):
            yield from _tables(inner, where)


def _explain(model: type[BaseModel], detail: Mapping[str, Any]) -> str:
    path = tuple(str(part) for part in detail["loc"])
    where = ".".join(part for part in path if not re.search(r"\[|^constrained-|^float$", part))
    value = detail["input"]
    tables = dict(_tables(model))
    if path and path[-1] in tables[()] and len(path) > 1:
        return f"{where}: {path[-1]} belongs at the top of the file, above the first [table]."
    if detail["type"] == "extra_forbidden":
        keys = tables.get(path[:-1]) or tables.get((*path[:-2], "*"), [])
        return f"{where} is not a setting. {suggest(path[-1], keys)}"
    if detail["type"] == "literal_error":
        return f"{where} cannot be {value!r}. " + suggest(
            str(value), re.findall("'(.*?)'", detail["ctx"]["expected"])
        )
    if detail["type"] == "missing":
        return f"{where} is missing."
    if detail["type"] == "value_error":
        return f"{where}: {detail['ctx']['error']}".removeprefix(": ")
    wanted = detail["msg"].replace("Input should", "it should").replace("a valid boolean", "true or false")
    return f"{where} cannot be {value!r}: {wanted[0].lower()}{wanted[1:]}."
