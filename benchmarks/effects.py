"""Whether the tests of effects.csv, the verdicts on hypotheses and the power that is planned for them hold.

Each case is 10,000 simulated studies, judged by the report's own code, of people whose logits are normal. Where R
has estimatr, the shipped effects.R works out one study of each design again. Run as a module, it prints every case.
"""

import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize

import rademacher
from analysis.effects import precision as power
from analysis.effects.hypotheses import decide, judge, terms_of
from analysis.effects.terms import CORRELATION, LEVELS, TREND, Term
from analysis.statistics.claims import NEGLIGIBLE, OPPOSITE, SUPPORTED, UNDECIDED
from analysis.statistics.effects import Effect, correlation_of_centred
from analysis.statistics.intervals import Floats
from analysis.zhu2009.part import PART
from benchmarks.result import Result
from benchmarks.simulated_designs import FIELD, Design, rates
from experiment.paradigms.analysis_plan import Hypothesis
from experiment.paradigms.zhu2009.settings import Zhu2009Settings

STUDIES, PILOTS = 10_000, 100
ARM, DOMAIN, N = "arm", "domain", "n"
_VERDICTS = [SUPPORTED, OPPOSITE, NEGLIGIBLE, UNDECIDED]
_SIZES = (5, 10, 20, 40)
_EIGHT = [f"{domain}/noise/{n}" for domain in ("shape", "word") for n in _SIZES]
_FOUR = [f"{domain}/noise/{n}" for domain in ("shape", "word") for n in (5, 10)]
_HIGH = {"shape": {5: 0.95, 10: 0.9}, "word": {5: 0.98, 10: 0.95}}
_LEVEL = {domain: dict.fromkeys(_SIZES, 0.7) for domain in ("shape", "word")}
_SD_AS_ASSUMED = 0.39
"""In logits. Near an accuracy of .70, this is the SD of .08 that `power` assumes."""


def _quotas(conditions: Sequence[str], **arms: int | Sequence[int]) -> dict[str, int]:
    return {
        f"{arm}:{condition}": int(people)
        for arm, sizes in arms.items()
        for condition, people in zip(conditions, np.resize(sizes, len(conditions)), strict=True)
    }


DESIGNS = {
    "balanced": Design(_quotas(_EIGHT, a=5, b=5)),
    "unbalanced": Design(_quotas(_EIGHT, a=(12, 4, 9, 6, 10), b=(3, 7, 2))),
    "near the ceiling": Design(_quotas(_FOUR, a=10, b=10), _HIGH),
    "unbalanced near the ceiling": Design(_quotas(_FOUR, a=15, b=5), _HIGH),
    "within people": Design(_quotas([f"shape/noise/{n}+word/noise/{n}" for n in (10, 40)], a=6, b=6)),
    "all within people": Design(_quotas(["+".join(_FOUR)], a=8, b=8), sd=0.7),
}
_ARMS, _DOMAINS = ("a", "b"), ("word", "shape")
TERMS = {
    "arm": Term(LEVELS, ARM, _ARMS),
    "domain": Term(LEVELS, DOMAIN, _DOMAINS),
    "n": Term(TREND, N),
    "arm x domain": Term(LEVELS, ARM, _ARMS, Term(LEVELS, DOMAIN, _DOMAINS)),
    "arm x n": Term(LEVELS, ARM, _ARMS, Term(TREND, N)),
    "groups": Term(LEVELS, FIELD, ("left", "right")),
}


