"""The preregistration's document: the Method in the future tense, under a registry's headings."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version

from analysis.writing import report
from analysis.writing.references import cited
from analysis.writing.report import Paragraph
from analysis.writing.wording import blank, serial
from experiment.paradigms.settings import Settings
from experiment.study.folder import Study
from plumbing.headers import heading

_SECTIONS = {
    "Hypotheses": (report.HYPOTHESES,),
    "Design": (report.DESIGN,),
    "Materials and procedure": (report.MATERIALS, report.PROCEDURE, report.DIFFERENCES, report.DEPARTURES),
    "Sample size and its basis": (report.PARTICIPANTS,),
    "Exclusions": (report.EXCLUSIONS,),
    "Analysis": (report.ANALYSIS,),
    "Data availability": (report.AVAILABILITY,),
}


def preregistration_document(
    study: Study, title: str, method: Sequence[Paragraph], stimulus_sets: Iterable[str]
) -> str:
    """The text, in Markdown. It has no date, so that one plan always has one hash."""
    sections: dict[str, list[str]] = {
        name: [text for own in headings for text in method if text.heading == own]
        for name, headings in _SECTIONS.items()
    }
    plan = study.settings.analysis
    if others := [
        name
        for name in dict.fromkeys(plan.fields_named(study.settings.VARIABLES))
        if heading(name) not in fields_asked(study.settings)
    ]:
        sections["Materials and procedure"].append(
            f"The session will not ask for {serial(others, 'or')}. {blank('how that is measured')}"
        )
    sections["What this plan covers"] = [
        f"It was made with human-rademacher {version('human-rademacher')}, for the protocol {study.protocol()} "
        f"and these stimuli: {serial(sorted(set(stimulus_sets)))}. The report lists every departure from it."
    ]
    sections["References"] = cited(text for texts in sections.values() for text in texts)
    parts = [f"# Preregistration: {title}"]
    for name, paragraphs in sections.items():
        if paragraphs:
            parts += [f"## {name}", *paragraphs]
    return "\n\n".join(parts) + "\n"


def fields_asked(settings: Settings) -> list[str]:
    """The names of all that a session asks, in any arm, as `heading` writes them."""
    fields = (name for arm in settings.by_arm.values() for name in arm.fields)
    return [heading(name) for name in (*fields, *settings.VARIABLES.yes_or_no)]
