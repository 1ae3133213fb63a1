"""The planner: the fewest people for each goal, and what they cost in lab time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from analysis.planning.goals import Goal, GoalKind, Goals
from analysis.sample.sample import Series

_WHOLE_NUMBERS = ("n", "people", "theorem1_people", "sessions", "people_in_all")


@dataclass(frozen=True)
class SampleSize:
    """The answer for one goal."""

    goal: Goal
    people: int | None
    """In each cell; None if the goal cannot be reached."""

    @property
    def sessions(self) -> Mapping[Any, int]:
        return self.goal.sessions(self.people) if self.people else {}

    @property
    def reached(self) -> float:
        """What these people reach. If none of a few listed numbers will do, what the largest reaches."""
        people = self.people or max(self.goal.search.only, default=0)
        return self.goal.reached(people) if self.goal.reached and people else math.nan


@dataclass(frozen=True)
class SampleSizes:
    """The answers for all of a part's goals."""

    goals: Goals
    sizes: Sequence[SampleSize]
    minutes: float
    minutes_source: str
    """Where the length of a session comes from."""

    @property
    def kinds(self) -> list[GoalKind]:
        return list(dict.fromkeys(size.goal.kind for size in self.sizes))

    def of_kind(self, kind: GoalKind) -> list[SampleSize]:
        return [size for size in self.sizes if size.goal.kind is kind]

    def tables(self) -> dict[str, pd.DataFrame]:
        """Each CSV by its name."""
        return {
            name: self.table(name, [size for size in self.sizes if size.goal.kind.table == name])
            for name in self.goals.tables
        }

    def table(self, name: str, sizes: Sequence[SampleSize]) -> pd.DataFrame:
        """These answers as rows of the CSV with this name."""
        table = pd.DataFrame([self._row(size) for size in sizes], columns=self.goals.tables[name])
        return table.astype({column: "Int64" for column in _WHOLE_NUMBERS if column in table})

    def people_for_all(self, kind: GoalKind) -> int:
        """The people that all reachable goals of a kind take together. A cell in two gets the larger number."""
        cells: Counter[Any] = Counter()
        for size in self.of_kind(kind):
            cells |= Counter(size.sessions)
        return cells.total()

    def _row(self, size: SampleSize) -> dict[str, object]:
        goal = size.goal
        sessions = sum(size.sessions.values()) if size.people else math.nan
        return {
            "goal": goal.kind.name,
            "n": goal.n,
            "people": size.people,
            "wanted": goal.wanted,
            "reached": size.reached,
            "sessions": sessions,
            "people_in_all": sessions,
            "lab_hours": sessions * goal.length * self.minutes / 60,
            "note": goal.note or ("" if size.people else goal.search.failure),
            "minutes": self.minutes,
            "minutes_source": self.minutes_source,
            **self.goals.origin,
            **goal.columns,
        }


def find_sample_sizes(
    goals: Goals, minutes: float | None = None, series: Series | None = None
) -> SampleSizes:
    """The fewest people for each goal. A session lasts `minutes`, or else as long as the series' people took."""
    sizes = [SampleSize(goal, goal.fewest_people()) for goal in goals.goals]
    if minutes:
        return SampleSizes(goals, sizes, minutes, "as given")
    if series and (median := series.median_minutes):
        return SampleSizes(
            goals, sizes, median, "the median of people's sessions, without changeovers; see --minutes"
        )
    return SampleSizes(goals, sizes, goals.guessed_minutes, "a guess; see --minutes")
