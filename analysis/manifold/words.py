"""The manifold experiment's conditions and models, in the words of a manuscript."""

from analysis.writing.wording import in_words, serial
from experiment.paradigms.manifold.settings import CONDITIONS

_CARDS = {
    "grid": "grid",
    "moons": "plain moons",
    "highlighted": "highlighted moons",
    "permuted": "permuted control",
}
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
    if name not in CONDITIONS:
        return name
    cards, labels = CONDITIONS[name]
    return f"{_CARDS[cards]} with {in_words(labels)} labels"


def model_in_words(name: str) -> str:
    """A model, or several that are tied and joined by =."""
    return serial((_MODELS.get(each.strip(), each) for each in name.split("=")), "or")
