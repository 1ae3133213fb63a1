"""How often each of the five observations is supported at the paper's sample size, when true and when false.

The studies are simulated, and judged by the report's own rules. Run as a module, it prints the table in
docs/statistics.md.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from analysis.zhu2009.claims import published
from analysis.zhu2009.claims.observations import OBSERVATIONS
from analysis.zhu2009.goals.populations import PAPERS_COMPLEXITY, Population, noise_people
from analysis.zhu2009.theory import chance_floor, expected_ceiling
from benchmarks.result import Result
from experiment.paradigms.zhu2009.settings import NOISE

STUDIES = 20_000

Complexities = Mapping[tuple[str, int], float]


def _people(
    complexities: Complexities, rules: pd.DataFrame, alikeness: float = 30, items: int = 321
) -> pd.DataFrame:
    noise = [noise_people(*cell, value, alikeness, items) for cell, value in complexities.items()]
    return pd.concat([*noise, rules.assign(stimulus_set="")], ignore_index=True)


def _retested(rules: pd.DataFrame) -> pd.DataFrame:
    """The same people, many times over, with the sampling error of a new test of 100 items added."""
    many = pd.concat([rules] * 200)
    return many.assign(test_error=np.random.default_rng(1).binomial(100, many["test_error"]) / 100)


def _for_all(rules: pd.DataFrame, donors: pd.DataFrame, alike: list[str]) -> pd.DataFrame:
    """Each rule condition gets all the donors that share these columns with it."""
    conditions = rules[["domain", "task", "n"]].drop_duplicates()
    return conditions.merge(donors[[*alike, "train_error", "test_error"]], on=alike)


def _slipping(people: pd.DataFrame, rate: float) -> pd.DataFrame:
    """The same people, who press the wrong key for this share of their noise items."""
    slips = np.random.default_rng(3).binomial(people["n"], rate) / people["n"] * (people["task"] == NOISE)
    return people.assign(fit=(people["fit"] - 4 * slips).abs(), train_error=people["train_error"] + slips)


def _few_fail(rules: pd.DataFrame, share: float) -> pd.DataFrame:
    """This share of the shape learners guess at the test. Word learners are all alike, with the same mean error."""
    many = pd.concat([rules[["domain", "task", "n"]].drop_duplicates()] * 2_000, ignore_index=True)
    usual = np.where(many["n"] == 5, 0.2, 0.05)
    fails = many.groupby(["domain", "task", "n"]).cumcount() < share * 2_000
    error = usual + (0.5 - usual) * np.where(many["domain"] == "shape", fails, share)
    return many.assign(train_error=0.0, test_error=np.random.default_rng(4).binomial(100, error) / 100)


def worlds() -> Iterator[tuple[str, pd.DataFrame, str]]:
    """Each world's name and people, and for each observation T if it is true there, F if false, else -."""
    paper, table1 = PAPERS_COMPLEXITY, published.table1()
    wide = {**paper, ("shape", 10): 0.8, ("shape", 20): 0.45, ("word", 10): 1.45, ("word", 20): 1.05}
    yield "The paper's effects", _people(paper, table1), "TTTTT"
    yield "... people all alike", _people(paper, table1, 1000), "TTTTT"
    yield "... people differing widely", _people(paper, table1, 6), "TTTTT"
    yield "... a wider gap at n = 10 and 20", _people(wide, table1), "TTTTT"
    yield "... test error measured afresh", _people(paper, _retested(table1)), "TTTTT"
    mixed = _for_all(table1, table1, ["domain", "n"])
    yield "... a domain's two rules alike", _people(paper, mixed), "TTTTT"
    yield "... items unknown, as in a typed table", _people(paper, table1).assign(ceiling=np.nan), "TTTTT"

    many = _retested(table1.assign(test_error=0.5))
    guessing = many.assign(train_error=np.random.default_rng(2).binomial(many["n"], 0.5) / many["n"])
    perfect = dict.fromkeys(paper, 2.0)
    yield "Guessers", _people(dict.fromkeys(paper, 0.0), guessing), "FFFFF"
    memorizers = _people(perfect, many.assign(train_error=0.0))
    yield "Perfect memorisers", memorizers, "FFFFF"
    yield "... items unknown", memorizers.assign(ceiling=np.nan), "FFFFF"
    yield "... of 40 items", _people(perfect, many.assign(train_error=0.0), items=40), "FFF-F"
    slipping = _slipping(memorizers, 0.02)
    yield "... who slip on 2% of keys", slipping, "FFFFF"
    yield "... who slip, with items unknown", slipping.assign(ceiling=np.nan), "FFFFF"
    by_n = _for_all(table1, table1, ["n"])
    equal = {(domain, n): paper["word", n] for domain, n in paper}
    yield "Equal domains", _people(equal, by_n), "-F--F"
    yield "Equal R, but words overfit more", _people(equal, table1), "-F--F"
    yield "Overfitting depends on n alone", _people(paper, by_n), "----F"
    for domain in ("shape", "word"):
        like = _for_all(table1, _retested(table1[table1["domain"] == domain]), ["n"])
        yield f"... as for {domain}s", _people(paper, like), "----F"
    for share in (0.05, 0.1, 0.2):
        name = f"... but {share:.0%} of shape learners fail badly"
        yield name, _people(paper, _few_fail(table1, share)), "----F"
    for share in (0.5, 0.9):
        level = {
            (d, n): chance_floor(n) + share * (expected_ceiling(n, 321) - chance_floor(n)) for d, n in paper
        }
        yield f"Scaled fit is {share} at every n", _people(level, by_n), "FF--F"
        yield "... in a study of words alone", _people(level, by_n).query("domain == 'word'"), "F----"
    yield "Rules memorised, noise as the paper's", _people(paper, many.assign(train_error=0.0)), "---FF"


def shares(people: pd.DataFrame) -> list[float]:
    """The share of studies that support each observation."""
    population = Population(people, delta=0.05, studies=STUDIES)
    studies = population.draw(population.design(published.PEOPLE_A_CELL))
    return [observation.chance_of_support(studies) for observation in OBSERVATIONS]


def run() -> list[Result]:
    measured = [(shares(people), truths) for _, people, truths in worlds()]
    results = []
    for index in range(len(OBSERVATIONS)):
        true, false = (
            [100 * found[index] for found, truths in measured if truths[index] == mark] for mark in "TF"
        )
        name = f"observation {index + 1} supported"
        results += [
            Result(f"{name} when true, at worst", min(true), 80, "%", ">= 1", min(true) >= 80),
            Result(f"{name} when false, at worst", max(false), 5, "%", "<= 1", max(false) <= 5),
        ]
    return results


if __name__ == "__main__":
    print("| Simulated world | 1 | 2 | 3 | 4 | 5 |\n|---|---|---|---|---|---|")
    for name, people, truths in worlds():
        forms = {"T": "**{:.0%}**", "F": "{:.1%}", "-": ""}
        cells = (forms[truth].format(share) for share, truth in zip(shares(people), truths, strict=True))
        print(f"| {name} | {' | '.join(cells)} |")
