"""A registry entry: one recurring problem, followed from detection to a verified fix."""

import re
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from signalbox.model.base import Value, stable_id
from signalbox.model.observation import Exposure
from signalbox.model.time import Time
from signalbox.privacy.origins import Origin, unknown_origin

MAX_EXAMPLES = 20


class Status(StrEnum):
    DETECTED = "detected"
    ACKNOWLEDGED = "acknowledged"
    IN_PROGRESS = "in-progress"
    VERIFYING = "verifying"
    RESOLVED = "resolved"
    WONT_FIX = "wont-fix"


class Severity(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)

    def at_least(self, other: "Severity | None") -> "Severity":
        return other if other and other.rank > self.rank else self


class HealthRule(StrEnum):
    STRUGGLING = "struggling"
    DECLINING = "declining"
    OVERCONFIDENT = "overconfident"


class EntryKind(StrEnum):
    """What an entry's evidence comes from, which decides how it is drafted and verified."""

    REPORTED = "reported"
    """Notes that agents wrote."""
    OBSERVED = "observed"
    """Findings in transcripts."""
    HEALTH = "health"
    STALE_TOOL = "stale-tool"


class ResolutionType(StrEnum):
    PR_MERGED = "pr_merged"
    ISSUE_CLOSED = "issue_closed"
    WONT_FIX = "wont_fix"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"


class Move(StrEnum):
    """What can happen to an entry. `registry.lifecycle` says from where, to where and by whom."""

    DETECT = "detect"
    ACKNOWLEDGE = "acknowledge"
    START = "start"
    COMPLETE = "complete"
    ABANDON = "abandon"
    VERIFY = "verify"
    RELAPSE = "relapse"
    WONT_FIX = "wont-fix"
    REOPEN = "reopen"
    UNLINK = "unlink"
    RECUR = "recur"
    SUPERSEDE = "supersede"
    WITHDRAW = "withdraw"
    EDIT = "edit"


class Event(Value):
    at: Time
    actor: str
    move: Move
    status: Status
    """The status afterwards."""
    reason: str | None = None


class Evidence(Value):
    signal_count: int
    time_window: str
    affected_skills: tuple[str, ...] = ()
    representative_run_ids: tuple[str, ...] = ()
    first_seen: Time
    last_seen: Time
    threshold_skills: tuple[str | None, ...] = ()
    """The skills that met the threshold by themselves. None stands for runs without a skill."""


class Inherited(NamedTuple):
    """The runs that a registry file had counted up to a time."""

    runs: int
    until: datetime


class Tally(Value):
    """What one clone's transcripts show of a fix."""

    clone: str
    before: Exposure
    since: Exposure


class Resolution(Value):
    action_completed_at: Time | None = None
    verification_started_at: Time | None = None
    resolved_at: Time | None = None
    resolved_by: str | None = None
    resolution_type: ResolutionType | None = None
    post_resolution_signal_count: int | None = None
    superseded_by: str | None = None
    tallies: tuple[Tally, ...] = ()
    commit: str | None = None
    """The team's own commit that is taken to be the fix."""


class Scores(Value):
    runs: int = 0
    confidence: float | None = None
    quality: float | None = None


class Verification(Value):
    """How far the check of a fix has come. The scores are supporting evidence only."""

    missing: tuple[str, ...] = ()
    share_done: float = 0
    inherited_runs: int = 0
    """Runs since the fix that a registry file had counted when the database was restored."""
    before: Scores = Scores()
    after: Scores = Scores()
    counts: str | None = None
    """Such as "12 of 40 runs before, 0 of 31 since"."""
    baseline: Exposure | None = None
    """The counts from before the fix, kept for when retention has removed those runs."""


class ProposalRef(Value):
    """What an entry, and so its registry file, remembers of a proposal."""

    proposal_id: str
    kind: str
    state: str
    ref: str | None = None


class Entry(Value):
    entry_id: str
    """A label for people. Two clones can issue the same one, so identity is `uid`."""
    uid: str
    subject: str
    """What it is about: a group, a skill and rule, or a tool. No two entries share one."""
    detected_at: Time
    dimension: str
    rule: HealthRule | None = None
    observed: bool = False
    """Whether it was found in transcripts. `kind` is the one to match on."""
    is_a_request: bool = False
    """Whether it is something that people kept asking for."""
    pattern_summary: str
    origin: Origin | None = None
    """Who wrote the summary, if that is known. `summary_origin` is the one to act on."""
    status: Status
    severity: Severity
    owner: str | None = None
    evidence: Evidence
    examples: tuple[str, ...] = ()
    fingerprints: tuple[str, ...] = ()
    """Those of its findings, by which another clone knows them."""
    stopped: str | None = None
    """Why a finding is taken to have stopped, although nobody has proved a fix."""
    action_taken: str
    action_ref: str | None = None
    proposals: tuple[ProposalRef, ...] = ()
    resolution: Resolution = Resolution()
    verification: Verification | None = None
    history: tuple[Event, ...]

    @property
    def version(self) -> int:
        """Counts decisions and not evidence, so new evidence never makes a view stale."""
        return len(self.history)

    @property
    def kind(self) -> EntryKind:
        if self.group_id:
            return EntryKind.OBSERVED if self.observed else EntryKind.REPORTED
        return EntryKind.HEALTH if self.rule else EntryKind.STALE_TOOL

    @property
    def has_stopped(self) -> bool:
        return self.stopped is not None or (self.observed and self.status is Status.RESOLVED)

    @property
    def summary_origin(self) -> Origin:
        return self.origin or unknown_origin(self.observed)

    @property
    def group_id(self) -> str | None:
        kind, _, name = self.subject.partition(":")
        return name if kind == "group" else None

    @property
    def watched_skills(self) -> set[str | None]:
        """Whose runs show whether a fix worked. None stands for runs without a skill."""
        return {*self.evidence.affected_skills, *self.evidence.threshold_skills} or {None}

    @property
    def is_retired(self) -> bool:
        """Merged into another entry, or withdrawn as a false group. Neither ever reopens."""
        final = (ResolutionType.SUPERSEDED, ResolutionType.WITHDRAWN)
        return self.resolution.resolution_type in final


def group_subject(group_id: str) -> str:
    return f"group:{group_id}"


def health_subject(skill: str, rule: HealthRule) -> str:
    # A subject is written to the registry file as it is, so an odd name goes in as a hash.
    is_plain = re.fullmatch(r"[\w:-]+", skill)
    return f"health:{rule}:{skill if is_plain else stable_id(skill)}"


def tool_subject(tool: str) -> str:
    return f"tool:{tool}"
