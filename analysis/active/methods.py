"""The active-learning experiment's Method: the facts that templates/method.txt puts into words."""

from collections.abc import Sequence
from typing import Any

from analysis.active.claims import LOW_NOISE
from analysis.active.published import CITATION
from analysis.active.rates import RATE_ALPHA
from analysis.active.scores import FLAGS
from analysis.active.theory import FLOOR_TEXT
from analysis.statistics.claims import Claim
from analysis.statistics.intervals import RESAMPLES
from analysis.writing.description import Description, Variant
from analysis.writing.method import method
from analysis.writing.report import Paragraph


def paragraphs(description: Description, claims: Sequence[Claim[Any, Any]]) -> list[Paragraph]:
    """The Method, for a study that tests these claims."""
    facts = {
        "citation": CITATION,
        "claims": claims,
        "flags": FLAGS,
        "floor": FLOOR_TEXT,
        "resamples": f"{RESAMPLES:,}",
        "low_noise": LOW_NOISE,
        "rate_alpha": RATE_ALPHA,
    }
    return method(
        "analysis.active", description, lambda variant: facts | {"s": _settings(description, variant)}
    )


def _settings(description: Description, variant: Variant) -> dict[str, Any]:
    """A variant's settings, with those that its logs' rows tell where their .json files do not."""
    if variant.is_recorded or variant.rows is None or description.batch is None:
        return dict(variant.settings)
    rows, events = variant.rows, description.batch.events
    first = events[events["session"] == rows["session"].iloc[0]]
    return {
        "noise": sorted(set(rows["noise"])),
        "eggs": int(rows["n"].max()),
        "guess_every": int(rows["n"].min()),
        "tell_noise": bool((first["noise_told"] == 1).any()),
        **variant.settings,
    }
