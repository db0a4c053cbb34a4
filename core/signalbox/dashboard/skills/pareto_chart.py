"""Quality against cost, with the classes, the mean lines and the frontier."""

import math
from itertools import pairwise
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from signalbox.dashboard import charts, filters, palette, text
from signalbox.dashboard.skills import labels, skill_labels
from signalbox.model.fitness import ParetoStatus, SkillBoard, SkillFitness
from signalbox.model.words import counted

_HEIGHT = 420
_AXES_AND_LEGEND = 100


class _Dot(NamedTuple):
    skill: SkillFitness
    cost: float
    quality: float


def show(board: SkillBoard) -> None:
    dots = [
        _Dot(skill, skill.avg_cost, skill.avg_quality)
        for skill in board.skills
        if skill.avg_cost is not None and skill.avg_quality is not None
    ]
    if not dots or board.mean_cost is None or board.mean_quality is None:
        st.info(
            "No skill has both a rating and a token cost yet. Ratings come from outcome signals, "
            "and costs from a signal's `usage` or from transcripts. "
            "`signalbox skills log` adds either."
        )
        return
    chart = charts.figure(height=_HEIGHT, x="Tokens a run", y="Quality")
    _draw_guides(chart, dots, board.mean_cost, board.mean_quality)
    _draw_dots(chart, dots)
    unlabelled = _draw_labels(chart, dots, board.mean_cost, board.mean_quality)
    for point in charts.show(
        chart, "pareto", alt="Each skill's quality and cost", select=["points"]
    ):
        if name := point.get("customdata"):
            filters.put(skill=name[0])
            st.rerun()
    notes = [
        "Up and to the left is better. No skill beats one on the frontier.",
        "Click a skill to open it.",
    ]
    if unlabelled:
        notes.append("Point at a dot that has no room for its name.")
    if left_out := len(board.skills) - len(dots):
        notes.append(f"Not drawn, for want of a rating or a cost: {counted(left_out, 'skill')}.")
    st.caption(" ".join(notes))


def _draw_guides(chart: go.Figure, dots: list[_Dot], cost: float, quality: float) -> None:
    chart.add_vline(cost, line=charts.GUIDE_LINE, layer="below")
    chart.add_hline(quality, line=charts.GUIDE_LINE, layer="below", name="Means", showlegend=True)
    frontier = sorted((dot.cost, dot.quality) for dot in dots if dot.skill.on_frontier)
    if len(frontier) > 1:
        line = {"color": palette.SERIES[0], "shape": "hv", "width": 1.5}
        costs, qualities = zip(*frontier, strict=True)
        chart.add_scatter(
            x=costs, y=qualities, mode="lines", line=line, name="Frontier", hoverinfo="skip"
        )


def _draw_dots(chart: go.Figure, dots: list[_Dot]) -> None:
    for look in skill_labels.CLASSES:
        if of_class := [dot for dot in dots if skill_labels.class_of(dot.skill) is look]:
            chart.add_scatter(
                x=[dot.cost for dot in of_class],
                y=[dot.quality for dot in of_class],
                customdata=[[dot.skill.skill_name] for dot in of_class],
                hovertext=[_hover(dot) for dot in of_class],
                hoverinfo="text",
                mode="markers",
                marker={"color": palette.HEX[look.tone], "symbol": look.symbol, "size": 12},
                name=look.label,
                showlegend=True,
            )


def _draw_labels(chart: go.Figure, dots: list[_Dot], mean_cost: float, mean_quality: float) -> int:
    """Also fixes the axes, which the labels' places depend on. Gives the number left out."""
    costs = [mean_cost, *(dot.cost for dot in dots)]
    is_logarithmic = min(costs) > 0 and max(costs) > 30 * min(costs)
    along = math.log10 if is_logarithmic else float
    left = along(min(costs)) - 0.2 if is_logarithmic else -0.02 * max(costs)
    right = along(max(costs)) + 0.2 if is_logarithmic else max(costs) * 1.15 or 1
    bottom, top = min(0.45, mean_quality, *(dot.quality for dot in dots)) - 0.08, 1.05
    chart.update_xaxes(range=[left, right], tickformat="~s", zeroline=False, showline=True)
    chart.update_yaxes(range=[bottom, top], zeroline=False, showgrid=False, showline=True)
    if is_logarithmic:
        chart.update_xaxes(type="log", dtick="D2", title="Tokens a run (logarithmic)")

    ranked = sorted(dots, key=_claim_to_a_label)
    points = {dot.skill.skill_name: (along(dot.cost), dot.quality) for dot in ranked}
    frontier = sorted(points[dot.skill.skill_name] for dot in dots if dot.skill.on_frontier)
    # These are the level lines, which would strike a label through.
    lines = [labels.Box(x, y, next_x, y) for (x, y), (next_x, _) in pairwise(frontier)]
    lines.append(labels.Box(left, mean_quality, right, mean_quality))
    return labels.draw(chart, points, _HEIGHT - _AXES_AND_LEGEND, lines)


def _claim_to_a_label(dot: _Dot) -> tuple[bool, bool, int]:
    skill = dot.skill
    return (
        not skill.on_frontier,
        skill.pareto_status is not ParetoStatus.DOMINATED,
        -skill.total_uses,
    )


def _hover(dot: _Dot) -> str:
    skill = dot.skill
    lines = [
        f"<b>{text.for_chart(skill.skill_name)}</b>",
        f"Quality {dot.quality:.2f}, {skill.rated_uses:,} of {skill.total_uses:,} uses rated",
        f"{dot.cost:,.0f} tokens a run",
    ]
    if skill.health:
        lines.append(f"Health: {skill.health.state}")
    if skill.beaten_by:
        lines.append(f"Beaten by {text.for_chart(skill.beaten_by)}")
    return "<br>".join(lines)
