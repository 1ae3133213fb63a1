"""The goals that a study's declared hypotheses set: to find the effect, and to show that there is none."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from analysis.planning.goals import FEWEST, Goal, GoalKind, in_each
from analysis.planning.request import Request
from analysis.sample.sample import Series
from analysis.zhu2009.own_question import power
from analysis.zhu2009.own_question.data import Fields, SeriesData
from analysis.zhu2009.own_question.hypotheses import judge
from analysis.zhu2009.own_question.power import Precision
from analysis.zhu2009.scores import by_person
from experiment.paradigms.analysis_plan import ANY, Hypothesis
from experiment.paradigms.settings import Settings

TABLE = "power_hypotheses"
COLUMNS = [
    "goal",
    "hypothesis",
    "measure",
    "effect",
    "people",
    "wanted",
    "reached",
    "sessions",
    "lab_hours",
    "basis",
    "note",
]
_HEADINGS = {"hypothesis": "Hypothesis", "effect": "Effect", "people": "People in each condition and arm"}
_HEADINGS |= {
    "sessions": "In all",
    "reached": "Reached",
    "lab_hours": "Lab hours",
    "basis": "Rests on",
    "note": "Note",
}
FINDING = GoalKind(
    "hypothesis",
    "Power for each hypothesis",
    _HEADINGS,
    TABLE,
    "The effect is the smallest that matters or, where none is declared, the one in the data.",
)
RULING_OUT = GoalKind(
    "equivalence",
    "Power for the verdict negligible",
    _HEADINGS,
    TABLE,
    "This holds if there is no effect at all.",
)


def goals_by_hypotheses(request: Request, series: Series | None) -> Iterator[Goal]:
    """The goals for the hypotheses of the series' study or, without data, of the request's."""
    hypotheses: Mapping[str, Hypothesis] = request.settings.analysis.hypotheses if request.settings else {}
    data = None
    if series:
        hypotheses = series.sample.options.hypotheses
        data = SeriesData(by_person(series.with_other_arms), Fields.of(series.sample)) if hypotheses else None
    for name, hypothesis in hypotheses.items():
        precision, observed, basis = _of_data(name, hypothesis, data) or _of_design(
            name, hypothesis, request.settings
        )
        goal = partial(_goal, name, hypothesis, request, precision, basis)
        if effect := hypothesis.smallest or observed:
            yield goal(FINDING, effect, partial(Precision.power, effect=effect, alpha=request.alpha))
        else:
            yield goal(FINDING, None, None)
        if smallest := hypothesis.smallest:
            yield goal(RULING_OUT, smallest, partial(Precision.power_of_equivalence, smallest=smallest))


def is_a_number(hypothesis: Hypothesis, settings: Settings) -> bool:
    """Whether the field that a hypothesis is of will hold numbers, as far as the plan tells."""
    question = settings.fields.get(hypothesis.of)
    has_groups = hypothesis.of == settings.analysis.by or bool(question and question.choices)
    return not hypothesis.order and (hypothesis.expect != ANY or not has_groups)


def _of_data(
    name: str, hypothesis: Hypothesis, data: SeriesData | None
) -> tuple[Precision, float, str] | None:
    if data is None or not (judged := judge(name, hypothesis, data)).term:
        return None
    return power.of_data(judged, data), abs(judged.effect.estimate), "these sessions"


def _of_design(
    name: str, hypothesis: Hypothesis, settings: Settings | None
) -> tuple[Precision | None, None, str]:
    if settings is None:
        return None, None, ""
    # The answer is one number for each condition and arm, so the design's own proportions must not count.
    even = {quota: FEWEST for quota, people in settings.quotas.items() if people}
    precision = power.of_design(name, hypothesis, even, is_a_number(hypothesis, settings))
    if not precision:
        return None, None, ""
    return (
        precision,
        None,
        "the design"
        if precision.is_correlation
        else f"assuming that {power.ASSUMPTIONS[hypothesis.measure]}",
    )


def _goal(
    name: str,
    hypothesis: Hypothesis,
    request: Request,
    precision: Precision | None,
    basis: str,
    kind: GoalKind,
    effect: float | None,
    chance: Callable[[Precision], float] | None,
) -> Goal:
    def reached(people: int) -> float:
        assert precision and chance
        return chance(precision.with_people(people))

    why_not = "give `smallest`, or plan from a pilot" if precision else "this takes data with its field"
    return Goal(
        kind=kind,
        name=name,
        wanted=request.power,
        reached=reached if precision and chance else None,
        sessions=in_each(range(precision.conditions if precision else 0)),
        note="" if precision and chance else why_not,
        columns={"hypothesis": name, "measure": hypothesis.measure, "effect": effect, "basis": basis},
    )
