"""A run as the health rules and verification see it."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from statistics import fmean
from typing import NamedTuple

Tally = Counter[float]
"""How many runs have each score."""


class Run(NamedTuple):
    run_id: str
    skill: str | None
    first_at: datetime
    last_at: datetime
    escalated_at: datetime | None
    confidence: float | None
    confidence_at: datetime | None
    quality: float | None


def since(runs: Iterable[Run], moment: datetime) -> list[Run]:
    """The runs as their signals dated after a moment describe them."""

    def is_later(dated: datetime | None) -> bool:
        return dated is not None and dated > moment

    return [
        run._replace(
            escalated_at=run.escalated_at if is_later(run.escalated_at) else None,
            confidence=run.confidence if is_later(run.confidence_at) else None,
        )
        for run in runs
        if run.last_at > moment
    ]


def mean_score(scores: Iterable[float | None]) -> float | None:
    """The mean of the scores that are known. An unknown one is not a zero."""
    known = [score for score in scores if score is not None]
    return round(fmean(known), 2) if known else None
