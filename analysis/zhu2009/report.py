"""The 2009 experiment's report: which tables, findings, figures and paragraphs it has, and in what order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import pandas as pd

from analysis.reading.batch import BOOK_COLUMNS, Batch
from analysis.sample.analysis_plan import Options
from analysis.sample.fields import Covariates, group_of, read_covariates
from analysis.sample.sample import Sample
from analysis.sample.series import GROUP, SERIES, arm, domain_names, like, series, without_arms
from analysis.statistics.claims import TOO_LITTLE, Judgement
from analysis.writing import arms
from analysis.writing.description import Description
from analysis.writing.report import Finding, Plot, Report
from analysis.writing.sections import (
    MOST_SHOWN,
    by_series,
    claims_first,
    numbered,
    titled,
    with_and_without_excluded,
)
from analysis.zhu2009 import findings, flags, groups, methods, published, replication, trials
from analysis.zhu2009.bounds import bounds
from analysis.zhu2009.claims import OBSERVATIONS, Design, Observation, design_of, testable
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
from analysis.zhu2009.own_question import effects, hypotheses
from analysis.zhu2009.own_question import findings as own_findings
from analysis.zhu2009.own_question.data import Fields
from analysis.zhu2009.own_question.findings import HYPOTHESES_VIEW
from analysis.zhu2009.scores import WHO, block_column, by_person, has_blocks
from analysis.zhu2009.views import views
from analysis.zhu2009.words import condition_in_words
from experiment.paradigms.analysis_plan import ACCURACY, Hypothesis
from experiment.paradigms.zhu2009.settings import Condition, blocks_of
from plumbing.english import capitalized, spaced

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
_OBSERVATIONS = [
    "observation",
    "claim",
    "sample",
    "verdict",
    "evidence",
    "published",
    "judged",
    "qualification",
]

_OF_NOISE = (
    "Complexity, R, is how well participants reproduce the coin-flip labels of n items that they studied, "
    "from 0 to 2. Even guessing scores above zero: that is the chance floor."
)
_OF_RULES = "R sets a bound on how much they overfit a real rule."


def report(sample: Sample) -> Report:
    """The tables, findings, figures and methods for these people."""
    batch, options, blocks = sample.batch, sample.options, sample.scores.copy()
    supplied = supplied_complexity(options.complexity, batch.problems)
    if options.by is not None:
        blocks["group"] = group_of(blocks, options.by)
    covariates = read_covariates(batch, options.covariates, options.join)

    variants = {name: estimate(rows, supplied, options.delta) for name, rows in samples(blocks).items()}
    main, everyone = variants[MAIN], variants.get(WITH_EXCLUDED)
    columns = [*WHO, *block_column(blocks), *_SESSIONS, *batch.field_columns, *BOOK_COLUMNS]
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

    fields = Fields.of(sample)
    tables |= with_and_without_excluded(blocks, lambda rows: _tests(by_person(rows), fields, options))
    tables["trials"] = trials.trials(batch, blocks)

    def describe(piece: pd.DataFrame) -> Report:
        found = main.within(piece, _designed(batch, piece))
        figures = list(plots(found, options.by and batch.label(options.by)))
        if covariates:
            figures += individuals.plots(
                found.people, like(tables["covariates"], piece), covariates, batch.label
            )
        verdicts = like(tables["observations"], piece)
        return Report(
            findings=_claims(found, verdicts, _worth_telling(batch, piece, verdicts)), plots=figures
        )

    sections, of_arms = by_series(main.blocks, describe), _arms(batch, blocks)
    told = [
        each for each in OBSERVATIONS if any(finding.claim == each.title for finding in sections.findings)
    ]
    description = Description.of(sample)
    questions = [] if options.hypotheses else _open_questions(description, main, bool(told))
    asked = options.hypotheses or {each.of: each for each in questions}
    own = _own_question(asked, bool(options.hypotheses), main, fields, tables["effects"], batch)
    of_complexity = [plot.name for plot in sections.plots if plot.name.startswith("complexity")]
    estimates = [*findings.complexity(main.cells, of_complexity), *findings.overfitting(main.overfitting)]
    claims = sections.findings
    if not (options.hypotheses or description.arms):
        claims = claims_first(claims)
    if not any(each.is_main for each in (*own.findings, *claims)):
        estimates = [replace(each, is_main=True) for each in estimates]
    ordered = [
        *(each for each in own.findings if each.is_main or each.verdict),
        *of_arms.findings,
        *estimates,
        *individuals.reliability_finding(tables.get("reliability"), bool(covariates)),
        *claims,
        *replication.finding(tables["replication"]),
        *(each for each in own.findings if not (each.is_main or each.verdict)),
        *findings.checks(
            variants, any(each.settings.get("closing_questions", True) for each in description.variants)
        ),
    ]
    of_cells, *others = views(tables)
    return Report(
        methods.TITLE,
        {**tables, **of_arms.tables},
        ordered,
        [*own.plots, *of_arms.plots, *sections.plots],
        [
            HYPOTHESES_VIEW,
            of_cells,
            *own_findings.views(tables["effects"], batch.label),
            *of_arms.views,
            *others,
        ],
        [*cautions(main), *sections.cautions],
        methods.paragraphs(description, told, questions) if len(main.people) else [],
        lead=spaced(
            _OF_NOISE if len(main.cells) else "", _OF_RULES if main.bounds["bound"].notna().any() else ""
        ),
        condition_in_words=condition_in_words,
        scripts=trials.script(),
    )


def _tests(people: pd.DataFrame, fields: Fields, options: Options) -> dict[str, pd.DataFrame]:
    tables = {"effects": effects.effects(people, fields)}
    if options.hypotheses:
        tables["hypotheses"] = hypotheses.table(
            options, [data for _, data in effects.each_series(people, fields)]
        )
    return tables


def _open_questions(description: Description, main: Estimates, has_claims: bool) -> list[Hypothesis]:
    """What a study without hypotheses asks. A replication's domains are compared by the paper's own claim."""
    curves = domain_names(main.cells)
    is_replication = has_claims and all(published.is_papers_domain(*curve) for curve in curves)
    domains = [] if is_replication else list(curves.values())
    return list(hypotheses.open_questions(description.options, description.arms, domains, ACCURACY))


def _own_question(
    asked: Mapping[str, Hypothesis],
    are_declared: bool,
    main: Estimates,
    fields: Fields,
    table: pd.DataFrame,
    batch: Batch,
) -> Report:
    """The findings on the hypotheses and the other effects. The largest series' stand on the first screen."""
    found: list[Finding] = []
    figures: list[Plot] = []
    for index, (name, data) in enumerate(islice(effects.each_series(main.people, fields), MOST_SHOWN)):
        own = own_findings.answers(asked, are_declared, data, batch.label)
        others = own_findings.other_effects(like(table, without_arms(data.people)), asked, batch.label)
        for each in (*own.findings, *(others if not index else ())):
            names = [numbered(plot, index) for plot in each.plots]
            found.append(
                replace(each, series=capitalized(name), plots=names, is_main=each.is_main and not index)
            )
        figures += [titled(plot, name, index) if name else plot for plot in own.plots]
    return Report(findings=found, plots=figures)


