"""What the report says besides the paper's claims: cautions, and a study's own estimates and comparisons."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.reading.batch import Batch
from analysis.reading.session_data import UNKNOWN
from analysis.sample.series import domain_names
from analysis.statistics.intervals import ALPHA
from analysis.writing.report import Finding
from analysis.writing.wording import (
    MOST_IN_PROSE,
    blank,
    joined,
    number,
    p_is,
    t_test,
    welch_test,
    with_interval,
)
from analysis.zhu2009 import published
from analysis.zhu2009.arrays import OWN
from analysis.zhu2009.estimates import FIRST_BLOCK, MAIN, SAMPLES, WITHOUT_SUSPICION, Estimates, suspected
from analysis.zhu2009.importing.supplied import PAPER
from experiment.paradigms.zhu2009.settings import NOISE
from plumbing.english import capitalized, count, listed


def _cells(table: pd.DataFrame) -> str:
    cells = table[["domain", "n"]].drop_duplicates().itertuples(index=False)
    return listed(f"{domain} at n = {n:g}" for domain, n in cells)


def cautions(main: Estimates) -> list[str]:
    """The sentences that stand above the findings."""
    people, said = main.people, []
    known = people.loc[people["stimulus_set"] != UNKNOWN, ["domain", "stimulus_set"]].drop_duplicates()
    papers = [curve for curve in known.itertuples(index=False) if published.is_papers_domain(*curve)]
    if any(domain == "word" and not published.same_stimuli(items) for domain, items in papers):
        said.append("The words are not the paper's, so its values are only a rough guide.")
    if any(domain == "shape" for domain, _ in papers):
        said.append("The shapes are not the paper's own: it does not give its generator.")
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


def at_each_n(tests: pd.DataFrame) -> str:
    """The sentence that gives these rows of comparisons.csv."""
    return f"The difference was: {joined(f'at n = {t.n}, {welch_test(t)}' for t in tests.itertuples())}."


def _each_cell(found: Estimates, table: pd.DataFrame, measure: str) -> Iterator[tuple[str, Any]]:
    names = domain_names(found.people)
    for row in table.itertuples():
        value = with_interval(getattr(row, measure), row.ci_low, row.ci_high)
        yield f"for {names[row.domain, row.stimulus_set]} at n = {row.n}, {value}", row


def domains(found: Estimates, skip_word_and_shape: bool) -> list[Finding]:
    """A finding for each pair of domains: the test over all n, and those at each."""
    findings = []
    overall = {(t.first, t.second, t.stimulus_set): t for t in found.domains_overall.itertuples()}
    for key, tests in found.domains.groupby(["first", "second", "stimulus_set"]):
        if skip_word_and_shape and key[:2] == ("word", "shape"):
            continue
        evidence = f"Complexity for {key[0]} minus that for {key[1]} was tested at each n. {at_each_n(tests)}"
        details = ""
        if key in overall and len(tests) > 1:
            test, details = overall[key], at_each_n(tests)
            evidence = f"Over n = {test.at_n}, complexity for {key[0]} minus that for {key[1]} was {welch_test(test)}."
        title = f"{capitalized(key[0])} against {key[1]}"
        findings.append(Finding(title, evidence, details=details, tables=("comparisons",)))
    return findings[:MOST_IN_PROSE]


def estimates(found: Estimates) -> Iterator[Finding]:
    """Each cell's complexity and overfitting."""
    if len(cells := found.cells):
        values = (text for text, _ in _each_cell(found, cells, "complexity"))
        above = int((cells["p_guessing_holm"] < ALPHA).sum())
        only = (
            f"exact {p_is(cells['p_guessing'].iloc[0])}" if len(cells) == 1 else "exact Holm-adjusted p < .05"
        )
        yield Finding(
            "Complexity",
            f"R was: {joined(values)}. It exceeded the chance floor in {above} of {count(len(cells), 'cell')} "
            f"({only}).",
            tables=("complexity",),
            plots=("complexity",),
        )
    if len(found.overfitting):
        values = (
            f"{text}, {t_test(row.t, row.df, row.p)}"
            + (f", d = {number(row.cohens_d)}" if pd.notna(row.p) else "")
            for text, row in _each_cell(found, found.overfitting, "overfitting")
        )
        yield Finding(
            "Overfitting", f"Test error minus training error was: {joined(values)}.", tables=("overfitting",)
        )


