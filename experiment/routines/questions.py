"""A lab's participant field: what it asks, and which answers it takes. asking.py has its screen."""

import math
import re
from typing import Annotated, Literal

from pydantic import Field, field_validator, model_validator

from experiment.routines.wording import Section
from plumbing.english import listed
from plumbing.errors import UserError, suggest
from plumbing.tables import is_number, parse_number

BETWEEN_CHOICES = "; "
"""Stands between several answers to one field, as they are stored."""


class Limits(Section):
    """The numbers with which someone is eligible."""

    minimum: float | None = None
    maximum: float | None = None


class Question(Section):
    """A participant field: one table under [fields]."""

    question: str = Field(min_length=1, description="What the participant is asked.")
    choices: tuple[Annotated[str, Field(min_length=1)], ...] = Field(
        default=(), description="If given, one of these must be chosen."
    )
    number: bool = Field(default=False, description="Take only a number, of up to six digits.")
    minimum: float | None = Field(
        default=None, ge=0, le=999_999, description="The smallest number that is taken."
    )
    maximum: float | None = Field(
        default=None, ge=0, le=999_999, description="The largest number that is taken."
    )
    scale: int = Field(default=0, ge=0, le=11, description="A rating scale from 1 to this number.")
    ends: tuple[str, ...] = Field(
        default=(), description="The words under a scale's lowest and highest point."
    )
    when: Literal["before", "after", "assistant"] = Field(
        default="before",
        description='"before" or "after" the task; or "assistant", who fills it in, and the participant never sees it.',
    )
    label: str = Field(default="", description='Its name in reports, such as "Age".')
    required: bool | None = Field(
        default=None,
        description="Whether it must be answered. By default a choice, a scale and an assistant's field must be.",
    )
    several: bool = Field(default=False, description="Allow more than one of the choices.")
    eligible: Limits | tuple[str, ...] | None = Field(
        default=None,
        description="Whoever gives another answer is screened out: { minimum = 18 }, or a list of choices.",
    )
    answer: str = Field(
        default="",
        description="Makes it a comprehension check: any other answer shows the instructions again.",
    )

    @field_validator("eligible", mode="before")
    @classmethod
    def _has_limits(cls, given: object) -> object:
        if isinstance(given, dict) and not (given and given.keys() <= Limits.model_fields.keys()):
            raise ValueError("give a minimum, a maximum or both, as in { minimum = 18 }")
        return tuple(given) if isinstance(given, list) else given

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "Question":
        has_limits = (self.minimum, self.maximum) != (None, None)
        if has_limits and (self.choices or not self.number):
            raise ValueError("minimum and maximum need number = true, and no choices")
        if self.limits[0] > self.limits[1]:
            raise ValueError("the minimum is above the maximum")
        if self.scale == 1 or (self.scale and (self.choices or has_limits)):
            raise ValueError("a scale has 2 to 11 points, and takes no choices, minimum or maximum")
        if self.ends and not (self.scale and len(self.ends) == 2):
            raise ValueError('ends needs a scale, and two texts, such as ["not at all", "very much"]')
        return self

    @model_validator(mode="after")
    def _can_be_passed(self) -> "Question":
        if self.several and (not self.choices or any(";" in choice for choice in self.choices)):
            raise ValueError("several needs choices, and none of them may have a semicolon")
        if (self.eligible is not None or self.answer) and (self.when == "after" or self.required is False):
            raise ValueError("a field with eligible or answer comes before the task, and is required")
        if self.answer and (self.when != "before" or self.eligible is not None):
            raise ValueError("a comprehension check is the participant's to answer, and screens nobody out")
        if isinstance(self.eligible, Limits) and (self.choices or not (self.number or self.scale)):
            raise ValueError("eligible with a minimum or a maximum needs number = true, or a scale")
        named = self.eligible if isinstance(self.eligible, tuple) else ()
        if isinstance(self.eligible, tuple) and not (named and self.choices):
            raise ValueError("eligible as a list names one or more of the choices")
        for choice in (*named, *(self.answer.split(BETWEEN_CHOICES) if self.answer and self.choices else ())):
            if choice not in self.choices:
                raise ValueError(f"{choice!r} is none of the choices. {suggest(choice, self.choices)}")
        if (passing := self.passing_answer) and not (self.allows(passing) and self.is_eligible(passing)):
            raise ValueError("no answer within its limits would pass")
        return self

    @property
    def needs_an_answer(self) -> bool:
        if self.required is not None:
            return self.required
        is_a_choice = bool(self.scale or (self.choices and not self.several))
        return is_a_choice or self.when == "assistant" or self.eligible is not None or bool(self.answer)

    @property
    def passing_answer(self) -> str:
        """An answer with which someone gets past it, as it is stored; empty if any will do."""
        if isinstance(self.eligible, Limits):
            return f"{max(self.eligible.minimum or 0, self.limits[0]):g}"
        return self.eligible[0] if self.eligible else self.answer

    def allows(self, answer: str) -> bool:
        """Whether this can be stored as an answer."""
        if not answer.strip():
            return not self.needs_an_answer
        if self.choices:
            return set(answer.split(BETWEEN_CHOICES) if self.several else [answer]) <= set(self.choices)
        return self.takes(answer) if self.number or self.scale else True

    def is_eligible(self, answer: str) -> bool:
        """Whether someone who gave this allowed answer may take part. Of several choices, one is enough."""
        if isinstance(limits := self.eligible, Limits):
            return (
                (limits.minimum or 0)
                <= float(answer)
                <= (math.inf if limits.maximum is None else limits.maximum)
            )
        return not limits or bool(
            set(answer.split(BETWEEN_CHOICES) if self.several else [answer]) & set(limits)
        )

    def rules_out(self, typed: str) -> bool:
        """Whether an answer, as anybody may have typed it, shows that the person is not eligible."""
        if not (typed and self.eligible):
            return False
        if isinstance(self.eligible, Limits):
            return is_number(typed) and not self.is_eligible(str(parse_number(typed)))
        chosen = {part.strip().casefold() for part in [typed, *re.split("[;,]", typed)]}
        return not chosen & {choice.casefold() for choice in self.eligible}

    def is_right(self, answer: str) -> bool:
        """Whether this allowed answer passes the comprehension check."""
        if self.number or self.scale:
            return float(answer) == float(self.answer)
        given, right = (
            {part.strip().casefold() for part in each.split(BETWEEN_CHOICES)}
            for each in (answer, self.answer)
        )
        return given == right

    @property
    def who_is_eligible(self) -> str:
        """The eligible answers, as in "at least 18"."""
        if not isinstance(limits := self.eligible, Limits):
            return listed(limits or (), "or")
        ends = (("at least", limits.minimum), ("at most", limits.maximum))
        return listed(f"{word} {limit:g}" for word, limit in ends if limit is not None)

    @property
    def limits(self) -> tuple[float, float]:
        """The smallest and the largest number that is taken."""
        if self.scale:
            return 1, self.scale
        return self.minimum or 0, math.inf if self.maximum is None else self.maximum

    @property
    def span(self) -> str:
        """The limits in figures, which need no translation; empty if there are none."""
        low, high = self.limits
        return f"{low:g} – {high:g}" if high < math.inf else f"≥ {low:g}" if low else ""

    def takes(self, number: str) -> bool:
        """Whether this is a number within the limits and, on a scale, a whole one."""
        is_number = (number if self.scale else number.replace(".", "", 1)).isdecimal()
        return is_number and self.limits[0] <= float(number) <= self.limits[1]

    def checked(self, name: str, given: str) -> str:
        """A value that the assistant gives for this field, as it is stored. Raises UserError if it is not allowed."""
        value = given.strip()
        if not value and not self.needs_an_answer and (self.when == "assistant" or self.required is False):
            return ""
        if self.choices:
            chosen = [part.strip() for part in value.split(";")] if self.several else [value]
            for choice in chosen:
                if choice not in self.choices:
                    raise UserError(f"The field {name} cannot be {choice!r}. {suggest(choice, self.choices)}")
            value = BETWEEN_CHOICES.join(choice for choice in self.choices if choice in chosen)
        elif self.number or self.scale:
            if not self.takes(value := value.replace(",", ".")):
                wanted = f"({self.span})" if self.span else "such as 7 or 7.5"
                raise UserError(
                    f"The field {name} needs a {'whole number' if self.scale else 'number'} {wanted}."
                )
        elif not value:
            raise UserError(f"The field {name} needs a value.")
        return value
