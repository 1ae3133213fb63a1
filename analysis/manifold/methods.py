"""The methods paragraphs, filled in from what the logs say was done."""

import pandas as pd

from analysis.manifold.agreement import ENOUGH
from analysis.manifold.claims import LITTLE
from analysis.manifold.kernels import Hyperparameters
from analysis.manifold.mixtures import STEPS, TIE
from analysis.reading.batch import Batch
from analysis.writing.report import DEPARTURES, Paragraph
from experiment.paradigms.manifold.settings import CONDITIONS, ManifoldSettings
from plumbing.english import listed

ANALYSIS = (
    "Seven models classify the cards: the harmonic function on the graph; the nearest labelled card by L2 and "
    "by L1 distance; the nearest by one line alone, which gives several vertical or horizontal boundaries; and "
    "one vertical or horizontal boundary midway between the classes' means. Accuracy is over the unlabelled "
    f"cards. A participant is credited to the most accurate model if it reaches {ENOUGH}, and otherwise to "
    "other. A claim about the manifold is supported if, of the conditions that it compares, the majority vote "
    "follows the graph "
    "model only with four labels and highlighting, and the share of participants credited to it is greater "
    "there than in each other "
    "(one-sided Fisher's exact tests, all at .05). With two labels, the grid and the moons count as alike if most "
    "participants are credited to a boundary parallel to an axis (binomial test), and the 90% intervals "
    "(Newcombe, 1998) for the differences in that share, the vertical share and the horizontal share all lie "
    f"within ±{LITTLE:.2f}. "
    "A single boundary counts as given up if, on both, its share with four labels is under a half (binomial test) "
    "and under that with two (Fisher's test). "
    "Shares have Clopper-Pearson intervals, and means t "
    "intervals. A leap of faith is a move that gives a card a class which none of its neighbours in the graph "
    "has at that time, whether or not the graph was highlighted."
)


DEPARTURES_TEXT = Paragraph(
    "The unlabelled points, the graph, the instructions and the practice are reconstructed, and may differ from "
    "the original's.",
    DEPARTURES,
)


def procedure(batch: Batch, people: pd.DataFrame) -> str:
    """The paragraph on what one series of sessions did."""
    sizes = people["condition"].value_counts()
    cells = listed(f"{sizes[name]} in {name}" for name in CONDITIONS if name in sizes)
    events = batch.events[batch.events["session"].isin(people["session"])]
    pixels = sorted(set(events["item_px"].dropna().astype(int)))
    size = f" of {listed(pixels, 'or')} pixels" if pixels else ""
    task = _task(bool((events["phase"] == "practice").any()), size)
    return f"Those analyzed numbered {cells}. {task}{_lapses(batch, people)}"


def planned_procedure(settings: ManifoldSettings) -> str:
    """The paragraph on what a study's participants are to do."""
    return f"Conditions vary between participants. {_task(settings.practice, '')}"


def _task(practice: bool, size: str) -> str:
    practised = "practised on 20 stars, and then " if practice else ""
    return (
        f"Each participant {practised}dragged crosshair "
        f"cards{size} into two bins, with all 82 in view and two or four labelled ones pinned. The cards lay on "
        "a grid or on two interleaved moons. With highlighting, a click greyed the card's neighbours in an "
        "epsilon-neighbour graph, whose unlabelled nodes were permuted in the control. The order of the cards "
        "and the side of each class were random."
    )


def _lapses(batch: Batch, people: pd.DataFrame) -> str:
    if not batch.simulated:
        return ""
    settings = (batch.sidecar(session).get("settings") for session in people["session"])
    # The rate is part of a pilot's protocol, so one session tells it for the series.
    rates = (each["lapse_rate"] for each in settings if isinstance(each, dict) and "lapse_rate" in each)
    return next((f" The learner sorted with a lapse rate of {rate}." for rate in rates), "")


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
