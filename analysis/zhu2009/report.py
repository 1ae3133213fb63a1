"""The 2009 experiment's report: which tables, findings, figures and paragraphs it has, and in what order."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from analysis.effects.wording import TEXT as OF_EFFECTS
from analysis.reading.batch import BOOK_COLUMNS, Batch
from analysis.sample.sample import MAIN, WITH_EXCLUDED, Sample
from analysis.sample.series import GROUP, SERIES, domain_names, like, series
from analysis.statistics.claims import TOO_LITTLE, Judgement
from analysis.writing.description import Description
from analysis.writing.report import Finding, Report
from analysis.writing.sections import by_series
from analysis.zhu2009 import findings, flags, methods, replication, trials
from analysis.zhu2009.bounds import bounds
from analysis.zhu2009.claims import OBSERVATIONS, Design, Observation, design_of, testable
from analysis.zhu2009.estimates import Estimates, by_sample, estimate
from analysis.zhu2009.figures import plots
from analysis.zhu2009.findings import TEXT, cautions, check_supplied
from analysis.zhu2009.importing.supplied import supplied_complexity
from analysis.zhu2009.individuals.findings import reliability_finding
from analysis.zhu2009.individuals.tables import people_table, reliability
from analysis.zhu2009.scores import WHO, block_column
from analysis.zhu2009.views import views
from analysis.zhu2009.words import condition_in_words
from experiment.paradigms.zhu2009.settings import Condition, blocks_of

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


def report(sample: Sample, study: Description) -> Report:
    """The tables, findings, figures and methods for these people."""
    batch, options, blocks = sample.batch, sample.options, sample.scores
    supplied = supplied_complexity(options.complexity, batch.problems)
    samples = {name: estimate(rows, supplied, options.delta) for name, rows in sample.samples.items()}
    main = samples[MAIN]
    columns = [*WHO, *block_column(blocks), *_SESSIONS, *batch.field_columns, *BOOK_COLUMNS]
    tables = {
        "complexity": main.cells,
        "overfitting": main.overfitting,
        "comparisons": main.domains,
        "trends": main.trends,
        "sessions": blocks[columns].reset_index(drop=True),
        "people": people_table(blocks, batch.field_columns),
        "trials": trials.trials(batch, blocks),
        "bounds": bounds(blocks, main.cells, supplied, options.delta)
        if WITH_EXCLUDED in samples
        else main.bounds,
        "observations": _observations(batch, samples),
        "replication": replication.differences(main),
        "sensitivity": by_sample(samples),
        "response_times": flags.response_times(main.people),
    }
    if len(main.people) < len(main.blocks):
        tables["reliability"] = reliability(main.blocks)
    if options.complexity is not None:
        check_supplied(batch, options.complexity, supplied, tables["bounds"])

    def describe(piece: pd.DataFrame) -> Report:
        found, verdicts = main.within(piece, _designed(batch, piece)), like(tables["observations"], piece)
        claims = _claims(found, verdicts, _worth_telling(batch, piece, verdicts))
        return Report(findings=claims, plots=list(plots(found)))

    sections = by_series(main.blocks, describe)
    told = [one for one in OBSERVATIONS if any(finding.claim == one.title for finding in sections.findings)]
    of_complexity = [plot.name for plot in sections.plots if plot.name.startswith("complexity")]
    were_asked = any(variant.settings.get("closing_questions", True) for variant in study.variants)
    return Report(
        tables=tables,
        findings=[
            *findings.complexity(main.cells, of_complexity if len(of_complexity) == 1 else []),
            *findings.overfitting(main.overfitting),
            *reliability_finding(tables.get("reliability")),
            *sections.findings,
            *replication.finding(tables["replication"]),
            *(findings.suspicion(main.people) if were_asked else []),
        ],
        plots=sections.plots,
        views=views(tables),
        cautions=[*cautions(main), *sections.cautions],
        methods=methods.paragraphs(study, told) if len(main.people) else [],
        lead=TEXT.lead(len(main.cells), main.bounds["bound"].notna().any()),
        condition_in_words=condition_in_words,
        scripts=trials.script(),
    )


def _designed(batch: Batch, piece: pd.DataFrame) -> frozenset[Condition]:
    """The conditions in the design that a series' first log records; none for a typed table."""
    designed = set()
    for name, people in batch.design_of(piece).items():
        with suppress(ValueError):
            designed |= set(blocks_of(name)) if people else set()
    return frozenset(designed)


def _observations(batch: Batch, samples: Mapping[str, Estimates]) -> pd.DataFrame:
    """The table observations.csv. An observation that the design cannot test keeps its row, as not `judged`."""
    rows = []
    for name, everyone in samples.items():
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
        f" {OF_EFFECTS.sample(c.sample)}, the verdict on Claim {c.observation} was “{c.verdict}.”"
        for c in checks
        if c.verdict != main.verdict
    )