def first_block(variants: Mapping[str, Estimates]) -> list[Finding]:
    """The estimates from each person's first block, if people did more than one."""
    if FIRST_BLOCK not in variants or variants[FIRST_BLOCK].people.empty:
        return []
    evidence = "After one block, people know that the studied items are tested." + _in_sample(
        variants, FIRST_BLOCK
    )
    return [
        Finding("The first block", evidence, tables=("complexity_first_block", "overfitting_first_block"))
    ]


def _in_sample(variants: Mapping[str, Estimates], sample: str) -> str:
    """The sentences that give another sample's estimates, each after a space."""
    found, sentences = variants[sample], ""
    for measure, name, table in (
        ("complexity", "R", found.cells),
        ("overfitting", "overfitting", found.overfitting),
    ):
        if len(table):
            values = (f"{text} (m = {row.m})" for text, row in _each_cell(variants[MAIN], table, measure))
            sentences += f" {SAMPLES[sample]}, {name} was: {joined(values)}."
    return sentences


def groups(comparisons: pd.DataFrame, field: str) -> Finding:
    """The comparisons of one series' groups: the reliable ones, and in the manuscript the others too."""
    tests = comparisons.dropna(subset="p")
    reliable, others = (
        joined(
            f"{t.first} minus {t.second} in {t.measure} for {t.domain}/{t.task}/{t.n} was {welch_test(t)}"
            for t in some.itertuples()
        )
        for some in (tests[tests["p_holm"] < ALPHA], tests[tests["p_holm"] >= ALPHA])
    )
    passed = int((tests["p_holm"] < ALPHA).sum()) or "none"
    evidence = f"Of {count(len(tests), 'comparison')}, {passed} passed Welch's test with Holm's adjustment"
    evidence += f": {reliable}." if reliable else "."
    too_few = "No condition has two groups with enough people, and enough spread, to compare."
    return Finding(
        f"Comparison by {field}",
        evidence if len(tests) else too_few,
        details=(f"Those that did not pass were: {others}." if others else ""),
        tables=("groups", "group_comparisons"),
        plots=("groups",),
    )


def suspicion(variants: Mapping[str, Estimates]) -> Finding:
    """How many suspected that there was no rule, and the complexity of the others."""
    people, title = variants[MAIN].people, "Suspicion that the labels were random"
    said = suspected(people)
    if said.isna().all():
        return Finding(
            title, f"The data do not tell. {blank('how many suspected that the labels were random')}"
        )
    tasks = (("random labels", people["task"] == NOISE), ("a real rule", people["task"] != NOISE))
    answers = {name: said[among].groupby(people["session"]).first() for name, among in tasks}
    shares = [
        f"{int(own.sum()):,} of {own.count():,} with {name}" for name, own in answers.items() if own.count()
    ]
    evidence = (
        f"Asked afterwards whether they had suspected that there was no rule, {listed(shares)} said yes."
    )
    if silent := people.loc[said.isna(), "session"].nunique():
        evidence += f" Another {silent:,} did not answer."
    if not said.any():
        return Finding(title, f"{evidence} Leaving them out therefore changes no estimate.")
    evidence += _in_sample(variants, WITHOUT_SUSPICION)
    evidence += (
        " Suspicion may follow from doing badly, so leaving those people out is a check, not a correction."
    )
    if variants[WITHOUT_SUSPICION].people.empty:
        evidence += " Nobody else is left."
    return Finding(
        title, evidence, published="about half believed the labels random at n = 40.", tables=("sensitivity",)
    )
