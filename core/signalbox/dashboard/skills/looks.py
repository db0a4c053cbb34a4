"""How classes and figures look, wherever the page shows them."""

from typing import NamedTuple

import streamlit as st

from signalbox.dashboard import palette
from signalbox.model.fitness import Metrics, ParetoStatus


class Look(NamedTuple):
    label: str
    tone: palette.Tone
    symbol: str
    icon: str
    meaning: str


CLASSES: dict[ParetoStatus | None, Look] = {
    ParetoStatus.OPTIMAL: Look(
        "Pareto-optimal", palette.GOOD, "circle", "check_circle", "better and cheaper than the mean"
    ),
    ParetoStatus.TRADE_OFF: Look(
        "Trade-off", palette.NEUTRAL, "diamond", "balance", "better or cheaper, but not both"
    ),
    ParetoStatus.DOMINATED: Look(
        "Dominated", palette.BAD, "triangle-down", "trending_down", "worse and dearer than the mean"
    ),
    None: Look(
        "Not classified",
        palette.NEUTRAL,
        "circle-open",
        "help",
        "needs 3 uses, a rating and a cost",
    ),
}


def badge(status: ParetoStatus | None) -> str:
    look = CLASSES[status]
    return palette.badge(look.label, look.tone, look.icon)


def figure(value: float | None, spec: str) -> str:
    return "–" if value is None else format(value, spec)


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
        "Tokens": number(format="localized", help="Input and output, for the mean run."),
        "Success": number(format="%d%%", help="Successes over all uses, rated or not."),
    }
