"""What came of reading signals."""

from datetime import datetime
from typing import NamedTuple

from pydantic import Field

from signalbox.model.base import Value


class Rejected(Value):
    source: str
    reason: str


class Caveat(Value):
    """Something that was assumed or dropped in a record that was still kept."""

    source: str
    message: str


class IntakeResult(Value):
    accepted: int = 0
    duplicate: int = 0
    rejected: list[Rejected] = Field(default_factory=list)
    warnings: list[Caveat] = Field(default_factory=list)
    newly_rejected: int = Field(default=0, exclude=True)
    """Those of `rejected` that this call parsed, and did not remember from an unchanged file."""


class Rejection(NamedTuple):
    """A rejected record as it is stored, with secrets masked."""

    rejected_id: str
    path: str | None
    line: int
    source: str
    reason: str
    excerpt: str
    rejected_at: datetime
    rules: str | None


class Bookmark(NamedTuple):
    """How far a JSON Lines file has been read, with a checksum of all before that point."""

    offset: int = 0
    lines: int = 0
    checksum: int = 0


class SourceFile(NamedTuple):
    """A file as it was when it was last read."""

    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    bookmark: Bookmark


class RunDetails(NamedTuple):
    """What a signal says about its run's circumstances, for the performance log."""

    project: str | None = None
    session_id: str | None = None
    model: str | None = None
    task_type: str | None = None
    duration_seconds: float | None = None


class Arrival(NamedTuple):
    """A signal ready to store. A plain tuple, since a million may pass in one call."""

    signal_id: str
    signal_type: str
    subtype: str | None
    run_key: str
    run_id: str
    occurred_at: datetime
    follows_run: bool
    """An outcome with no time of its own, which takes its run's once that is known."""
    agent: str
    skill: str | None
    confidence: float | None
    quality: float | None
    recovery: float | None
    tokens: int | None
    details: RunDetails
    patterns: dict[str, list[str]] | None
    urgency: str
    cause: str
    source: str
    folder: str | None
    body: str
    """The `Signal` as JSON."""
