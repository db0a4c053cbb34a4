"""A skill's latest ratings beside all of them, which shows a drop, and its latest outcomes."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from signalbox.settings.fitness import AlertRules
from signalbox.skills.statistics import Interval, is_surely_positive, mean_interval


class Ratings(NamedTuple):
    """Qualities from 0 to 1, as the sums that their mean and spread come from."""

    runs: int = 0
    total: float = 0
    squares: float = 0

    @classmethod
    def of(cls, qualities: Sequence[float]) -> "Ratings":
        return cls(len(qualities), sum(qualities), sum(q * q for q in qualities))

    def without(self, some: "Ratings") -> "Ratings":
        return Ratings(self.runs - some.runs, self.total - some.total, self.squares - some.squares)

    @property
    def mean(self) -> float:
        return round(self.total / self.runs, 11)

    @property
    def scatter(self) -> float:
        """The sum of squares about the mean."""
        return max(self.squares - self.total**2 / self.runs, 0)

    @property
    def interval(self) -> Interval | None:
        if self.runs < 2:
            return None
        return mean_interval(self.mean, math.sqrt(self.scatter / (self.runs - 1)), self.runs)


class Drop(NamedTuple):
    earlier: Ratings
    recent: Ratings

    def __str__(self) -> str:
        return (
            f"from {self.earlier.mean:.2f} over {self.earlier.runs:,} rated runs "
            f"to {self.recent.mean:.2f} over the latest {self.recent.runs}"
        )


class Failures(NamedTuple):
    failed: int
    runs: int

    def __str__(self) -> str:
        return f"failed {self.failed} of its latest {self.runs} runs that have an outcome"


class RatingHistory(NamedTuple):
    overall: Ratings = Ratings()
    latest: Sequence[float] = ()
    """Newest first."""
    last_rated_use: datetime | None = None
    outcomes: Sequence[tuple[datetime, str]] = ()
    """The latest, with their times. A log may give a run an outcome and no rating."""

    @property
    def recent(self) -> Ratings:
        return Ratings.of(self.latest)

    def failures(self, fewest_runs: int) -> Failures | None:
        """Return the counts if most of the latest runs failed, and there are enough runs."""
        failed, runs = sum(outcome == "failure" for _, outcome in self.outcomes), len(self.outcomes)
        return Failures(failed, runs) if runs >= fewest_runs and 2 * failed > runs else None

    def drop(self, rules: AlertRules) -> Drop | None:
        """A fall that is both large and more than the skill's usual scatter explains."""
        recent = Ratings.of(self.latest[: self.overall.runs // 2])
        if recent.runs < max(rules.min_uses, 2):
            return None
        earlier = self.overall.without(recent)
        fall, freedom = earlier.mean - recent.mean, self.overall.runs - 2
        variance = (earlier.scatter + recent.scatter) / freedom
        error = math.sqrt(variance * (1 / earlier.runs + 1 / recent.runs))
        if fall < rules.max_drop - 1e-9 or not is_surely_positive(fall, error, freedom):
            return None
        return Drop(earlier, recent)
