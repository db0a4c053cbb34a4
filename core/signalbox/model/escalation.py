"""An agent's call for a person, and what people have done about it."""

import re
from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.signal import ESCALATION, EXECUTION, Signal, Urgency
from signalbox.model.time import Time

URGENCIES: tuple[Urgency, ...] = ("critical", "high", "medium", "low")
CALLS_FOR_HELP = ("hands-up", "blocked")
"""The subtypes that come first within a severity."""
_NOTHING = re.compile(
    r"(?i)\W*(?:none|null|nil|nothing|nobody|no|false|n/?a|no blockers?|not blocked|not applicable)"
    r"\s*(?:[^\w\s](?P<remark>.*))?",
    re.DOTALL,
)
# A remark with any other word may ask for something, and only a person can tell.
_ALL_IS_WELL = re.compile(
    r"(?i)(?:\W|\b(?:all|and|are|is|was|the|everything|work|tasks?|tests?|checks?|clear|completed?"
    r"|done|fine|finished|good|green|merged|pass|passed|passing|resolved|successfully)\b)*"
)


def queued_cause(signal_type: str, reason: str | None, blocked_on: str | None) -> str:
    """What the queue lists a signal under. A report on a run has none, unless it is blocked."""
    is_blocked = signal_type == EXECUTION and blocked_on and _names_something(blocked_on)
    return (reason or blocked_on or "") if signal_type == ESCALATION or is_blocked else ""


def _names_something(blocked_on: str) -> bool:
    """Return False for "none" and "none, all done", and True for "none, but it needs sign-off"."""
    if nothing := _NOTHING.fullmatch(blocked_on):
        return not _ALL_IS_WELL.fullmatch(nothing["remark"] or "")
    return any(map(str.isalnum, blocked_on))


class EscalationState(StrEnum):
    OPEN = "open"
    SNOOZED = "snoozed"
    ANSWERED = "answered"
    RESOLVED = "resolved"
    DONE = "done"
    """Its own run reported done, at or after it. A `done` signal never closes itself."""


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
    """When its agent got the answer, or was told that there is none."""
    version: int
    signal: Signal

    @property
    def is_open(self) -> bool:
        """A snoozed one is out of sight, but its agent still waits."""
        return self.state in (EscalationState.OPEN, EscalationState.SNOOZED)

    @property
    def is_undelivered(self) -> bool:
        """Whether a person has closed it and its agent has not been told yet."""
        return self.closed_by is not None and self.delivered_at is None

    @property
    def request(self) -> tuple[object, ...]:
        """All that an answer to it could approve."""
        said = self.signal
        return self.project, self.cause, said.blocked_on, said.requested_action, said.recommendation


class RunAnswer(Value):
    signal_id: str
    question: str
    answer: str


class OpenQuestion(Value):
    signal_id: str
    question: str


class ClosedEscalation(Escalation):
    answers: list[RunAnswer]
    """Its run's, oldest first. Only its own, if it was asked for by its own id."""
    open_questions: list[OpenQuestion]
    """What else its run has asked and still waits for, oldest first."""


class EscalationPage(Value):
    items: list[Escalation]
    total: int
