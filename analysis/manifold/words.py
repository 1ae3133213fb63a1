"""The manifold experiment's conditions and models, in the words of a manuscript."""

from analysis.writing.wording import serial
from experiment.paradigms.manifold.settings import CONDITION

_MODELS = {
    "graph": "the graph model",
    "nearest-l2": "the nearest card by L2 distance",
    "nearest-l1": "the nearest card by L1 distance",
    "multi-vertical": "several vertical boundaries",
    "multi-horizontal": "several horizontal boundaries",
    "single-vertical": "a single vertical boundary",
    "single-horizontal": "a single horizontal boundary",
    "other": "no model",
}


def condition_in_words(name: str) -> str:
    """As in "highlighted moons with four labels"."""
    return CONDITION.level_in_words(name)


def model_in_words(name: str) -> str:
    """A model, or several that are tied and joined by =."""
    return serial((_MODELS.get(each.strip(), each) for each in name.split("=")), "or")
