"""The performance log: one row for each run of a skill."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from signalbox.model import observation
from signalbox.model.base import Value
from signalbox.model.time import Time

Outcome = Literal["success", "partial", "failure", "skipped"]
Stream = Literal["log", "import", "transcript"]


def _storable(text: str) -> str:
    return text.replace("\0", "\ufffd")


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=200), AfterValidator(_storable)
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=20_000), AfterValidator(_storable)
]
Tokens = Annotated[int, Field(ge=0, le=10**12)]


def short_name(skill: str) -> str:
    """`release` for a plugin's `tools:release`."""
    return skill.partition(":")[2] or skill


def last_part(skill: str) -> str:
    """Return what a skill's short and full names both end in, however many colons they have."""
    return skill.rpartition(":")[2]


def may_be_one_skill(one: str, other: str | None) -> bool:
    """Within one run or session, a short name means the full one beside it."""
    return other is not None and (one in (other, short_name(other)) or short_name(one) == other)


class SkillRun(Value):
    """What one stream knows of a run. All that it does not know is None."""

    skill_name: Name
    timestamp: Time | None = None
    task_type: Name | None = None
    quality_score: float | None = Field(default=None, ge=0, le=1, allow_inf_nan=False)
    token_cost: Tokens | None = None
    duration_seconds: float | None = Field(default=None, ge=0, le=1e9, allow_inf_nan=False)
    outcome: Outcome | None = None
    project: Name | None = None
    notes: Prose | None = None
    agent_name: Name | None = None
    run_id: Name | None = None
    session_id: Name | None = None
    cache_read_tokens: Tokens | None = None
    cache_creation_tokens: Tokens | None = None
    uncached_tokens: Tokens | None = None
    """Input and output. Only a transcript tells this, and the two counts below."""
    failed_calls: Tokens | None = None
    stepped_in: Tokens | None = None

    @field_validator("skill_name")
    @classmethod
    def _canonical(cls, name: str) -> str:
        if not name:
            raise ValueError("a run needs the name of its skill")
        return name.lower()

    @field_validator("task_type", "project", "notes", "agent_name", "run_id", "session_id")
    @classmethod
    def _blank_is_unknown(cls, text: str | None) -> str | None:
        return text or None

    @field_validator("timestamp")
    @classmethod
    def _plausible(cls, moment: Time | None) -> Time | None:
        if moment and not 1971 <= moment.year <= 9000:
            raise ValueError("the year must be from 1971 to 9000")
        return moment

    @property
    def measured_cost(self) -> int | None:
        """What its transcript's tokens add up to."""
        if self.uncached_tokens is None:
            return None
        cached = (self.cache_creation_tokens or 0, self.cache_read_tokens or 0)
        return observation.Tokens(self.uncached_tokens, 0, *cached).cost

    def may_be_in(self, project: str | None) -> bool:
        return None in (self.project, project) or self.project == project


class LoggedRun(SkillRun):
    """A run as it is kept apart from signals, with the streams that told of it."""

    id: str
    timestamp: Time
    run_key: str | None = None
    streams: tuple[Stream, ...]

    def joined(self, later: SkillRun, *streams: Stream) -> "LoggedRun":
        """What is told later wins, but adding a score neither moves nor renames the run."""
        told = {name: getattr(later, name) for name in SkillRun.model_fields}
        known = {name: value for name, value in told.items() if value is not None}
        kept: dict[str, Any] = {"timestamp": self.timestamp, "skill_name": self.skill_name}
        # A cost that someone logged stands, whatever a transcript adds up to.
        from_transcript = (None, self.measured_cost, later.uncached_tokens)
        if later.uncached_tokens is not None and self.token_cost not in from_transcript:
            kept["token_cost"] = self.token_cost
        return self.but(**known | kept, streams=tuple(sorted({*self.streams, *streams})))

    def seconds_from(self, moment: Time) -> float:
        """How far the moment is outside the run's span."""
        after_start = (moment - self.timestamp).total_seconds()
        return max(-after_start, after_start - (self.duration_seconds or 0), 0)


class PerformanceRow(Value):
    """A row of `skill_performance`: a run with all its streams joined."""

    id: str
    timestamp: Time
    skill_name: str
    task_type: str | None
    quality_score: float | None
    token_cost: int | None
    duration_seconds: float | None
    outcome: Outcome | None
    project: str | None
    notes: str | None
    agent_name: str | None
    run_id: str | None
    session_id: str | None
    cache_read_tokens: int | None
    cache_creation_tokens: int | None
