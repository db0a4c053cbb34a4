"""Windows. One of length W that ends at t holds the times in (t − W, t]."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple


class Span(NamedTuple):
    """Every window that ends between two times, both included."""

    first: datetime
    last: datetime


@dataclass(frozen=True)
class Windows:
    default: timedelta
    by_skill: Mapping[str, timedelta] = field(default_factory=dict)

    def of(self, skill: str | None) -> timedelta:
        return self.by_skill.get(skill, self.default) if skill else self.default

    def longest_of(self, skills: Iterable[str | None]) -> timedelta:
        return max(map(self.of, skills), default=self.default)

    @property
    def lengths(self) -> set[timedelta]:
        return {self.default, *self.by_skill.values()}

    @property
    def longest(self) -> timedelta:
        return max(self.lengths)
