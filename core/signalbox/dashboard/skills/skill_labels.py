"""How health, classes and figures look, wherever the page shows them."""

from typing import NamedTuple

import streamlit as st

from signalbox.dashboard import palette
from signalbox.model.fitness import HealthState, Metrics, ParetoStatus, SkillFitness
from signalbox.model.words import COST_RULE


class Look(NamedTuple):
    label: str
    tone: palette.Tone
    symbol: str
    icon: str
    meaning: str


# No class is green or red: those are for health, and a class only compares skills.
_OPTIMAL = Look(
    "Pareto-optimal", palette.ACTIVE, "circle", "star", "better and cheaper than the mean"
)
_BEATEN = Look(
    "Above the mean",
    palette.CHECKING,
    "square",
    "north_west",
    "on both, but it is beaten, retired or has too few ratings",
)
_BY_STATUS: dict[ParetoStatus | None, Look] = {
    ParetoStatus.TRADE_OFF: Look(
        "Trade-off", palette.NEUTRAL, "diamond", "balance", "better or cheaper, but not both"
    ),
    ParetoStatus.DOMINATED: Look(
        "Dominated",
        palette.WARNING,
        "triangle-down",
        "south_east",
        "worse and dearer than the mean",
    ),
    None: Look(
        "Not classified",
        palette.NEUTRAL,
        "circle-open",
        "help",
        "needs 3 uses, a rating and a cost",
    ),
}
CLASSES = (_OPTIMAL, _BEATEN, *_BY_STATUS.values())
_HEALTH: dict[HealthState, tuple[palette.Tone, str]] = {
    HealthState.UNHEALTHY: (palette.BAD, "error"),
    HealthState.WATCH: (palette.WARNING, "warning"),
    HealthState.UNKNOWN: (palette.NEUTRAL, "hourglass_empty"),
    HealthState.HEALTHY: (palette.GOOD, "check_circle"),
    HealthState.RETIRED: (palette.NEUTRAL, "bedtime"),
}


def class_of(skill: SkillFitness) -> Look:
    is_best = skill.on_frontier and not skill.beaten_by
    return _BY_STATUS.get(skill.pareto_status) or (_OPTIMAL if is_best else _BEATEN)


def class_badge(skill: SkillFitness) -> str:
    look = class_of(skill)
    return palette.badge(look.label, look.tone, look.icon)


def health_badge(state: HealthState, label: str | None = None) -> str:
    return palette.badge(label or state, *_HEALTH[state])


def quality_range(metrics: Metrics) -> str | None:
    if metrics.quality_low is None:
        return None
    return f"{metrics.quality_low:.2f} to {metrics.quality_high:.2f}"


def metric_cells(metrics: Metrics) -> dict[str, object]:
    return {
        "Quality": metrics.avg_quality,
        "95% interval": quality_range(metrics),
        "Rated": metrics.rated_uses,
        "Uses": metrics.total_uses,
        "Tokens": None if metrics.avg_cost is None else round(metrics.avg_cost),
        "Success": None if metrics.success_rate is None else round(metrics.success_rate * 100),
        "Seconds": None if metrics.avg_duration is None else round(metrics.avg_duration),
        "Last used": metrics.last_used,
    }


def metric_columns() -> dict[str, object]:
    number = st.column_config.NumberColumn
    return {
        "Quality": number(format="%.2f", help="The mean of independent ratings, from 0 to 1."),
        "Tokens": number(format="localized", help=f"For the mean run. {COST_RULE}"),
        "Success": number(format="%d%%", help="Successes over all uses, rated or not."),
    }