def contrasts() -> pd.DataFrame:
    """One row for each design, world and term."""
    rng, rows = np.random.default_rng(0), []
    for name, design in DESIGNS.items():
        alike = {domain: dict.fromkeys(_SIZES, design.typical["word"][10]) for domain in _DOMAINS}
        worlds = {
            "no effects": replace(design, typical=alike),
            "domain and n": design,
            "all effects": replace(design, shifts={"a": 0.4, "left": 0.3}),
        }
        for world, own in worlds.items():
            _, accuracies = own.draw(STUDIES, rng)
            for what, term in TERMS.items():
                # Groups of different ability in fixed shares would make the other terms' samples stratified.
                drawn = own if term.of == FIELD or not own.shifts else replace(own, shifts={"a": 0.4})
                scores = accuracies if drawn is own else drawn.draw(STUDIES, rng)[1]
                about = {"what": what, "design": name, "world": world}
                rows.append(about | rates(drawn.test(term, scores), drawn.truth(term)))
    return pd.DataFrame(rows)


def _centred(design: Design, values: Floats) -> Floats:
    """The values, as distances from their cell's mean in each study. The design has one cell a person."""
    return np.asarray(values - pd.DataFrame(values.T).groupby(_cells(design)).transform("mean").to_numpy().T)


def _cells(design: Design) -> Floats:
    return np.asarray(design.people.groupby(["arm", "condition"]).ngroup())


def _correlations(design: Design, link: float, is_skewed: bool, seed: int) -> tuple[list[Effect], float]:
    """Each study's test of a covariate that correlates so with people's levels, and the r of all of them pooled."""
    rng = np.random.default_rng(seed)
    levels, accuracies = design.draw(STUDIES, rng)
    covariate = link * levels + np.sqrt(1 - link**2) * rng.normal(size=levels.shape)
    x, y = _centred(design, np.exp(0.6 * covariate) if is_skewed else covariate), _centred(design, accuracies)
    cells = len(set(_cells(design)))
    found = [correlation_of_centred(*own, cells) for own in zip(x, y, strict=True)]
    return found, float(np.corrcoef(x.ravel(), y.ravel())[0, 1]) if link else 0.0


def covariates() -> pd.DataFrame:
    """One row for each design, strength and shape of the covariate."""
    designs = {
        name: replace(DESIGNS[name], sd=0.7) for name in ("balanced", "unbalanced", "near the ceiling")
    } | {
        "one small cell": Design({"a:word/noise/40": 12}, sd=0.7),
        "one cell near the ceiling": Design({"a:word/noise/10": 60}, _HIGH, sd=1.2),
    }
    rows = []
    for seed, (name, link, is_skewed) in enumerate(product(designs, (0.0, 0.5, 0.9), (False, True))):
        what = "skewed covariate" if is_skewed else "covariate"
        about = {"what": what, "design": name, "world": f"link {link}"}
        rows.append(about | rates(*_correlations(designs[name], link, is_skewed, seed)))
    return pd.DataFrame(rows)


def has_estimatr() -> bool:
    check = ["Rscript", "-e", "library(estimatr)"]
    return (
        bool(shutil.which("Rscript"))
        and subprocess.run(check, capture_output=True, check=False).returncode == 0
    )


def against_estimatr() -> Iterator[float]:
    """For each design, the largest difference in an estimate, error, df or p, with a tenth of the blocks lost."""
    rng = np.random.default_rng(1)
    for design in DESIGNS.values():
        people = design.people.assign(accuracy=design.draw(1, rng)[1][0], block=design.people.index)
        people = people[rng.random(len(people)) > 0.1].rename(
            columns={"session": "participant", f"group_{FIELD}": FIELD}
        )
        answers = people.loc[people.index.repeat(people["n"])]
        is_right = answers.groupby("block").cumcount() < (answers["accuracy"] * answers["n"]).round()
        answers = answers.assign(role="train", label="A", response=np.where(is_right, "A", "B"))
        answers["block"] = answers.groupby("participant")["block"].rank(method="dense").astype(int)
        columns = ["participant", "arm", "block", "domain", "task", "n", "role", "label", "response", FIELD]
        with tempfile.TemporaryDirectory() as folder:
            answers[columns].assign(source="simulated").to_csv(Path(folder, "answers.csv"), index=False)
            results = rademacher.analyze(Path(folder, "answers.csv"), columns={"block": "block"}, by=FIELD)
            script = results.write(Path(folder, "results")).with_name("effects.R")
            yield float(subprocess.check_output(["Rscript", script], text=True).split()[-1])


