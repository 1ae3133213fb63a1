"""The manifold experiment's Method: the facts that templates/method.txt puts into words."""

from collections.abc import Sequence
from typing import Any

from analysis.manifold.agreement import ENOUGH
from analysis.manifold.claims import LITTLE
from analysis.manifold.kernels import Hyperparameters
from analysis.manifold.mixtures import STEPS, TIE
from analysis.manifold.published import CITATION
from analysis.manifold.words import condition_in_words
from analysis.statistics.claims import Claim
from analysis.writing.description import Description, Variant
from analysis.writing.method import method
from analysis.writing.prose import Prose
from analysis.writing.report import Paragraph
from experiment.paradigms.manifold.settings import CONDITIONS


def paragraphs(description: Description, claims: Sequence[Claim[Any, Any]]) -> list[Paragraph]:
    """The Method, for a study that tests these claims."""
    conditions = [name for name in CONDITIONS if name in description.design]
    facts = {
        "citation": CITATION,
        "claims": claims,
        "in_each": {condition_in_words(name): description.design[name] for name in conditions},
        "cards": {CONDITIONS[name].arrangement for name in conditions},
        "enough": ENOUGH,
        "little": LITTLE,
    }
    return method(
        "analysis.manifold", description, lambda variant: facts | _from_the_logs(description, variant)
    )


def _from_the_logs(description: Description, variant: Variant) -> dict[str, Any]:
    if variant.rows is None or description.batch is None:
        return {"pixels": [], "practice": variant.settings["practice"]}
    events = description.batch.events
    events = events[events["session"].isin(variant.rows["session"])]
    return {
        "pixels": events["item_px"].dropna().unique().tolist(),
        "practice": (events["phase"] == "practice").any(),
    }


def model_selection(chosen: Hyperparameters) -> str:
    return Prose("analysis.manifold", "selection.txt").method(chosen, STEPS, TIE)
