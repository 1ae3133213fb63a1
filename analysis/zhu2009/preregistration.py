"""What the preregistration of a 2009 study says, from its settings alone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from analysis.sample.analysis_plan import Options
from analysis.writing import arms
from analysis.writing.report import PreregistrationText
from analysis.writing.wording import blank, number
from analysis.zhu2009 import groups, methods, published
from analysis.zhu2009.claims import Design, Observation, testable
from analysis.zhu2009.decisions import word_exceeds_shape
from analysis.zhu2009.goals.populations import (
    PAPERS_ASSUMPTIONS,
    PAPERS_COMPLEXITY,
    ConditionKey,
    Population,
    papers_people,
)
from analysis.zhu2009.theory import theorem1_epsilon
from experiment.paradigms.zhu2009.settings import NOISE, Condition, Zhu2009Settings, blocks_of
from plumbing.english import count, listed

TITLE = "Human Rademacher complexity"

_STOPS = (
    "With blocks, that rule holds for each block. Someone who stops after a whole block is replaced, and their "
    "finished blocks are analyzed too, so that more people may be analyzed than planned."
)
_STUDIES = 4_000
_SOURCES = {
    "shapes": "rendered shapes that range from spiky to smooth",
    "vader": "the most negative and most positive words of the VADER lexicon (Hutto & Gilbert, 2014)",
    "wisconsin": "the most negative and most positive words of the Wisconsin ratings (Medler et al., 2005)",
}


def preregistration(settings: Zhu2009Settings, stimulus_sets: Mapping[str, str]) -> PreregistrationText:
    """The hypotheses that this design can test, with its procedure, tests and power."""
    plan, people = settings.analysis, Counter[Condition]()
    for name in settings.conditions:
        people.update(dict.fromkeys(blocks_of(name), settings.design[name]))
    repeated = any(len(set(blocks)) < len(blocks) for blocks in map(blocks_of, settings.conditions))
    design = Design(list(people), list(stimulus_sets.items()))
    judged = testable(design)
    options = Options(plan.delta, by=plan.by or None, covariates=plan.covariates)
    exclusions = [methods.flag_rules(plan.exclude_flags)]
    if settings.has_blocks:
        exclusions.insert(0, _STOPS)
    return PreregistrationText(
        title=TITLE,
        hypotheses=list(_hypotheses(settings, list(people), judged)),
        procedure=list(_procedure(settings, list(people))),
        tests=[
            *methods.analysis(options, judged, settings.has_blocks, repeated),
            *arms.planned_method(settings, groups.ARM_SCORES),
        ],
        sample_size=list(_sample_size(people, design, [] if settings.has_blocks else judged, plan.delta)),
        exclusions=exclusions,
    )


def _hypotheses(
    settings: Zhu2009Settings, conditions: Sequence[Condition], judged: Sequence[Observation]
) -> Iterator[str]:
    claims = [f"- Observation {each.number}: {each.text}." for each in judged]
    yield (
        "Complexity is how well people reproduce the coin-flip labels of n items that they have studied. "
        f"The design can test {'these' if claims else 'none of the'} observations of {published.CITATION}"
        f"{':' if claims else '.'}"
    )
    if claims:
        yield "\n".join(claims)
    direction = blank("the direction, if you predict one")
    noise = [each for each in conditions if each.task == NOISE]
    if noise:
        yield "In each noise condition, we will test whether complexity exceeds that of guessing."
    compared = sorted({a.domain for a in noise for b in noise if a.n == b.n and a.domain != b.domain})
    is_an_observation = len(compared) == 2 and any(each.test is word_exceeds_shape for each in judged)
    if compared and not is_an_observation:
        yield f"We will test whether {listed(compared)} differ in complexity. {direction}"
    if settings.analysis.by:
        yield f"We will test whether the groups of {settings.analysis.by} differ. {direction}"


def _procedure(settings: Zhu2009Settings, conditions: Sequence[Condition]) -> Iterator[str]:
    sources = (
        f"The domain {name} has {_SOURCES.get(settings.domains[name].source) or blank('what its items are')}."
        for name in settings.domains_used()
    )
    yield (
        "A condition is named domain/task/n. In the task noise, labels are coin flips, which participants are not "
        f"told; in any other they follow a rule. {' '.join(sources)}"
    )
    sums = f" They then work {count(settings.sums, 'two-digit sum')}." if settings.sums else ""
    further = ""
    if any(each.task != NOISE for each in conditions):
        further = f", which the rule tasks mix with {settings.test_items:,} further draws"
    if settings.has_blocks:
        yield (
            f"A + joins the blocks that one person does, {methods.in_order(settings.block_order)}. Each block has "
            "its own study phase and test, a break comes between blocks, and no item returns."
        )
    layout = "together on a sheet" if settings.test_layout == "sheet" else "one at a time"
    keys = (
        " Which key stands for which category is counterbalanced."
        if settings.key_assignment != "fixed"
        else ""
    )
    yield (
        f"Each participant studies a fresh sample of n labelled items, "
        f"drawn {settings.sampling.replace('_', ' ')}, "
        f"all at once for {settings.study_seconds:g} s.{sums} In the test they sort the same items without their "
        f"labels{further}. There is no feedback and no time limit. "
        f"On screen the items appear {layout}; any sessions on paper are analyzed apart.{keys} Last, they describe "
        "any rule or hunch, and say whether they suspected that there was no rule."
    )


def _sample_size(
    people: Mapping[Condition, int], design: Design, judged: Sequence[Observation], delta: float
) -> Iterator[str]:
    if noise := [(each.n, m) for each, m in people.items() if each.task == NOISE]:
        margins = theorem1_epsilon([n for n, _ in noise], [m for _, m in noise], delta)
        yield (
            f"By the original's Theorem 1, each estimate of complexity lies within {number(margins.max())} of the "
            f"truth with probability {1 - delta:g}, on a scale from 0 to 2, whatever the spread between people."
        )
    if not judged or not all(
        design.is_papers(c.domain) and (c.domain, c.n) in PAPERS_COMPLEXITY for c in people
    ):
        return
    population = Population(papers_people(), delta, _STUDIES)
    wanted = {ConditionKey(each.domain, "", each.task, each.n): m for each, m in people.items()}
    if wanted.keys() <= population.design(1).keys():
        studies = population.draw(wanted)
        chances = (f"{each.chance_of_support(studies):.0%} for observation {each.number}" for each in judged)
        yield (
            f"If the original's effects are true, the chance that this design supports them is {listed(chances)}, "
            f"in {_STUDIES:,} simulated studies. {PAPERS_ASSUMPTIONS}"
        )
