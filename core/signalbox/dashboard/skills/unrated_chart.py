"""Cost against how often nobody stepped in, for skills that have not been rated.

That share is no measure of quality, so it has no classes and no frontier.
"""

import math
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from signalbox.dashboard import charts, filters, palette, text
from signalbox.dashboard.skills import labels
from signalbox.model.fitness import SkillFitness
from signalbox.model.words import COST_RULE
from signalbox.skills.statistics import share_interval

_MEASURE = "Runs in which nobody stepped in"
_HEIGHT, _AXES = 380, 80


def show(skills: Sequence[SkillFitness]) -> None:
    """Each skill must have a cost and an observed run."""
    left_alone = [skill.observed_runs - skill.runs_stepped_in for skill in skills]
    pairs = list(zip(left_alone, skills, strict=True))
    shares = [count / skill.observed_runs for count, skill in pairs]
    ranges = [share_interval(count, skill.observed_runs) for count, skill in pairs]
    chart = charts.figure(height=_HEIGHT, x="Tokens a run (logarithmic)", y=_MEASURE)
    chart.add_scatter(
        x=[skill.avg_cost for skill in skills],
        y=shares,
        error_y={
            "array": [its.high - share for its, share in zip(ranges, shares, strict=True)],
            "arrayminus": [share - its.low for its, share in zip(ranges, shares, strict=True)],
            "color": "rgba(139, 148, 165, 0.45)",
            "thickness": 1,
            "width": 0,
        },
        customdata=[[skill.skill_name] for skill in skills],
        hovertext=[_hover(count, skill) for count, skill in pairs],
        hoverinfo="text",
        mode="markers",
        cliponaxis=False,
        marker={
            "color": palette.SERIES[0],
            "size": [min(7 + s.observed_runs**0.5, 20) for s in skills],
        },
    )
    _draw_labels(chart, skills, shares)
    for point in charts.show(chart, "unrated", alt=f"{_MEASURE}, against cost", select=["points"]):
        filters.put(skill=point["customdata"][0])
        st.rerun()
    st.caption(
        "This is not quality: a run that nobody stopped may still be poor. Bars are 95% intervals, "
        f"and a larger dot has more runs. {COST_RULE} Rate runs on their sessions' pages."
    )


def _draw_labels(chart: go.Figure, skills: Sequence[SkillFitness], shares: list[float]) -> None:
    """The dearest skill chooses first, then those that cost most in all. This fixes the axes."""
    dearest = max(skills, key=lambda skill: skill.avg_cost or 0)
    ranked = sorted(
        zip(skills, shares, strict=True),
        key=lambda x: (x[0] is not dearest, -(x[0].avg_cost or 0) * x[0].total_uses),
    )
    points = {s.skill_name: (math.log10(s.avg_cost or 1), share) for s, share in ranked}
    costs = [cost for cost, _ in points.values()]
    span = max(max(costs) - min(costs), 0.6)
    shown = [min(costs) - 0.12 * span, max(costs) + 0.28 * span]  # The last label needs the room.
    chart.update_xaxes(type="log", range=shown, dtick="D2", tickformat="~s")
    chart.update_yaxes(range=[-0.03, 1.12], tickformat=".0%")
    labels.draw(chart, points, _HEIGHT - _AXES)


def _hover(left_alone: int, skill: SkillFitness) -> str:
    return (
        f"<b>{text.for_chart(skill.skill_name)}</b><br>{skill.avg_cost:,.0f} tokens a run<br>"
        f"Nobody stepped in: {left_alone:,} of {skill.observed_runs:,} runs<br>"
        f"A call failed: {skill.runs_with_failures:,}"
    )