def _shares(hypothesis: Hypothesis, found: Mapping[Term, Sequence[Effect]]) -> dict[str, float]:
    studies = (dict(zip(found, own, strict=True)) for own in zip(*found.values(), strict=True))
    counts = Counter(decide(hypothesis, each).verdict for each in studies)
    return {verdict: 100 * counts[verdict] / STUDIES for verdict in _VERDICTS}


def _verdicts(design: Design, hypothesis: Hypothesis) -> dict[str, float]:
    _, accuracies = design.draw(STUDIES, np.random.default_rng(2))
    terms = terms_of(hypothesis, design.expected)
    return _shares(hypothesis, {term: design.test(term, accuracies) for term in terms})


def _with_steps(design: Design, step: float) -> Design:
    """The design with each arm's true accuracy this far above the next one's."""
    shifts: dict[str, float] = {}
    *higher, lower = design.people["arm"].unique()
    for arm in reversed(higher):

        def excess(shift: float, pair: tuple[str, str] = (arm, lower)) -> float:
            return replace(design, shifts=shifts | {pair[0]: shift}).truth(Term(LEVELS, ARM, pair)) - step

        shifts[arm], lower = optimize.brentq(excess, -1, 3, xtol=1e-4), arm
    return replace(design, shifts=shifts)


def verdicts() -> pd.DataFrame:
    """The share of each verdict, by what is expected and by the truth in multiples of `smallest`."""
    rows, conditions = [], ["word/noise/20", "word/noise/40"]
    two, three = Design(_quotas(conditions, a=40, b=40)), Design(_quotas(conditions, a=40, b=40, c=40))
    for times in (0, 1, 2):
        for design, expectations in ((two, ["a > b"]), (three, ["a > b > c", "any"])):
            own = _with_steps(design, 0.05 * times)
            for expect in expectations:
                hypothesis = Hypothesis(of=ARM, expect=expect, smallest=0.05)
                rows.append({"expect": expect, "times": times} | _verdicts(own, hypothesis))
    (absent, _), (present, smallest) = (_correlations(two, link, False, 3) for link in (0.0, 0.4))
    hypothesis, term = Hypothesis(of="age", expect="positive", smallest=smallest), Term(CORRELATION, "age")
    for times, found in enumerate((absent, present)):
        rows.append({"expect": "positive", "times": times} | _shares(hypothesis, {term: found}))
    return pd.DataFrame(rows).sort_values("expect", kind="stable")


def _of_design(hypothesis: Hypothesis, quotas: Mapping[str, int]) -> power.Precision | None:
    return power.of_design(
        hypothesis, Zhu2009Settings(paradigm="zhu2009"), quotas, PART.cell_scores.spreads["accuracy"]
    )


