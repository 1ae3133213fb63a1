"""observations.csv, and the findings on the observations."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from analysis.effects.wording import TEXT as OF_EFFECTS
from analysis.reading.batch import Batch
from analysis.sample.sample import MAIN
from analysis.sample.series import SERIES, domain_names, like, series
from analysis.statistics.claims import TOO_LITTLE, Judgement
from analysis.writing.report import Finding
from analysis.zhu2009.claims.needs import Design, design_of
from analysis.zhu2009.claims.observations import OBSERVATIONS, Observation, testable
from analysis.zhu2009.estimates import Estimates
from experiment.paradigms.zhu2009.settings import Condition, blocks_of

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


def findings_of(batch: Batch, found: Estimates, piece: pd.DataFrame, verdicts: pd.DataFrame) -> list[Finding]:
    """A finding for each observation that is worth telling of one series. `verdicts` is the whole table."""
    verdicts = like(verdicts, piece)
    return _findings(
        found.within(piece, _designed(batch, piece)), verdicts, _worth_telling(batch, piece, verdicts)
    )


def _designed(batch: Batch, piece: pd.DataFrame) -> frozenset[Condition]:
    """The conditions in the design that a series' first log records; none for a typed table."""
    designed = set()
    for name, people in batch.design_of(piece).items():
        with suppress(ValueError):
            designed |= set(blocks_of(name)) if people else set()
    return frozenset(designed)


def table(batch: Batch, samples: Mapping[str, Estimates]) -> pd.DataFrame:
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


def _findings(found: Estimates, verdicts: pd.DataFrame, told: Sequence[Observation]) -> list[Finding]:
    claims = []
    for observation in told:
        finding = Finding.of_claim(observation, observation.judge(found))
        changes = _changes(verdicts[verdicts["observation"] == observation.number])
        claims.append(replace(finding, evidence=finding.evidence + changes))
    return claims


def _changes(verdicts: pd.DataFrame) -> str:
    """A sentence for each sample that has a verdict on one observation, if it is not the main sample's."""
    main, *checks = verdicts.itertuples()
    return "".join(
        f" {OF_EFFECTS.sample(c.sample)}, the verdict on Claim {c.observation} was “{c.verdict}.”"
        for c in checks
        if c.verdict not in (main.verdict, TOO_LITTLE)
    )
