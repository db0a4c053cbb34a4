"""A skill's quality and confidence over time, and before and after each fix."""

import streamlit as st

from signalbox.dashboard import charts, links, palette, text, times
from signalbox.model.fitness import Metrics
from signalbox.model.words import counted
from signalbox.skills.detail import Fix, SkillDetail


def show(detail: SkillDetail) -> None:
    st.subheader("Quality and confidence", anchor=False)
    _trend(detail)
    for number, fix in reversed(list(enumerate(detail.fixes, start=1))):
        _fix(number, fix)


def _trend(detail: SkillDetail) -> None:
    if all(_rating(point) is None and point.avg_confidence is None for point in detail.trend):
        st.caption("No run has a rating or a confidence.")
        return
    chart = charts.figure(height=280, y="Out of 5")
    middles = [times.local(p.first_used + (p.last_used - p.first_used) / 2) for p in detail.trend]
    counts = [f"{p.rated_uses:,} of {counted(p.total_uses, 'use')} rated" for p in detail.trend]
    lines = {
        "Quality, as rated": ([_rating(p) for p in detail.trend], palette.CHECKING, "solid"),
        "Its own confidence": ([p.avg_confidence for p in detail.trend], palette.NEUTRAL, "dash"),
    }
    for name, (values, tone, dash) in lines.items():
        chart.add_scatter(
            x=middles,
            y=values,
            name=name,
            hovertext=counts,
            hovertemplate="%{y:.1f} (%{hovertext})",
            mode="lines+markers",
            connectgaps=True,
            line={"color": palette.HEX[tone], "dash": dash},
        )
    room = (detail.fitness.last_used - detail.fitness.first_used) / 15
    labelled = None
    for number, fix in enumerate(detail.fixes, start=1):
        has_room = labelled is None or fix.at - labelled > room
        charts.mark_time(chart, fix.at, f"fix {number}" if has_room else " ", palette.GOOD)
        labelled = fix.at if has_room else labelled
    chart.update_yaxes(range=[0, 5.2])
    charts.date_axis(chart, [*middles, *(times.local(fix.at) for fix in detail.fixes)])
    chart.update_layout(legend={"y": -0.15, "yanchor": "top"})
    charts.show(chart, "skill-trend", alt="Quality and confidence over time")
    period = "a day" if detail.trend_days == 1 else "a week"
    st.caption(f"Each point is the mean of {period}{', cut at each fix' if detail.fixes else ''}.")


def _fix(number: int, fix: Fix) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**Fix {number}**, {times.day(fix.at)} {palette.badge(fix.entry.status)}")
            links.entry(fix.entry.entry_id, text.shorten(fix.entry.pattern_summary, 80))
        st.markdown(text.escape(fix.verdict))
        with st.container(horizontal=True):
            sides = (fix.before, fix.after)
            ratings = [_rating(side) if side else None for side in sides]
            _change(
                "Quality", ratings, [side.rated_uses if side else 0 for side in sides], "rated runs"
            )
            confidences = [side.avg_confidence if side else None for side in sides]
            _change(
                "Confidence",
                confidences,
                [side.total_uses if side else 0 for side in sides],
                "runs",
            )
        st.caption(
            f"The {times.span(fix.window)} before, and up to as long after. Few runs prove little."
        )


def _change(label: str, values: list[float | None], counts: list[int], counted: str) -> None:
    shown = " → ".join("–" if value is None else f"{value:.1f}" for value in values)
    st.metric(f"{label} ({counts[0]:,} → {counts[1]:,} {counted})", shown)


def _rating(metrics: Metrics) -> float | None:
    return None if metrics.avg_quality is None else metrics.avg_quality * 5
