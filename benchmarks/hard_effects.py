"""The test of effects where it is hardest: dropout that depends on ability, rare groups, unequal arms, yes or no.

Each case is 10,000 simulated studies, judged by the report's own code. For the active and the manifold experiment,
both arms are resampled from the pilots of one design, so that any difference found is false. Run as a module, it
prints every case.
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import rademacher
from analysis.effects.model import Model
from analysis.effects.scores import GROUP_OF, Scores
from analysis.effects.terms import LEVELS, Term
from analysis.statistics.effects import Effect
from analysis.statistics.intervals import Floats
from benchmarks.result import Result
from benchmarks.simulated_designs import FIELD, Design, rates
from experiment.paradigms.variables import Measure, Variables
from experiment.session.pilot import Pilot
from experiment.study.folder import Study

STUDIES, LAYOUTS = 10_000, 100
RARE_SHIFT = 0.8
"""The rare group's advantage in logits, which is about .13 in accuracy."""
_ARMS, _DOMAINS = Term(LEVELS, "arm", ("a", "b")), Term(LEVELS, "domain", ("word", "shape"))
_EIGHT = [f"a:{domain}/noise/{n}" for domain in ("shape", "word") for n in (5, 10, 20, 40)]
_ALIKE = {domain: dict.fromkeys((5, 10, 20, 40), 0.72) for domain in ("shape", "word")}
_SIZES = ((5, 5), (12, 5), (12, 12), (30, 10), (48, 48))
_PILOTS = {"active": ("ideal", "forgetful"), "manifold": ("reluctant", "graph")}
Case = tuple[str, str, Sequence[Effect], float]
"""Its kind, its name, each study's effect, and the truth."""


def _with_dropout(rng: np.random.Generator) -> Iterator[Case]:
    """Words and then shapes, which are equally hard. The weakest people stop after the words."""
    for (people, stopping), sd in product(((60, 12), (24, 12), (12, 3)), (0.35, 0.7)):
        design = Design({"a:word/noise/20+shape/noise/20": people}, _ALIKE, sd)
        person = pd.factorize(design.people["session"])[0]
        accuracies = design.accuracies(np.sort(rng.normal(size=(STUDIES, people)))[:, person], rng)
        is_done = (person >= stopping) | (design.people["domain"] == "word").to_numpy()
        scores = replace(design.expected, rows=design.expected.rows[is_done].reset_index(drop=True))
        found = _tested(_DOMAINS, scores, accuracies[:, is_done])
        yield "dropout", f"{stopping} of {people} stop, SD {sd}", found, 0.0


def _rare_group(rng: np.random.Generator) -> Iterator[Case]:
    """Ten of 80 people, who fall at random into the paper's eight noise cells."""
    design, term = Design(dict.fromkeys(_EIGHT, 10)), Term(LEVELS, FIELD, ("left", "right"))
    for shift in (0.0, RARE_SHIFT):
        found = []
        for _ in range(LAYOUTS):
            is_rare = rng.permutation(80) < 10
            levels = rng.normal(size=(STUDIES // LAYOUTS, 80)) + is_rare * shift / design.sd
            rows = design.expected.rows.assign(**{GROUP_OF + FIELD: np.where(is_rare, "left", "right")})
            scores = Scores(rows, design.expected.variables, design.expected.fields)
            found += _tested(term, scores, design.accuracies(levels, rng))
        yield (
            ("rare group: power" if shift else "rare group"),
            f"shift {shift}",
            found,
            np.nan if shift else 0.0,
        )


def _two_arms(sizes: tuple[int, int], scores: Floats, step: float) -> list[Effect]:
    """The test of two arms in one cell. `scores` are studies x people."""
    rows = pd.DataFrame({"arm": np.repeat(["a", "b"], sizes), "condition": "", "medium": "", "assigned": ""})
    variables = Variables(own_measures=(Measure("accuracy", "", step=step),))
    return _tested(_ARMS, Scores(rows.assign(session=rows.index, accuracy=0.0), variables), scores)


def _unequal_arms(rng: np.random.Generator) -> Iterator[Case]:
    for sizes, times in product(_SIZES, (0.5, 2)):
        scores = rng.normal(size=(STUDIES, sum(sizes))) * np.repeat([1, times], sizes)
        yield "unequal spread", f"{sizes}, the second's SD {times} times", _two_arms(sizes, scores, 0), 0.0
    for sizes, share in product(_SIZES, (0.1, 0.3, 0.5)):
        scores = rng.binomial(1, share, (STUDIES, sum(sizes))).astype(float)
        yield "yes or no", f"{sizes}, share {share}", _two_arms(sizes, scores, 1), 0.0


def _among_pilots(rng: np.random.Generator) -> Iterator[Case]:
    for preset, learners in _PILOTS.items():
        with tempfile.TemporaryDirectory() as folder:
            study = Study.create(Path(folder) / "study", preset, [])
            for seed, learner in enumerate(learners):
                Pilot(study, study.paradigm(), learner, seed).run()
            people = rademacher.analyze(study.logs("simulated")).people
        measure = study.settings.VARIABLES.own_measures[0]
        means = people.groupby(["condition", "session"])[measure.name].mean()
        for (condition, scores), sizes in product(means.groupby("condition"), _SIZES):
            drawn = rng.choice(scores.to_numpy(float), (STUDIES, sum(sizes)))
            yield f"{preset} arms", f"{condition}, {sizes}", _two_arms(sizes, drawn, measure.step), 0.0


def _tested(term: Term, scores: Scores, accuracies: Floats) -> list[Effect]:
    model = Model.of(term, "accuracy", scores)
    assert model
    return model.test(accuracies.T[model.rows.index])


def cases() -> pd.DataFrame:
    """One row a case."""
    rng = np.random.default_rng(0)
    every = (
        case for kind in (_with_dropout, _rare_group, _unequal_arms, _among_pilots) for case in kind(rng)
    )
    return pd.DataFrame(
        {"kind": kind, "case": name} | rates(found, truth) for kind, name, found, truth in every
    )


def run() -> list[Result]:
    results = []
    for kind, table in cases().groupby("kind", sort=False):
        most, mean = table["found"].max(), table["found"].mean()
        if table["truth"].isna().all():
            results.append(Result(str(kind), most, 85, "%", ">= 1", most >= 85))
        else:
            results.append(
                Result(f"{kind}: most false positives of {len(table)}", most, 5, "%", "at most 7%", most <= 7)
            )
            results.append(Result(f"{kind}: mean false positives", mean, 5, "%", "at most 5.5%", mean <= 5.5))
    return results


if __name__ == "__main__":
    print(cases().round(1).to_string(index=False))
