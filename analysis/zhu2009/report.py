"""The 2009 experiment's report: which tables, findings, figures and paragraphs it has, and in what order."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from analysis.reading.batch import Batch
from analysis.sample.fields import Covariates, group_of, read_covariates
from analysis.sample.sample import Sample
from analysis.sample.series import GROUP, SERIES, arm, domain_names, like, series
from analysis.statistics.claims import TOO_LITTLE, Judgement
from analysis.writing import arms
from analysis.writing.report import Finding, Report
from analysis.writing.sections import by_series, with_and_without_excluded
from analysis.zhu2009 import findings, flags, groups, methods, published, replication
from analysis.zhu2009.bounds import bounds
from analysis.zhu2009.claims import OBSERVATIONS, Observation, design_of, testable
from analysis.zhu2009.decisions import word_exceeds_shape
from analysis.zhu2009.estimates import (
    FIRST_BLOCK,
    MAIN,
    SAMPLES,
    WITH_EXCLUDED,
    Estimates,
    estimate,
    samples,
    side_by_side,
)
from analysis.zhu2009.figures import plots
from analysis.zhu2009.findings import cautions, check_supplied
from analysis.zhu2009.importing.supplied import supplied_complexity
from analysis.zhu2009.individuals import findings as individuals
from analysis.zhu2009.individuals.covariates import correlations
from analysis.zhu2009.individuals.tables import people_table, reliability
from analysis.zhu2009.preregistration import TITLE
from analysis.zhu2009.scores import WHO, block_column, by_person, has_blocks
from analysis.zhu2009.views import views
from experiment.paradigms.zhu2009.settings import Condition, blocks_of
from plumbing.english import listed, plural

_SESSIONS = [
    "fit",
    "train_error",
    "test_error",
    "accuracy",
    "ceiling",
    "both_labels",
    "test_items",
    "flags",
    "filler_accuracy",
    "rt_median",
    "rt_q1",
    "rt_q3",
    "fast_share",
    "study_lasted",
    "status",
    "excluded",
    *("exclusion_reason", "session", *GROUP, "file"),
]
_OBSERVATIONS = ["observation", "claim", "sample", "verdict", "evidence", "published", "judged"]
_LEAD = (
    "Complexity, R, is how well participants reproduce the coin-flip labels of n items that they studied, "
    "from 0 to 2. Even guessing scores above zero: that is the chance floor. R sets a bound on how much "
    f"they overfit a real rule. The numbered claims are observations of {published.CITATION}."
)


def report(sample: Sample) -> Report:
    """The tables, findings, figures and methods for these people."""
    batch, options, blocks = sample.batch, sample.options, sample.scores.copy()
    supplied = supplied_complexity(options.complexity, batch.problems)
    if options.by is not None:
        blocks["group"] = group_of(blocks, options.by)
    covariates = read_covariates(batch, options.covariates, options.join)

    variants = {name: estimate(rows, supplied, options.delta) for name, rows in samples(blocks).items()}
    main, everyone = variants[MAIN], variants.get(WITH_EXCLUDED)
    columns = [*WHO, *block_column(blocks), *_SESSIONS, *batch.field_columns]
    tables = with_and_without_excluded(blocks, lambda rows: _summaries(variants, rows, covariates)) | {
        "sessions": blocks[columns].reset_index(drop=True),
        "bounds": bounds(blocks, main.cells, supplied, options.delta) if everyone else main.bounds,
        "observations": _observations(batch, variants),
        "replication": replication.differences(main),
        "sensitivity": side_by_side(variants),
        "response_times": flags.response_times(main.people),
    }
    if first := variants.get(FIRST_BLOCK):
        tables |= {"complexity_first_block": first.cells, "overfitting_first_block": first.overfitting}
    if has_blocks(blocks) or covariates or options.join:
        tables["people"] = people_table(blocks, batch.field_columns)
    if options.by is not None:
        tables |= groups.compare(main.people, options.by)
    if options.complexity is not None:
        check_supplied(batch, options.complexity, supplied, tables["bounds"])

    def describe(piece: pd.DataFrame) -> Report:
        designed = _designed(batch, piece)
        found = {name: each.within(piece, designed) for name, each in variants.items()}
        own = {name: like(tables[name], piece) for name in tables.keys() - {"sessions", "bounds", "people"}}
        return Report(
            findings=_findings(found, own, options.by),
            plots=list(plots(found[MAIN], options.by)),
            methods=methods.of_series(batch, piece),
        ).with_section_first(individuals.of_series(found[MAIN].people, own, covariates))

    sections = by_series(batch, main.blocks, published.CITATION, describe)
    judged = _judged(tables["observations"])
    tests = methods.analysis(options, judged, has_blocks(blocks), "reliability" in tables)
    return Report(
        TITLE,
        tables,
        sections.findings,
        sections.plots,
        views(tables),
        [*cautions(main), *sections.cautions],
        [*sections.methods, *tests, methods.flag_rules(options.exclude_flags)],
        lead=_LEAD,
    ).with_section_first(_arms(batch, blocks))


def _arms(batch: Batch, blocks: pd.DataFrame) -> Report:
    if not any(map(arm, blocks["protocol"].unique())):
        return Report()
    return arms.section(batch, groups.comparable(by_person(blocks)), groups.ARM_SCORES)


def _summaries(
    variants: Mapping[str, Estimates], rows: pd.DataFrame, covariates: Covariates
) -> dict[str, pd.DataFrame]:
    found = variants[WITH_EXCLUDED if rows["excluded"].any() else MAIN]
    tables = {
        "complexity": found.cells,
        "overfitting": found.overfitting,
        "comparisons": found.domains,
        "overall_comparisons": found.domains_overall,
        "trends": found.trends,
    }
    if len(found.people) < len(found.blocks):
        tables["reliability"] = reliability(found.blocks)
    if covariates:
        tables["covariates"] = correlations(found.blocks, covariates)
    return tables


def _designed(batch: Batch, piece: pd.DataFrame) -> frozenset[Condition]:
    """The conditions in the design that a series' first log records; none for a typed table."""
    designed = set()
    for name, people in batch.design_of(piece).items():
        with suppress(ValueError):
            designed |= set(blocks_of(name)) if people else set()
    return frozenset(designed)


