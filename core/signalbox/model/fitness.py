"""How skills compare on quality and cost, and what their owners should look at."""

from enum import StrEnum

from signalbox.model.base import Value, stable_id
from signalbox.model.time import Time


class ParetoStatus(StrEnum):
    OPTIMAL = "PARETO-OPTIMAL"
    TRADE_OFF = "TRADE-OFF"
    DOMINATED = "DOMINATED"


class Metrics(Value):
    """The figures of some runs. An average is None when no run has the value."""

    total_uses: int
    avg_quality: float | None
    avg_cost: float | None
    avg_duration: float | None
    success_rate: float | None
    first_used: Time
    last_used: Time
    rated_uses: int
    quality_low: float | None
    quality_high: float | None
    """The 95% interval of `avg_quality`."""
    avg_confidence: float | None


class HealthState(StrEnum):
    """The gravest first."""

    UNHEALTHY = "unhealthy"
    WATCH = "needs attention"
    UNKNOWN = "too early to tell"
    HEALTHY = "healthy"
    RETIRED = "retired"

    @property
    def rank(self) -> int:
        return list(HealthState).index(self)


class SkillHealth(Value):
    state: HealthState
    reasons: tuple[str, ...]


class ObservedRuns(Value):
    """How those runs of a skill went that transcripts show."""

    observed_runs: int = 0
    runs_with_failures: int = 0
    runs_stepped_in: int = 0
    """A person refused a call, or interrupted."""
    avg_uncached_tokens: float | None = None
    avg_cache_creation_tokens: float | None = None
    avg_cache_read_tokens: float | None = None


class SkillFitness(ObservedRuns, Metrics):
    skill_name: str
    owner: str | None = None
    health: SkillHealth | None = None
    pareto_status: ParetoStatus | None = None
    on_frontier: bool | None = None
    """None for a skill that is not classified, or seems to beat another on too few ratings."""
    beaten_by: str | None = None


class AlertKind(StrEnum):
    RECENT_DROP = "recent_drop"
    QUALITY_DROP = "quality_drop"
    FAILING = "failing"
    COST_OUTLIER = "cost_outlier"
    NEW_CHAMPION = "new_champion"
    UNUSED = "unused"


class AlertVerdict(StrEnum):
    DISMISSED = "dismissed"
    CHANGED = "changed"
    RETIRED = "retired"
    KEPT = "kept"
    REOPENED = "reopened"


class AlertDecision(Value):
    verdict: AlertVerdict
    at: Time
    actor: str
    reason: str | None = None


class Alert(Value):
    alert_id: str
    kind: AlertKind
    skill: str
    message: str
    task_type: str | None = None
    decision: AlertDecision | None = None
    """The latest decision on it. An open alert may have one that no longer holds."""
    lapsed: bool = False
    """Its rule is no longer met. It is listed for the sake of its decision."""

    @staticmethod
    def id_for(kind: AlertKind, skill: str, task_type: str | None) -> str:
        return stable_id(kind, skill, task_type, length=8)

    @classmethod
    def raised(
        cls, kind: AlertKind, skill: str, message: str, task_type: str | None = None
    ) -> "Alert":
        alert_id = cls.id_for(kind, skill, task_type)
        return cls(alert_id=alert_id, kind=kind, skill=skill, message=message, task_type=task_type)


class SkillBoard(Value):
    skills: list[SkillFitness]
    alerts: list[Alert]
    closed_alerts: list[Alert]
    mean_quality: float | None
    mean_cost: float | None
    """The unweighted means over skills that the classes are drawn by."""
    task_types: list[str]
    projects: list[str]
    owners: list[str]
    """All that there are to filter by."""


class Advice(Value):
    priority: int
    """1 is the most pressing."""
    skill: str
    headline: str
    reasons: list[str]
    entry_id: str | None = None
