"""The [analysis] table of study.toml: the choices that are made before the data are seen."""

from typing import Annotated

from pydantic import Field

from experiment.routines.wording import Section

Name = Annotated[str, Field(min_length=1)]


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

    @property
    def fields_named(self) -> list[str]:
        """Every participant field that the plan uses."""
        return [name for name in (self.by, *self.covariates, *(self.describe or ())) if name]
