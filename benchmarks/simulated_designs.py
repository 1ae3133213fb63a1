"""Studies of a lab's own design, with people whose true accuracies are exact sums. For the benchmark `effects`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from analysis.effects.data import Fields, SeriesData
from scipy import special

from analysis.effects.terms import Term
from analysis.statistics.effects import Effect
from analysis.statistics.intervals import Floats
from experiment.paradigms.analysis_plan import ACCURACY
from experiment.paradigms.settings import Quota
from experiment.paradigms.zhu2009.settings import blocks_of

FIELD = "handedness"
"""A field with two groups. One person in three is left-handed."""
TYPICAL = {
    "shape": {5: 0.88, 10: 0.7, 20: 0.6, 40: 0.55},
    "word": {5: 0.94, 10: 0.82, 20: 0.73, 40: 0.66},
}
"""The median person's accuracy, near what the paper's R implies."""
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(41)


@dataclass(frozen=True)
class Design:
    """A person's logit in a cell is the cell's, plus their own normal level, plus the shifts that apply to them."""

    quotas: Mapping[str, int]
    """People by arm and condition, as in "a:word/noise/5"."""
    typical: Mapping[str, Mapping[int, float]] = field(default_factory=lambda: TYPICAL)
    sd: float = 0.35
    shifts: Mapping[str, float] = field(default_factory=dict)
    """In logits, by the name of an arm or of a group."""

    @cached_property
    def people(self) -> pd.DataFrame:
        """A row for each person and cell, as `by_person` gives them."""
        rows = []
        for name, people in self.quotas.items():
            condition, arm = Quota.parse(name)
            for person in range(people):
                group = "right" if person % 3 else "left"
                who = {"session": f"{name} {person}", "arm": arm, "protocol": f"p:{arm}", FIELD: group}
                for block in blocks_of(condition):
                    logit = special.logit(self.typical[block.domain][block.n])
                    logit += self.shifts.get(arm, 0) + self.shifts.get(group, 0)
                    cell = {"domain": block.domain, "task": block.task, "n": block.n, "logit": logit}
                    rows.append(who | cell | {"condition": condition})
        return pd.DataFrame(rows).assign(stimulus_set="", blocks=1)

    def data(self, accuracy: Floats) -> SeriesData:
        """One study, with an accuracy for each row of `people`."""
        groups = self.people.groupby("session")[FIELD].first()
        return SeriesData(self.people.assign(accuracy=accuracy), Fields({}, {FIELD: groups}, []))

    @cached_property
    def expected(self) -> SeriesData:
        """The study in which everybody scores their cell's true mean, so that each estimate is the truth."""
        chances = special.expit(self.people["logit"].to_numpy()[:, None] + self.sd * _NODES)
        return self.data(chances @ _WEIGHTS / _WEIGHTS.sum())

    def draw(self, studies: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """The own levels in SDs, and the accuracies. Each is studies x rows."""
        person, sessions = pd.factorize(self.people["session"])
        levels, n = rng.normal(size=(studies, len(sessions)))[:, person], self.people["n"].to_numpy()
        return levels, rng.binomial(n, special.expit(self.people["logit"].to_numpy() + self.sd * levels)) / n

    def test(self, term: Term, accuracies: Floats) -> list[Effect]:
        """The report's own test of a difference or a trend, in each study."""
        cells = self.expected.scores(ACCURACY, term.field).cells
        weights = term.weights(cells.weights).overall()
        assert weights is not None
        return cells.test_each(weights, [accuracies[:, own.index] for own in cells.rows])

    def truth(self, term: Term) -> float:
        return term.test(self.expected, ACCURACY).estimate
