"""Cost against how often nobody stepped in, for skills that have not been rated.

That share is no measure of quality, so it has no classes and no frontier.
"""

from bisect import bisect_left
from collections.abc import Sequence

import streamlit as st

from signalbox.dashboard import charts, filters, palette, text
from signalbox.dashboard.skills import labels
from signalbox.model.fitness import SkillFitness
from signalbox.model.words import COST_RULE
from signalbox.skills.statistics import share_interval

_MEASURE = "Runs in which nobody stepped in"
_MOST_NAMED = 6


def show(skills: Sequence[SkillFitness]) -> None:
    """Each skill must have a cost and an observed run."""
    left_alone = [skill.observed_runs - skill.runs_stepped_in for skill in skills]
    pairs = list(zip(left_alone, skills, strict=True))
    shares = [count / skill.observed_runs for count, skill in pairs]
    ranges = [share_interval(count, skill.observed_runs) for count, skill in pairs]
    chart = charts.figure(height=380, x="Tokens a run (logarithmic)", y=_MEASURE)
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
        text=_names(skills),
        textposition=["top center" if n % 2 else "bottom center" for n in _places_by_cost(skills)],
        hovertext=[_hover(count, skill) for count, skill in pairs],
        hoverinfo="text",
        mode="markers+text",
        cliponaxis=False,
        marker={
            "color": palette.SERIES[0],
            "size": [min(7 + s.observed_runs**0.5, 20) for s in skills],
        },
    )
    chart.update_xaxes(type="log", dtick="D2", tickformat="~s")
    chart.update_yaxes(range=[-0.03, 1.1], tickformat=".0%")
    for point in charts.show(chart, "unrated", alt=f"{_MEASURE}, against cost", select=["points"]):
        filters.put(skill=point["customdata"][0])
        st.rerun()
    st.caption(
        "This is not quality: a run that nobody stopped may still be poor. Bars are 95% intervals, "
        f"and a larger dot has more runs. {COST_RULE} Rate runs on their sessions' pages."
    )


def _names(skills: Sequence[SkillFitness]) -> list[str]:
    """Return a label for those that cost most in all. More would overlap."""
    dearest = sorted(skills, key=lambda s: -(s.avg_cost or 0) * s.total_uses)[:_MOST_NAMED]
    short = labels.short_names({skill.skill_name: skill for skill in dearest}, 24)
    return [text.for_chart(short.get(skill.skill_name, "")) for skill in skills]


def _places_by_cost(skills: Sequence[SkillFitness]) -> list[int]:
    named = sorted(s.avg_cost or 0 for s, name in zip(skills, _names(skills), strict=True) if name)
    return [bisect_left(named, skill.avg_cost or 0) for skill in skills]


def _hover(left_alone: int, skill: SkillFitness) -> str:
    return (
        f"<b>{text.for_chart(skill.skill_name)}</b><br>{skill.avg_cost:,.0f} tokens a run<br>"
        f"Nobody stepped in: {left_alone:,} of {skill.observed_runs:,} runs<br>"
        f"A call failed: {skill.runs_with_failures:,}"
    )
