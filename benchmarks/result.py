"""What every benchmark returns: our figure beside a baseline from the same run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    name: str
    ours: float
    baseline: float
    unit: str
    target: str = ""
    """Empty for a figure that is only reported."""
    met: bool = False

    @classmethod
    def at_most(cls, times: float, name: str, ours: float, baseline: float, unit: str) -> "Result":
        """A figure whose target is to be at most so many times its baseline."""
        return cls(name, ours, baseline, unit, f"at most {times:g}", ours <= times * baseline)

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline

    def __str__(self) -> str:
        verdict = f" (target: {self.target}; {'met' if self.met else 'MISSED'})" if self.target else ""
        return f"{self.name}: {self.ours:.4g} against {self.baseline:.4g} {self.unit}, ratio {self.ratio:.3g}{verdict}"
