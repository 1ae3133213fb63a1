"""What only a plan says of a 2009 study: which claims its design can decide, and with what power."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from analysis.writing.description import Description
from analysis.writing.report import Paragraph
from analysis.writing.wording import number, proportion, serial
from analysis.zhu2009 import methods
from analysis.zhu2009.claims.needs import Design
from analysis.zhu2009.claims.observations import Observation, testable
from analysis.zhu2009.goals.populations import (
    PAPERS_ASSUMPTIONS,
    PAPERS_COMPLEXITY,
    ConditionKey,
    Population,
    papers_people,
)
from analysis.zhu2009.theory import theorem1_epsilon
from experiment.paradigms.zhu2009.settings import NOISE, Condition, blocks_of

_STUDIES = 4_000


def preregistration(description: Description) -> list[Paragraph]:
    """The plan. It promises only the claims that the design can decide."""
    assert description.study
    settings, options = description.study.settings, description.options
    people = Counter[Condition]()
    for name in settings.conditions:
        people.update(dict.fromkeys(blocks_of(name), settings.design[name]))
    sets = [(name, domain.stimulus_set) for name, domain in description.study.domains().items()]
    design = Design.that_can_decide({name: settings.design[name] for name in settings.conditions}, sets)
    judged = testable(design)
    simulated = [] if "+" in "".join(settings.conditions) else judged
    power = (
        [] if description.power else list(_of_the_originals_claims(people, design, simulated, options.delta))
    )
    return methods.paragraphs(description, judged, [] if options.hypotheses else power)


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
