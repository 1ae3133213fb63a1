"""How the page and the manuscript show the tables of effects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from analysis.effects.hypotheses import judge, terms_of
from analysis.effects.scores import Scores
from analysis.effects.tables import tests_of
from analysis.effects.wording import contrast_in_words
from analysis.writing.description import Description
from analysis.writing.report import View

_CI = {"ci_low..ci_high": "95% CI"}
_TEST = {"people": "N", "estimate": "Estimate", **_CI, "statistic": "t", "df": "df", "p": "p"}
_DROPOUT = View(
    "dropout",
    "Dropout in Each Pair of Arms",
    {"arm_a": "Arm A", "arm_b": "Arm B", "begun_a": "Began A", "dropped_a": "Dropped out of A"}
    | {"begun_b": "Began B", "dropped_b": "Dropped out of B", "p": "p", "p_holm": "Holm p"},
    "Fisher's exact test. To drop out is to begin, and to leave no answers that can be scored.",
    is_check=True,
)


def of_hypotheses(table: pd.DataFrame, every: Sequence[Scores], study: Description) -> View:
    decisions = [judge(one, scores) for scores in every for one in study.options.hypotheses.values()]
    places = {name: f"H{place} ({name})" for place, name in enumerate(study.options.hypotheses, 1)}
    rows = table.assign(
        name=table["name"].map(places),
        measure=table["measure"].map(study.measure),
        contrast=[contrast_in_words(one.term, study) if one.term else "" for one in decisions],
    )
    return View(
        "hypotheses",
        "The Hypotheses",
        {"name": "Hypothesis", "verdict": "Verdict", "measure": "Measure", "contrast": "Contrast"}
        | {"estimate": "Estimate", **_CI, "p": "p", "people": "N", "smallest": "Smallest effect"}
        | {"p_equivalence": "Equivalence p"},
        digits=3,
        rows=rows,
        in_terminal=7,
    )


def _turned(effects: pd.DataFrame, is_turned: list[bool]) -> pd.DataFrame:
    """The table with level b minus level a in these rows."""
    opposites = {"ci_low": "ci_high", "complexity_low": "complexity_high"}
    opposites |= {high: low for low, high in opposites.items()}
    opposites |= {name: name for name in ("estimate", "statistic", "complexity_difference")}
    rows = pd.Series(is_turned, effects.index, bool)
    return effects.assign(
        **{
            name: effects[name].mask(rows, -effects[other])
            for name, other in opposites.items()
            if name in effects
        }
    )


def of_effects(tables: Mapping[str, pd.DataFrame], every: Sequence[Scores], study: Description) -> list[View]:
    """The views of effects.csv and of the tables that go with it."""
    terms = [test.term for scores in every for test in tests_of(scores, study.options.hypotheses)]
    # A hypothesis's difference keeps the direction that it has in the text.
    asked = {
        term
        for scores in every
        for one in study.options.hypotheses.values()
        for term in terms_of(one, scores)
    }
    turned = [replace(term, levels=term.levels[::-1]) for term in terms]
    is_turned = [
        replace(term, across=None) not in asked and replace(other, across=None) in asked
        for term, other in zip(terms, turned, strict=True)
    ]
    terms = [other if turn else term for term, other, turn in zip(terms, turned, is_turned, strict=True)]
    effects = _turned(tables["effects"], is_turned).assign(
        measure=lambda rows: rows["measure"].map(study.measure),
        term=[" × ".join(study.cause(part.of).removeprefix("the ") for part in term.parts) for term in terms],
        contrast=[contrast_in_words(term, study) for term in terms],
    )
    adjusted = {"p_holm": "Holm p"} if (effects["p_holm"] > effects["p"]).any() else {}
    note = "N is the number of participants who enter the estimate."
    if effects["p"].isna().any():
        note += " An effect with fewer than five participants at a level has no test."
    cell = {
        factor.name: factor.name.capitalize() if len(factor.name) > 1 else factor.name
        for factor in study.variables.own_factors
    }
    mean = {"m": "N", "mean": "Mean", **_CI}
    covariates = tables.get("covariates")
    return [
        View(
            "effects",
            "Effects Over the Whole Study",
            {"measure": "Measure", "term": "Effect of", "contrast": "Contrast", **_TEST, **adjusted},
            note,
            digits=3,
            rows=effects,
        ),
        View(
            "effects",
            "The Same Effects in Complexity",
            {"term": "Effect of", "contrast": "Contrast", "complexity_difference": "Effect on R"}
            | {"complexity_low..complexity_high": "95% CI"},
            rows=effects[effects.reindex(columns=["complexity_low"])["complexity_low"].notna()],
            name="effects_in_complexity",
            in_manuscript=False,
        ),
        View(
            "arms",
            "Each Arm's Mean in Each Cell",
            cell | {"measure": "Measure", "arm": "Arm"} | mean,
        ),
        View(
            "groups",
            "Each Group's Mean in Each Cell",
            cell | {"measure": "Measure", "group": "Group"} | mean,
        ),
        View(
            "covariates",
            "Correlations With Covariates, Within Cells",
            {"covariate": "Covariate", "measure": "Measure", "people": "N", "r": "r", **_CI, "p": "p"}
            | {"r_corrected": "Corrected r", "corrected_low..corrected_high": "Its 95% CI"},
            "A corrected r is what a perfectly reliable score would give."
            if covariates is not None
            and "r_corrected" in covariates
            and covariates["r_corrected"].notna().any()
            else "",
            rows=None
            if covariates is None
            else covariates.assign(
                covariate=covariates["covariate"].map(study.cause),
                measure=covariates["measure"].map(study.measure),
            ),
            proportions=("r", "ci_low..ci_high", "r_corrected", "corrected_low..corrected_high"),
        ),
        _DROPOUT,
    ]