def planned() -> pd.DataFrame:
    """The planned chance of a verdict beside the simulated one, for people who are as `power` assumes."""
    conditions, rows = ["word/noise/10", "word/noise/40"], []
    for name, quotas, expect in (
        ("two arms", _quotas(conditions, a=30, b=30), "a > b"),
        ("unbalanced", _quotas(conditions, a=(50, 20), b=(15, 40)), "a > b"),
        ("with blocks", _quotas(["word/noise/20+shape/noise/20"], a=40, b=40), "a > b"),
        ("three arms in order", _quotas(conditions, a=45, b=45, c=45), "a > b > c"),
        ("any of three arms", _quotas(conditions, a=45, b=45, c=45), "any"),
    ):
        design, hypothesis = Design(quotas, _LEVEL, _SD_AS_ASSUMED), Hypothesis(of=ARM, expect=expect)
        precision = _of_design(hypothesis, quotas)
        assert precision
        # For "any", the effect is that between the two arms that differ most.
        found = _verdicts(_with_steps(design, 0.03 if expect == "any" else 0.06), hypothesis)[SUPPORTED]
        absent = _verdicts(design, Hypothesis(of=ARM, expect=expect, smallest=0.06))[NEGLIGIBLE]
        rows += [
            (name, SUPPORTED, precision.steps * precision.tests, 100 * precision.power(0.06), found),
            (
                name,
                NEGLIGIBLE,
                precision.steps * precision.tests,
                100 * precision.power_of_equivalence(0.06),
                absent,
            ),
        ]
    design = Design(_quotas(["word/noise/40"], a=40, b=40), _LEVEL, _SD_AS_ASSUMED)
    tests, truth = _correlations(design, 0.4, False, 4)
    precision = _of_design(Hypothesis(of="age"), design.quotas)
    assert precision
    rows.append(("a covariate", SUPPORTED, 1, 100 * precision.power(truth), rates(tests, truth)["found"]))
    rows.append(("from an uneven pilot", SUPPORTED, 1, *_from_pilots()))
    return pd.DataFrame(rows, columns=["design", "verdict", "pairs", "planned", "simulated"])


def _from_pilots() -> tuple[float, float]:
    """The median power that pilots plan for 25 people in each condition and arm, and what those then have."""
    conditions, hypothesis = ["word/noise/10", "word/noise/40"], Hypothesis(of=ARM, expect="a > b")
    study = _with_steps(Design(_quotas(conditions, a=25, b=25)), 0.06)
    pilot = replace(study, quotas=_quotas(conditions, a=(6, 20), b=(6, 12)))
    every = map(pilot.data, pilot.draw(PILOTS, np.random.default_rng(5))[1])
    plans = [power.of_data(judge(hypothesis, data), data).with_people(25).power(0.06) for data in every]
    return 100 * float(np.median(plans)), _verdicts(study, hypothesis)[SUPPORTED]


def _at_most(name: str, ours: float, nominal: float, most: float) -> Result:
    return Result(name, ours, nominal, "%", f"at most {most:g}%", ours <= most)


def run() -> list[Result]:
    results = []
    for what, table in pd.concat([contrasts(), covariates()]).groupby("what", sort=False):
        lowest, false = table["coverage"].min(), table.loc[table["truth"] == 0, "found"].max()
        results += [
            _at_most(f"{what}: most false positives", false, 5, 7),
            _at_most(f"{what}: mean false positives", table.loc[table["truth"] == 0, "found"].mean(), 5, 5.5),
            Result(f"{what}: lowest coverage of {len(table)}", lowest, 92.5, "%", ">= 1", lowest >= 92.5),
        ]
    shares = verdicts()
    absent, at_smallest = shares[shares["times"] == 0], shares[shares["times"] == 1]
    results += [
        _at_most("supported or opposite, with no effect", (absent[SUPPORTED] + absent[OPPOSITE]).max(), 5, 6),
        _at_most("negligible, with the smallest effect that matters", at_smallest[NEGLIGIBLE].max(), 5, 6),
    ]
    for design, verdict, pairs, plan, found in planned().itertuples(index=False):
        target, met = "within 5 points", abs(plan - found) <= 5
        if pairs > 1:
            target, met = "a lower bound, to within 2 points", plan <= found + 2
        results.append(Result(f"planned chance of {verdict}, {design}", plan, found, "%", target, met))
    if not has_estimatr():
        print("The comparison with estimatr is skipped: it needs Rscript and R's package estimatr.")
        return results
    return [
        *results,
        Result.at_most(1, "largest difference from estimatr", max(against_estimatr()), 1e-8, "allowed"),
    ]


if __name__ == "__main__":
    for cases in (contrasts, covariates, verdicts, planned):
        print(cases().round(3).to_string(index=False), end="\n\n", flush=True)
