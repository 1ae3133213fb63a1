"""The preregistration's document: what every experiment says in it, around a part's own text."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version

from analysis.writing import arm_settings
from analysis.writing.references import cited
from analysis.writing.report import PreregistrationText
from analysis.writing.wording import blank
from experiment.paradigms.settings import Settings
from experiment.study.folder import Study
from plumbing.english import listed
from plumbing.headers import heading

_INTERVIEW = ("suspected_random", "knew_study")
_EXCLUSIONS = (
    "A session counts if all its answers in the task are there. Those who decline, stop earlier or withdraw "
    "are replaced. The experimenter may exclude a session for a recorded reason, and it is replaced too. The "
    "report counts every session from begun to analyzed, and gives the results with the excluded ones as well."
)


def preregistration_document(
    study: Study, own: PreregistrationText, stimulus_sets: Iterable[str], basis: str
) -> str:
    """The text, in Markdown. It has no date, so that one plan always has one hash."""
    settings = study.settings
    in_each = "each of them in each arm" if settings.arms else "each"
    design = (f"- {condition}: {settings.design[condition]:,}" for condition in settings.conditions)
    sections = {
        "Hypotheses": [*own.hypotheses, *_own_hypotheses(settings)],
        "Design": [
            "Each participant serves once, in the condition that a randomized schedule gives them. "
            + (f"{arm_settings.planned(settings)} " if settings.arms else "")
            + f"The conditions, and the participants in {in_each}, are:",
            "\n".join(design),
        ],
        "Materials and procedure": [*own.procedure, *_fields(settings)],
        "Sample size and its basis": [
            f"We will analyze {sum(settings.quotas.values()):,} participants, and stop when every condition is full.",
            *own.sample_size,
            basis or blank("why this many, and who will be recruited"),
        ],
        "Exclusions": [_EXCLUSIONS, *own.exclusions],
        "Analysis": [*own.tests, *_comparisons(settings)],
        "What this plan covers": [
            f"It was made with human-rademacher {version('human-rademacher')}, for the protocol {study.protocol()} "
            f"and the stimulus sets {listed(sorted(set(stimulus_sets)))}. The report lists every departure from it."
        ],
    }
    sections["References"] = cited(text for texts in sections.values() for text in texts)
    parts = [f"# Preregistration: {own.title}"]
    for title, paragraphs in sections.items():
        parts += [f"## {title}", *paragraphs]
    return "\n\n".join(parts).replace("\r", "") + "\n"


def _own_hypotheses(settings: Settings) -> Iterator[str]:
    direction = blank("the direction, if you predict one")
    if len(settings.arms) > 1:
        yield f"We will test whether the arms {listed(settings.arms)} differ. {direction}"
    if covariates := listed(settings.analysis.covariates):
        yield f"We will test whether people's scores correlate with {covariates}. {direction}"


def _fields(settings: Settings) -> Iterator[str]:
    if settings.fields:
        yield f"These are recorded of each participant: {listed(settings.fields)}."


def _comparisons(settings: Settings) -> Iterator[str]:
    plan = settings.analysis
    yield (
        f"The groups of the field {plan.by} will be compared."
        if plan.by
        else "No groups of participants will be compared."
    )
    if others := [
        name for name in (plan.by, *plan.covariates) if name and heading(name) not in fields_asked(settings)
    ]:
        yield f"The session does not ask for {listed(others, 'or')}. {blank('how that is measured')}"
    yield f"Covariates: {listed(plan.covariates) or 'none'}. Any other analysis will be reported as exploratory."


def fields_asked(settings: Settings) -> list[str]:
    """The names of all that a session asks, in any arm, as `heading` writes them."""
    fields = (name for arm in settings.arms or [""] for name in settings.of_arm(arm).fields)
    return [heading(name) for name in (*fields, *_INTERVIEW)]