def _arms(batch: Batch, blocks: pd.DataFrame) -> Report:
    if not any(map(arm, blocks["protocol"].unique())):
        return Report()
    return arms.section(batch, groups.comparable(by_person(blocks)), groups.ARM_SCORES, is_main=False)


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
                        "qualification": judgement.qualification,
                        "published": each.published,
                        "judged": each in possible,
                        **origin,
                    }
                )
    return pd.DataFrame(rows, columns=[*_OBSERVATIONS, *SERIES, "stimulus_set"]).astype({"judged": bool})


def _worth_telling(batch: Batch, piece: pd.DataFrame, verdicts: pd.DataFrame) -> list[Observation]:
    """The observations that have a verdict, or would have one if the design were full."""
    main, design = verdicts[(verdicts["sample"] == MAIN) & verdicts["judged"]], batch.design_of(piece)
    numbers = set(main["observation"])
    with suppress(ValueError):
        if design:
            decidable = {
                each.number for each in testable(Design.that_can_decide(design, list(domain_names(piece))))
            }
            numbers -= set(main.loc[main["verdict"] == TOO_LITTLE, "observation"]) - decidable
    return [each for each in OBSERVATIONS if each.number in numbers]


def _claims(found: Estimates, verdicts: pd.DataFrame, told: Sequence[Observation]) -> list[Finding]:
    claims = []
    for observation in told:
        finding = Finding.of_claim(observation, observation.judge(found))
        changes = _changes(verdicts[verdicts["observation"] == observation.number])
        claims.append(replace(finding, evidence=finding.evidence + changes))
    return claims


def _changes(verdicts: pd.DataFrame) -> str:
    """A sentence for each sample whose verdict on one observation is not the main sample's."""
    main, *checks = verdicts.itertuples()
    return "".join(
        f" {SAMPLES[c.sample]}, the verdict on Claim {c.observation} was “{c.verdict}.”"
        for c in checks
        if c.verdict != main.verdict
    )
