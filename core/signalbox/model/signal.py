"""A signal in canonical form: what is stored, listed and analysed."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from signalbox.model.base import Value
from signalbox.model.time import Time

EXECUTION = "execution"
ESCALATION = "escalation"
OUTCOME = "outcome"
PARTNERSHIP = "partnership"
LESSON = "lesson"
WORK_TYPES = (EXECUTION, ESCALATION)
"""The types whose signals count as runs, and whose notes are analysed."""

Urgency = Literal["low", "medium", "high", "critical"]
Effort = Literal["none", "minimal", "moderate", "significant"]


class Usage(Value):
    model_config = ConfigDict(extra="allow")

    tokens_in: int | None = None
    tokens_out: int | None = None
    model: str | None = None


class Signal(Value):
    """Fields that Signalbox does not know are kept as they came."""

    model_config = ConfigDict(extra="allow")

    signal_type: str
    subtype: str | None = None
    schema_version: str | None = None
    run_id: str | None = None
    timestamp: Time
    timestamp_inferred: bool = False
    agent_name: str = "unknown"
    project: str | None = None
    session_id: str | None = None

    skill_used: str | None = None
    mode: str | None = None
    resumed_from_run_id: str | None = None
    self_assessment: dict[str, Any] = Field(default_factory=dict)
    patterns: dict[str, list[str]] = Field(default_factory=dict)
    usage: Usage | None = None

    # An escalation's fields. A nested `escalation` object is read into these.
    reason: str | None = None
    severity: Urgency | None = None
    blocking: bool | None = None
    requested_action: str | None = None
    blocked_on: str | None = None
    attempted: list[str] = Field(default_factory=list)
    recommendation: str | None = None

    # An outcome's fields.
    quality_rating: int | float | None = None
    effort_to_merge: Effort | None = None
    issues_found: list[str] = Field(default_factory=list)
    continuation: dict[str, Any] | None = None

    # A lesson's text. Its subtype is `learning` or `failed-task`.
    message: str | None = None

    @property
    def kind(self) -> str:
        """What to call it on screen."""
        return self.subtype or self.signal_type


class StoredSignal(Value):
    """A signal with what the store knows about it. Its skill is its run's when it names none."""

    signal_id: str
    run_key: str
    source: str
    received_at: Time
    signal: Signal
