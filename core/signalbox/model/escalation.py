"""An agent's call for a person, and what people have done about it."""

from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.signal import Signal, Urgency
from signalbox.model.time import Time

URGENCIES: tuple[Urgency, ...] = ("critical", "high", "medium", "low")
CALLS_FOR_HELP = ("hands-up", "blocked")
"""The subtypes that come first within a severity."""


class EscalationState(StrEnum):
    OPEN = "open"
    SNOOZED = "snoozed"
    ANSWERED = "answered"
    RESOLVED = "resolved"
    DONE = "done"
    """Its own run reported done, at or after it."""


class Escalation(Value):
    signal_id: str
    run_id: str
    raised_at: Time
    severity: Urgency
    subtype: str | None
    cause: str
    agent_name: str
    skill: str | None
    project: str | None
    session_id: str | None
    state: EscalationState
    claimed_by: str | None
    snoozed_until: Time | None
    answer: str | None
    closed_by: str | None
    closed_at: Time | None
    delivered_at: Time | None
    version: int
    signal: Signal

    @property
    def is_open(self) -> bool:
        """A snoozed one is out of sight, but its agent still waits."""
        return self.state in (EscalationState.OPEN, EscalationState.SNOOZED)


class EscalationPage(Value):
    items: list[Escalation]
    total: int
