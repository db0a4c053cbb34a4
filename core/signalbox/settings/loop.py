"""Windows, thresholds, actions and health rules."""

from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, PlainSerializer, field_validator

from signalbox.model.base import Value
from signalbox.model.time import Duration, format_duration, parse_duration

Threshold = Annotated[int, Field(ge=1, strict=False)]
Share = Annotated[float, Field(ge=0, le=1)]


def parse_window(value: object) -> timedelta | Literal["auto"]:
    return "auto" if str(value).strip().lower() == "auto" else parse_duration(value)


Window = Annotated[
    timedelta | Literal["auto"],
    BeforeValidator(parse_window),
    PlainSerializer(lambda w: w if w == "auto" else format_duration(w), return_type=str),
]


class Action(StrEnum):
    PULL_REQUEST = "pr"
    ISSUE = "issue"
    REPORT = "report"


class Thresholds(Value):
    """Distinct runs of one skill, in one window, that make a group actionable."""

    tsg_gap: Threshold = 3
    improvisation: Threshold = 3
    skill_gap: Threshold = 3
    environment_blockers: Threshold = 3
    what_was_hard: Threshold = 5
    recurring_pattern: Threshold = 2

    def of(self, dimension: str) -> int | None:
        """None for a dimension that never raises a pattern."""
        return vars(self).get(dimension)


class Actions(Value):
    tsg_gap: Action = Action.PULL_REQUEST
    improvisation: Action = Action.PULL_REQUEST
    skill_gap: Action = Action.ISSUE
    environment_blockers: Action = Action.ISSUE
    what_was_hard: Action = Action.REPORT
    recurring_pattern: Action = Action.REPORT
    tool_drift: Action = Action.PULL_REQUEST

    def of(self, dimension: str) -> Action:
        return Action(vars(self).get(dimension, Action.REPORT))


class HealthRules(Value):
    min_runs: Threshold = 5
    low_confidence: float = Field(default=3, ge=1, le=5)
    min_low_runs: Threshold = 5
    min_low_share: Share = 0.1
    """A few low scores are inevitable in a busy skill. Below this share they are only monitored."""
    max_drop: float = Field(default=1.0, ge=0)
    max_gap: float = Field(default=1.0, ge=0)


class SkillSettings(Value):
    window: Duration | None = None
    owner: str | None = None
    repository: str | None = None
    path: str | None = None


class LoopSettings(BaseModel):
    sources: list[str] = []
    """Files and folders that every cycle takes in, relative to the home."""
    window: Window = timedelta(days=7)
    thresholds: Thresholds = Thresholds()
    actions: Actions = Actions()
    health: HealthRules = HealthRules()
    skills: dict[str, SkillSettings] = {}
    monitoring_limit: int = Field(default=20, ge=0)
    review_budget: Share = 0.3
    """The share of proposals that may be turned down before a higher threshold is advised."""

    @field_validator("sources", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("skills")
    @classmethod
    def _canonical_names(cls, skills: dict[str, SkillSettings]) -> dict[str, SkillSettings]:
        return {name.strip().lower(): own for name, own in skills.items()}
