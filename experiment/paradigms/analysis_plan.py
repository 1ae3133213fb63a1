"""The [analysis] table of study.toml: the choices that are made before the data are seen."""

from typing import Annotated

from pydantic import Field, model_validator

from experiment.routines.wording import Section

Name = Annotated[str, Field(min_length=1)]
ARM, DOMAIN, N = FACTORS = ("arm", "domain", "n")
ACCURACY, FIT, OVERFITTING = MEASURES = ("accuracy", "fit", "overfitting")
POSITIVE, NEGATIVE, ANY = DIRECTIONS = ("positive", "negative", "any")


class Hypothesis(Section):
    """What a study is for: one table under [analysis.hypotheses]."""

    of: Name = Field(description='Whose effect: "arm", "domain", "n", or a participant field.')
    expect: Name = Field(
        default=ANY,
        description='An order such as "long > short"; "positive" or "negative" for n or a number; or "any".',
    )
    measure: Name = Field(
        default=ACCURACY, description='"accuracy", "fit", "overfitting", or a field that holds numbers.'
    )
    smallest: float | None = Field(
        default=None, gt=0, description="The smallest effect that matters, in the measure's unit, or as r."
    )

    @property
    def order(self) -> list[str]:
        """The levels that `expect` names, from the highest to the lowest; none for a direction."""
        if self.expect in DIRECTIONS:
            return []
        sign = ">" if ">" in self.expect else "<"
        levels = [level.strip() for level in self.expect.split(sign)]
        return levels if sign == ">" else levels[::-1]

    @property
    def steps(self) -> int:
        """How many differences must all hold: two for "a > b > c"."""
        return max(len(self.order) - 1, 1)

    @property
    def fields_named(self) -> list[str]:
        """The participant fields that it is about."""
        named = [(self.of, FACTORS), (self.measure, MEASURES)]
        return [name for name, ours in named if name not in ours]

    @model_validator(mode="after")
    def _says_what_it_expects(self) -> "Hypothesis":
        order = self.order
        is_an_order = len(order) > 1 and all(order) and not any(set(level) & set("<>=") for level in order)
        if order and not (is_an_order and len({level.casefold() for level in order}) == len(order)):
            raise ValueError(
                f'expect is {self.expect!r}. Give an order such as "long > short", or "positive", "negative" or "any"'
            )
        if self.of in (ARM, DOMAIN) and self.expect in (POSITIVE, NEGATIVE):
            raise ValueError(f'{self.of}s have no direction. Give an order such as "a > b", or "any"')
        if self.of == self.measure:
            raise ValueError("of and measure must differ")
        if self.expect in (POSITIVE, NEGATIVE) and self.of != N and (self.smallest or 0) >= 1:
            raise ValueError("smallest is a correlation here, so it must be under 1")
        if self.measure == ACCURACY and (self.smallest or 0) >= 1:
            raise ValueError("accuracy runs from 0 to 1, so smallest must be under 1, such as 0.03")
        return self


class AnalysisPlan(Section):
    """What `analyze` does unless an option overrides it, and what `preregister` records."""

    delta: float = Field(default=0.05, gt=0, lt=1, description="The probability with which a bound may fail.")
    exclude_flags: tuple[Name, ...] = Field(
        default=(),
        description='Quality flags that exclude a session, such as ["fast answers", "low filler accuracy"].',
    )
    by: str = Field(default="", description="A participant field whose groups are compared. Empty is none.")
    covariates: tuple[Name, ...] = Field(
        default=(),
        description='Numbers known of each participant to relate to their scores, such as ["age"].',
    )
    describe: tuple[Name, ...] | None = Field(
        default=None,
        description="The fields that the manuscript describes. Without it, the participant's own answers before the "
        'task. For example:\ndescribe = ["age", "gender"]',
    )
    keep: tuple[Name, ...] = Field(
        default=(),
        description="Further columns of a joined file or a table to carry into the results, beside those named in "
        'this table. * and ? are wildcards. For example: ["handedness", "bfi_*"].',
    )
    missing: tuple[int | float | str, ...] | None = Field(
        default=None,
        description="The codes for a missing value in any field; [] says that there are none. For example:\n"
        "missing = [999, -9]",
    )
    pool_protocols: str = Field(
        default="",
        description="A reason to pool sessions that ran before and after a change, such as a mended typo. "
        "Empty keeps them apart.",
    )
    hypotheses: dict[Name, Hypothesis] = Field(
        default={},
        max_length=20,
        description="What the study is for. The report leads with these, and `power` plans for them. For example:\n"
        '[analysis.hypotheses.time]\nof = "arm"\nexpect = "long > short"\nsmallest = 0.03',
    )

    @property
    def fields_named(self) -> list[str]:
        """Every participant field that the plan uses."""
        of_hypotheses = [name for each in self.hypotheses.values() for name in each.fields_named]
        return [name for name in (self.by, *self.covariates, *(self.describe or ()), *of_hypotheses) if name]
