"""A study's preregistration: the document to paste into a registry, and the record of its hash."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from importlib.metadata import version
from typing import NamedTuple

from analysis import registry
from analysis.effects.report import power_of, with_questions
from analysis.sample.registrations import Registration, checksum, read_registrations, record
from analysis.writing.description import Description
from analysis.writing.preregistration import fields_asked, preregistration_document
from experiment.log import files
from experiment.paradigms.settings import Settings
from experiment.paradigms.testable import require_testable, why_untestable
from experiment.roster.roster import Roster
from experiment.study import versions
from experiment.study.folder import SETTINGS_FILE, Study
from plumbing import ownership
from plumbing.english import printable
from plumbing.errors import UserError
from plumbing.headers import heading
from plumbing.progress import Progress, silent


class Written(NamedTuple):
    registration: Registration
    is_new: bool


def preregister(study: Study, basis: str = "", progress: Progress = silent) -> Written:
    """Write the document into the study's folder and record it, unless the last one says the same.

    An earlier document is never replaced: a changed plan gets a new one, which the report lists as an amendment.
    """
    settings, paradigm, earlier = study.settings, study.paradigm(progress), read_registrations(study.path)
    part = registry.get(settings.paradigm)
    _check(settings)
    basis = " ".join(basis.split())
    planned = with_questions(Description.planned(study, basis), part.cell_scores)
    planned = replace(
        planned, questions=[one for one in planned.questions if not why_untestable(one, settings)]
    )
    paragraphs = part.preregistration(replace(planned, power=list(power_of(planned, part.cell_scores))))
    stimuli = {condition: paradigm.stimuli(condition)[0] for condition in settings.conditions}
    text = printable(preregistration_document(study, part.title, paragraphs, stimuli.values()))
    begun = _sessions_so_far(study)
    # Until somebody has begun, a plan can still take in the rules that it was written without.
    if (
        earlier
        and (begun or earlier[-1].has_the_rules)
        and _is_the_same_plan(earlier[-1], text, settings, stimuli, basis)
    ):
        if not (study.path / earlier[-1].document).exists():
            _write(study, earlier[-1])
        return Written(earlier[-1], is_new=False)
    registration = Registration(
        f"preregistration-{len(earlier) + 1}.md" if earlier else "preregistration.md",
        text,
        checksum(text),
        files.timestamp(),
        begun,
        version("human-rademacher"),
        study.protocol(),
        stimuli,
        settings.model_dump(mode="json"),
        basis,
    )
    _write(study, registration)
    record(study.path, registration, len(earlier) + 1)
    return Written(registration, is_new=True)


def _is_the_same_plan(
    last: Registration, text: str, settings: Settings, stimuli: Mapping[str, str], basis: str
) -> bool:
    """Whether nothing has changed but, at most, how a later release words the plan."""
    if last.text == text:
        return True
    has_that_basis = (basis or "[To be supplied: why this many") in last.text
    is_unchanged = (
        versions.completed(last.settings) == settings.model_dump(mode="json") and last.stimuli == stimuli
    )
    return is_unchanged and (basis == last.basis if last.basis else has_that_basis)


def _write(study: Study, registration: Registration) -> None:
    ownership.write_files(
        study.path, {registration.document: registration.text.encode("utf-8")}, "preregistration"
    )


def _check(settings: Settings) -> None:
    """Refuse a plan that the analysis could not follow."""
    plan = settings.analysis
    require_testable(settings, SETTINGS_FILE)
    # A field that is not asked may come from --join. One that is nearly an asked one's name is a slip.
    asked = fields_asked(settings)
    if heading(plan.by) not in asked and (near := get_close_matches(heading(plan.by), asked, 1, 0.75)):
        raise UserError(
            f"[analysis] by is {plan.by!r}, but the study asks for no such field. Did you mean {near[0]!r}?"
        )


def _sessions_so_far(study: Study) -> int:
    return sum(record.began or record.state == "withdrawn" for record in Roster(study).read().everyone)
