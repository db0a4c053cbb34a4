"""What a cycle leaves behind, and what a digest holds."""

from enum import StrEnum
from typing import Literal

from signalbox.model.base import Value
from signalbox.model.entry import Verification
from signalbox.model.intake import IntakeResult, Rejected
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.saving import Saving
from signalbox.model.session import Overview
from signalbox.model.time import Time


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"


class FixCheck(Value):
    entry_id: str
    summary: str
    observed: bool = False
    outcome: Literal["verifying", "resolved", "did-not-hold"]
    verification: Verification


class Technique(Value):
    summary: str
    count: int
    skills: tuple[str, ...]


class WaitingEscalation(Value):
    signal_id: str
    raised_at: Time
    urgency: str
    agent_name: str
    reason: str


class SkillAlert(Value):
    kind: str
    skill: str
    message: str


class OwnRecord(Value):
    """How Signalbox's proposals and fixes have fared in one dimension."""

    dimension: str
    entries: int
    approved: int
    rejected: int
    merged: int
    closed: int
    fixes_held: int
    fixes_failed: int


class Report(Value):
    as_of: Time
    window: str
    period: Period | None = None
    """None for one cycle's report."""
    preview: bool = False
    ingest: IntakeResult = IntakeResult()
    patterns: tuple[Pattern, ...] = ()
    more_monitored: int = 0
    """Monitored groups beyond `monitoring_limit`, which `patterns` leaves out."""
    slow_burners: tuple[Pattern, ...] = ()
    verifying: tuple[FixCheck, ...] = ()
    savings: tuple[Saving, ...] = ()
    """What the fixes that held have saved so far. Only digests have these."""
    overview: Overview | None = None
    """The period's sessions, and what waits for a decision. Only digests have this."""
    what_worked: tuple[Technique, ...] = ()
    escalations: tuple[WaitingEscalation, ...] = ()
    escalations_waiting: int = 0
    alerts: tuple[SkillAlert, ...] = ()
    record: tuple[OwnRecord, ...] = ()
    rejected: tuple[Rejected, ...] = ()
    rejected_count: int = 0
    warnings: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()

    def having(self, *states: PatternState) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.state in states]


class CycleSummary(Value):
    cycle_id: str
    as_of: Time
    finished_at: Time
    seconds: float
    window: str
    accepted: int
    new: int
    reopened: int
    known: int
    needs_review: int
    monitoring: int
    warnings: int


class Replay(Value):
    """What other settings would have raised from the same notes."""

    since: Time
    as_of: Time
    window: str
    thresholds: dict[str, int]
    patterns: tuple[Pattern, ...]
    in_force: tuple[Pattern, ...]
    """What the settings in force raise over the same time."""


class FileProblem(Value):
    name: str
    problem: str
