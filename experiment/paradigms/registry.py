"""The experiments by name. A new one is a new package and a line here."""

from pkgutil import resolve_name
from typing import Any

from experiment.paradigms.base import Paradigm
from experiment.paradigms.variables import Variables
from plumbing.errors import UserError, suggest

PARADIGMS = {
    "zhu2009": "experiment.paradigms.zhu2009.paradigm:Zhu2009",
    "active": "experiment.paradigms.active.paradigm:Active",
    "manifold": "experiment.paradigms.manifold.paradigm:Manifold",
}
"""Each experiment's class. Only the one that is asked for is imported."""


def get(name: str) -> type[Paradigm[Any, Any]]:
    if name not in PARADIGMS:
        raise UserError(f"There is no experiment {name!r}. {suggest(name, PARADIGMS)}")
    found: type[Paradigm[Any, Any]] = resolve_name(PARADIGMS[name])
    return found


def variables(name: str) -> Variables:
    """This experiment's factors and measures."""
    found: Variables = get(name).settings_type.VARIABLES
    return found
