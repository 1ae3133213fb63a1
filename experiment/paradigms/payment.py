"""The [payment] table of study.toml, and what it comes to for one session. Money is reckoned in decimals."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from pydantic import Field, field_validator, model_validator

from experiment.log.columns import DECLINED, FINISHED, SCREENED_OUT
from experiment.routines.wording import Section
from plumbing.english import spaced

_CENT = Decimal("0.01")
_MOST = 1_000_000


def _exact(number: float) -> Decimal:
    """The number as it was written in study.toml."""
    return Decimal(repr(number))


class Due(NamedTuple):
    """What one person is owed."""

    base: Decimal
    bonus: Decimal
    credit: Decimal
    currency: str

    @classmethod
    def of_record(cls, record: Mapping[str, str]) -> "Due":
        return cls(
            Decimal(record["base"]), Decimal(record["bonus"]), Decimal(record["credit"]), record["currency"]
        )

    def record(self) -> dict[str, str]:
        return {name: str(value) for name, value in self._asdict().items()}

    @property
    def total(self) -> Decimal:
        return self.base + self.bonus

    def beyond_the_panels(self, outcome: str) -> Decimal:
        """What a panel's bulk list must pay. The panel itself pays the base of whoever comes back with a code."""
        return self.total if outcome in ("stopped", "partial") else self.bonus

    def __str__(self) -> str:
        """As in "8.65 EUR + 0.5 credit"."""
        money = spaced(str(self.total), self.currency) if self.total or not self.credit else ""
        return " + ".join(filter(None, (money, f"{self.credit} credit" if self.credit else "")))


class Payment(Section):
    """What participants receive. The base is for agreeing to take part in the lab, and for finishing in a browser."""

    currency: str = Field(default="", description='As texts and lists name it, such as "EUR".')
    base: float = Field(default=0, ge=0, le=_MOST, description="For taking part.")
    per_correct: float = Field(
        default=0, ge=0, le=_MOST, description="For each test answer that matches its label."
    )
    credit: float = Field(default=0, ge=0, le=_MOST, description="Course credit, in your own unit.")
    screened_out: float | None = Field(
        default=None,
        ge=0,
        le=_MOST,
        description="In place of the base and the credit, for someone who is not eligible. For "
        "example:\nscreened_out = 1.0",
    )
    stopped: float = Field(
        default=0, ge=0, le=_MOST, description="In a browser, all that someone gets who did not finish."
    )
    decimal_comma: bool = Field(default=False, description="Write 8,50 and not 8.50 in participants' texts.")

    @field_validator("base", "screened_out", "stopped")
    @classmethod
    def _is_whole_cents(cls, amount: float | None) -> float | None:
        if amount and _exact(amount) % _CENT:
            raise ValueError("give at most two decimals")
        return amount

    @model_validator(mode="after")
    def _names_its_currency(self) -> "Payment":
        if (self.base or self.per_correct or self.screened_out or self.stopped) and not self.currency.strip():
            raise ValueError('give the currency, such as currency = "EUR"')
        return self

    @property
    def is_set(self) -> bool:
        return bool(self.base or self.per_correct or self.credit or self.screened_out or self.stopped)

    def due(self, outcome: str, right: int, in_a_browser: bool = False) -> Due | None:
        """What a session with so many right answers has earned; None if nothing is paid. Half a cent is rounded up."""
        if not self.is_set or outcome == DECLINED:
            return None
        base, credit = _exact(self.base), _exact(self.credit)
        if outcome == SCREENED_OUT and (self.screened_out is not None or in_a_browser):
            base, credit = _exact(self.screened_out or 0), Decimal(0)
        elif outcome != FINISHED and in_a_browser:
            base, credit, right = _exact(self.stopped), Decimal(0), 0
        bonus = (right * _exact(self.per_correct)).quantize(_CENT, ROUND_HALF_UP)
        return Due(base.quantize(_CENT), bonus, Decimal(f"{credit.normalize():f}"), self.currency)

    def rates(self) -> dict[str, str]:
        """What {base} and the like stand for in a text."""
        rate = _exact(self.per_correct)
        return {
            "base": self._written(_exact(self.base).quantize(_CENT)),
            "per_correct": self._written(rate if rate % _CENT else rate.quantize(_CENT)),
            "credit": self._written(_exact(self.credit).normalize()),
            "currency": self.currency,
        }

    def earnings(self, due: Due | None, right: int, answers: int) -> dict[str, str]:
        """What {score} and the like stand for on the closing pages."""
        bonus, total = (due.bonus, due.total) if due else (0 * _CENT, 0 * _CENT)
        return {
            "score": str(right),
            "answers": str(answers),
            "bonus": self._written(bonus),
            "total": self._written(total),
        }

    def _written(self, amount: Decimal) -> str:
        return f"{amount:f}".replace(".", "," if self.decimal_comma else ".")


def score_of(rows: Iterable[Mapping[str, str]]) -> tuple[int, int]:
    """How many of a log's test answers match their label, and how many it has."""
    answers = [
        row.get("response") == row.get("label")
        for row in rows
        if row["phase"] == "test" and row.get("response")
    ]
    return sum(answers), len(answers)
