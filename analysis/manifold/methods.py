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
    return (
        "Each model has a Gaussian-process twin with a probit likelihood: a squared-exponential kernel in both "
        "coordinates or in one, an exponential kernel for L1, a linear kernel for a single boundary, and the "
        "squared-exponential kernel warped by the graph's Laplacian. The likelihood and the hyperparameters are "
        f"reconstructed. The length scale ({chosen.length_scale:g}) and the graph weight "
        f"({chosen.graph_weight:,.0f}) are those of the grid whose twins agree best with their models on the "
        "moons, the largest among equals; variance and intercept are 1. The evidence is a Gaussian orthant "
        "probability, in closed form for two labels and by quadrature for four. It was maximized over convex "
        f"combinations of the kernels in steps of 1/{STEPS}, and then by local search; evidences within "
        f"{TIE:.6f} count as tied. A kernel is preferred if its evidence exceeds that of every other kernel."
    )
