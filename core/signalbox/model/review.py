"""A signal that is worth a person's look, though no agent waits for it."""

from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.signal import StoredSignal

POOR_RATING = 2


class ReviewKind(StrEnum):
    DONE = "done"
    RECOMMENDATION = "recommendation"
    POOR_OUTCOME = "poor-outcome"
    REPORT = "report"


class Review(Value):
    kind: ReviewKind
    stored: StoredSignal
    run_agent: str | None
    """Who did the work. An outcome's own agent is the one who rated it."""
    confidence: float | None
    quality: float | None

    @property
    def can_be_rated(self) -> bool:
        return self.quality is None and self.stored.signal.subtype in ("done", "partnership")
