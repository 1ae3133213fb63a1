"""What the report says besides the paper's claims: cautions, and a study's own estimates and comparisons."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.session_data import UNKNOWN
from analysis.statistics.intervals import ALPHA
from analysis.writing.report import Finding
from analysis.writing.wording import (
    blank,
    in_words,
    number,
    p_is,
    serial,
    so_many_of,
    t_test,
    with_interval,
)
from analysis.zhu2009 import published
from analysis.zhu2009.arrays import OWN
from analysis.zhu2009.complexity import CELL
from analysis.zhu2009.estimates import MAIN, SAMPLES, WITHOUT_SUSPICION, Estimates, suspected
from analysis.zhu2009.importing.supplied import PAPER
from analysis.zhu2009.words import block_in_words
from experiment.paradigms.zhu2009.settings import NOISE, Condition
from plumbing.english import count, listed, spaced


def _cells(table: pd.DataFrame) -> str:
    cells = table[["domain", "n"]].drop_duplicates().itertuples(index=False)
    return listed(f"{domain} at n = {n:g}" for domain, n in cells)


def cautions(main: Estimates) -> list[str]:
    """The sentences that stand above the findings."""
    people, said = main.people, []
    known = people.loc[people["stimulus_set"] != UNKNOWN, ["domain", "stimulus_set"]].drop_duplicates()
    papers = [curve for curve in known.itertuples(index=False) if published.is_papers_domain(*curve)]
    if any(domain == "word" and not published.same_stimuli(items) for domain, items in papers):
        said.append("The words are not those of the original study, so its values are only a rough guide.")
    if any(domain == "shape" for domain, _ in papers):
        said.append("The shapes are not those of the original study, which does not give its generator.")
    if twice := sorted(set(known.loc[known["domain"].duplicated(), "domain"])):
        said.append(f"There are unlike sets of items for {listed(twice)}, which are never pooled.")
    for origin in sorted(set(main.bounds["complexity_source"]) - {OWN, ""}):
        where = f"published by {published.CITATION}" if origin == PAPER else f"taken from {origin}"
        which = _cells(main.bounds[main.bounds["complexity_source"] == origin])
        said.append(f"The bounds for {which} use R {where}, not R measured in these sessions.")
    said += [note for note in main.bounds["note"].unique() if note]
    if flagged := people.loc[people["flags"] != "", "session"].nunique():
        said.append(
            f"Quality flags mark {count(flagged, 'session')}. The tables also give the results without."
        )
    if "group" in people and (without := people.loc[people["group"] == "", "session"].nunique()):
        said.append(
            f"The field is blank for {count(without, 'session')}, left out of the comparison of groups only."
        )
    return said


def check_supplied(batch: Batch, given: str | Path, supplied: pd.DataFrame, bounds: pd.DataFrame) -> None:
    """Warn if --complexity had no effect, or if some bounds fell back on the study's own R."""
    has, own = f"It has R for {_cells(supplied)}", bounds[bounds["complexity_source"] == OWN]
    if bounds["complexity_source"].isin([OWN, ""]).all():
        need = f"the rule sessions need {_cells(bounds)}" if len(bounds) else "there is no rule session"
        simulated = (
            " A simulated R is never applied to people." if (supplied["source"] == "simulated").any() else ""
        )
        batch.problems.warning(given, f"--complexity had no effect. {has}, and {need}.{simulated}")
    elif len(own):
        batch.problems.warning(
            given, f"--complexity gave no R for {_cells(own)}, so those bounds use this study's own. {has}."
        )


def complexity(cells: pd.DataFrame, plots: Sequence[str]) -> list[Finding]:
    """The finding on complexity.csv. One cell's estimate is given in words, and more are left to the table."""
    if cells.empty:
        return []
    above = int((cells["p_guessing_holm"] < ALPHA).sum())
    if len(cells) == 1:
        row = cells.iloc[0]
        summary = (
            f"For {block_in_words(Condition(row.domain, NOISE, row.n))}, complexity was "
            f"R = {with_interval(row.complexity, row.ci_low, row.ci_high)}, where guessing gives "
            f"{number(row.chance_floor)} (exact {p_is(row.p_guessing)})."
        )
    else:
        summary = (
            f"Complexity ranged from {number(cells['complexity'].min())} to {number(cells['complexity'].max())}, and "
            f"exceeded that of guessing in {so_many_of(above, len(cells), 'cell')} (exact Holm-adjusted p < .05)."
        )
    return [Finding("Complexity", summary, tables=("complexity",), plots=plots, summary=summary)]


def overfitting(cells: pd.DataFrame) -> list[Finding]:
    """The finding on overfitting.csv."""
    if cells.empty:
        return []
    if len(cells) == 1:
        row = cells.iloc[0]
        summary = (
            f"Under a rule, test error minus training error was "
            f"{with_interval(row.overfitting, row.ci_low, row.ci_high)}, "
            f"{t_test(row.t, row.df, row.p)}."
        )
    else:
        above = so_many_of(int((cells["ci_low"] > 0).sum()), len(cells), "cell")
        summary = (
            f"Under a rule, test error minus training error ranged from {number(cells['overfitting'].min())} to "
            f"{number(cells['overfitting'].max())}, and its 95% interval lay above zero in {above}."
        )
    return [Finding("Overfitting", summary, tables=("overfitting",), summary=summary)]


def checks(variants: Mapping[str, Estimates], may_have_been_asked: bool) -> list[Finding]:
    """How many suspected that there was no rule, and how far the estimates move in each other sample."""
    sentences = [_suspicion(variants[MAIN].people)] if may_have_been_asked else []
    for name, found in variants.items():
        moves = [
            f"{measure} changed by at most {number(largest)}"
            for measure, main, other in (
                ("complexity", variants[MAIN].cells, found.cells),
                ("overfitting", variants[MAIN].overfitting, found.overfitting),
            )
            if (largest := (main.set_index(CELL)[measure] - other.set_index(CELL)[measure]).abs().max()) > 0
        ]
        if moves:
            sentences.append(f"{SAMPLES[name]}, {serial(moves)} in any cell.")
    if WITHOUT_SUSPICION in variants:
        sentences.append(
            "Suspicion may follow from doing badly, so leaving those people out is a check, not a correction."
        )
    tables = (
        "sensitivity",
        "complexity_first_block",
        "overfitting_first_block",
        "hypotheses_with_excluded",
        "effects_with_excluded",
    )
    return [Finding("Sensitivity Checks", spaced(*sentences), tables=tables)] if any(sentences) else []


def _suspicion(people: pd.DataFrame) -> str:
    said = suspected(people)
    if said.isna().all():
        return (
            blank("how many suspected that the labels were random") if (people["task"] == NOISE).any() else ""
        )
    tasks = (("random labels", people["task"] == NOISE), ("a real rule", people["task"] != NOISE))
    answers = {name: said[among].groupby(people["session"]).first() for name, among in tasks}
    shares = [
        f"{in_words(int(own.sum()))} of the {in_words(own.count())} with {name}"
        for name, own in answers.items()
        if own.count()
    ]
    silent = people.loc[said.isna(), "session"].nunique()
    return spaced(
        f"Asked afterwards whether they had suspected that there was no rule, {serial(shares)} said yes.",
        f"Another {in_words(silent)} did not answer." if silent else "",
    )