def _observations(batch: Batch, variants: Mapping[str, Estimates]) -> pd.DataFrame:
    """The table observations.csv. An observation that the design cannot test keeps its row, as not `judged`."""
    rows = []
    for name, everyone in variants.items():
        for _, piece in series(everyone.people):
            found = everyone.within(piece, _designed(batch, piece))
            possible = testable(design_of(found))
            origin = {
                **piece[SERIES].iloc[0],
                "stimulus_set": " / ".join(sorted(piece["stimulus_set"].unique())),
            }
            for each in OBSERVATIONS:
                judgement = Judgement(TOO_LITTLE, f"This design cannot test it: that needs {each.needs}.")
                if each in possible:
                    judgement = each.judge(found)
                rows.append(
                    {
                        "observation": each.number,
                        "claim": each.text,
                        "sample": name,
                        "verdict": judgement.verdict,
                        "evidence": judgement.evidence,
                        "published": each.published,
                        "judged": each in possible,
                        **origin,
                    }
                )
    return pd.DataFrame(rows, columns=[*_OBSERVATIONS, *SERIES, "stimulus_set"]).astype({"judged": bool})


def _judged(verdicts: pd.DataFrame) -> list[Observation]:
    """The observations that are judged in any of these rows of observations.csv."""
    numbers = set(verdicts.loc[verdicts["judged"], "observation"])
    return [each for each in OBSERVATIONS if each.number in numbers]


def _findings(
    found: Mapping[str, Estimates], tables: Mapping[str, pd.DataFrame], by: str | None
) -> list[Finding]:
    """One series' findings. A study of the paper's materials leads with its claims, and any other with its own."""
    main, verdicts = found[MAIN], tables["observations"]
    judged = _judged(verdicts[verdicts["sample"] == MAIN])
    papers = []
    for observation in judged:
        finding = Finding.of_claim(observation, observation.judge(main))
        changes = _changes(verdicts[verdicts["observation"] == observation.number])
        papers.append(replace(finding, evidence=finding.evidence + changes))
    papers += replication.finding(tables["replication"])
    own = [] if by is None else [findings.groups(tables["group_comparisons"], by)]
    own += findings.domains(main, skip_word_and_shape=any(each.test is word_exceeds_shape for each in judged))
    own += findings.estimates(main)
    is_replication = judged and all(published.is_papers_domain(*curve) for curve in domain_names(main.people))
    ordered = papers + own if is_replication else own + papers
    ordered += [*findings.first_block(found), findings.suspicion(found)]
    if untested := [each.number for each in OBSERVATIONS if each not in judged]:
        which = f"{plural(len(untested), 'observation')} {listed(untested, 'or')}"
        ordered.append(Finding("Not judged", f"This design cannot test {which} of {published.CITATION}."))
    return ordered


def _changes(verdicts: pd.DataFrame) -> str:
    """A sentence for each sample whose verdict on one observation is not the main sample's."""
    main, *checks = verdicts.itertuples()
    return "".join(
        f" {SAMPLES[c.sample]}, the verdict is: {c.verdict}." for c in checks if c.verdict != main.verdict
    )
