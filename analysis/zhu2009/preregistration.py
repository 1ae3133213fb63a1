"""What only a plan says of a 2009 study: which claims its design can decide, and with what power."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from analysis.writing.description import Description
from analysis.writing.report import PreregistrationText
from analysis.writing.wording import number, proportion, serial
from analysis.zhu2009 import methods
from analysis.zhu2009.claims import Design, Observation, testable
from analysis.zhu2009.goals.by_hypotheses import is_a_number
from analysis.zhu2009.goals.populations import (
    PAPERS_ASSUMPTIONS,
    PAPERS_COMPLEXITY,
    ConditionKey,
    Population,
    papers_people,
)
from analysis.zhu2009.own_question import power
from analysis.zhu2009.own_question.hypotheses import open_questions
from analysis.zhu2009.theory import theorem1_epsilon
from analysis.zhu2009.words import expectation
from experiment.paradigms.analysis_plan import ACCURACY, Hypothesis
from experiment.paradigms.settings import Settings
from experiment.paradigms.zhu2009.settings import NOISE, Condition, blocks_of
from plumbing.errors import UserError

_STUDIES = 4_000


def preregistration(description: Description) -> PreregistrationText:
    """The plan. It promises only the tests that the design can complete, and refuses a hypothesis that it cannot."""
    assert description.study
    settings, options = description.study.settings, description.options
    people = Counter[Condition]()
    for name in settings.conditions:
        people.update(dict.fromkeys(blocks_of(name), settings.design[name]))
    sets = [(name, domain.stimulus_set) for name, domain in description.study.domains().items()]
    design = Design.that_can_decide({name: settings.design[name] for name in settings.conditions}, sets)
    judged = testable(design)
    domains = [] if judged and all(design.is_papers(name) for name, _ in sets) else [name for name, _ in sets]
    questions = (
        [] if options.hypotheses else list(open_questions(options, description.arms, domains, ACCURACY))
    )
    questions = [each for each in questions if _can_be_tested(each, settings)]
    named = {f"Hypothesis {place}": own for place, own in enumerate(options.hypotheses.items(), 1)}
    named |= {f"the test of whether {expectation(each, description.label)}": ("", each) for each in questions}
    sentences = list(_of_hypotheses(named, settings))
    if not named:
        sentences += _of_the_originals_claims(
            people, design, [] if "+" in "".join(settings.conditions) else judged, options.delta
        )
    return PreregistrationText(methods.TITLE, methods.paragraphs(description, judged, questions, sentences))


def _can_be_tested(question: Hypothesis, settings: Settings) -> bool:
    try:
        power.of_design("", question, settings.quotas, is_a_number(question, settings))
    except UserError:
        return False
    return True


def _of_hypotheses(named: Mapping[str, tuple[str, Hypothesis]], settings: Settings) -> Iterator[str]:
    assumed = []
    for title, (name, hypothesis) in named.items():
        precision = power.of_design(name, hypothesis, settings.quotas, is_a_number(hypothesis, settings))
        if precision is None or math.isnan(detectable := precision.detectable()):
            continue
        if precision.is_correlation:
            kind, written, digits = "a correlation with the scores as measured", proportion, 2
        else:
            kind, (written, digits) = (
                "an effect",
                (proportion, 3) if hypothesis.measure == ACCURACY else (number, 2),
            )
            assumed.append(power.ASSUMPTIONS[hypothesis.measure])
        yield f"For {title}, the design has 80% power for {kind} of {written(detectable, digits)}."
        if smallest := hypothesis.smallest:
            yield (
                f"It has {precision.power(smallest):.0%} power for {written(smallest, digits)}, the smallest that "
                f"matters, and a {precision.power_of_equivalence(smallest):.0%} chance of the verdict negligible if "
                "there is no effect."
            )
    if assumed:
        yield f"These figures assume that {serial(dict.fromkeys(assumed))}."


def _of_the_originals_claims(
    people: Mapping[Condition, int], design: Design, judged: Sequence[Observation], delta: float
) -> Iterator[str]:
    if noise := [(each.n, m) for each, m in people.items() if each.task == NOISE]:
        margins = theorem1_epsilon([n for n, _ in noise], [m for _, m in noise], delta)
        yield (
            f"By the original's Theorem 1, each estimate of complexity will lie within {number(margins.max())} of "
            f"the truth with probability {proportion(1 - delta)}, on a scale from 0 to 2, whatever "
            f"the spread between people."
        )
    if not judged or not all(
        design.is_papers(c.domain) and (c.domain, c.n) in PAPERS_COMPLEXITY for c in people
    ):
        return
    population = Population(papers_people(), delta, _STUDIES)
    wanted = {ConditionKey(each.domain, "", each.task, each.n): m for each, m in people.items()}
    if wanted.keys() <= population.design(1).keys():
        studies = population.draw(wanted)
        chances = (f"{each.chance_of_support(studies):.0%} for Claim {each.number}" for each in judged)
        yield (
            f"If the original's effects are true, the chance that this design supports them is {serial(chances)}, "
            f"in {_STUDIES:,} simulated studies. {PAPERS_ASSUMPTIONS}"
        )
