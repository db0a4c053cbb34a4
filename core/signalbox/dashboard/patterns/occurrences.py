"""An entry's runs per day, with its detection and its fixes marked."""

from datetime import UTC, datetime, time, timedelta

import streamlit as st

from signalbox.dashboard import charts, palette, times
from signalbox.model.entry import Entry, Move
from signalbox.model.time import now
from signalbox.workflows.home import Home
from signalbox.workflows.queries.registry import occurrences_per_day

_DAY = timedelta(days=1)
_LONGEST_QUIET_SHOWN = timedelta(days=30)


def show(home: Home, entry: Entry) -> None:
    if not (per_day := occurrences_per_day(home, entry)):
        return
    noons = [datetime.combine(day, time(12), UTC) for day, _ in per_day]
    fixes = [event.at for event in entry.history if event.move is Move.COMPLETE]
    chart = charts.figure(height=240, y="Runs a day")
    chart.add_bar(
        x=[times.local(noon) for noon in noons],
        y=[runs for _, runs in per_day],
        text=[f"{day.day} {day:%b %Y}" for day, _ in per_day],
        textposition="none",
        width=_DAY.total_seconds() * 800,
        marker_color=palette.SERIES[0],
        hovertemplate="%{y} on %{text} (UTC)<extra></extra>",
    )
    charts.mark_time(chart, entry.detected_at, "detected", palette.NEUTRAL, side="left")
    for fixed_at in fixes:
        charts.mark_time(chart, fixed_at, "fix", palette.GOOD, side="right")
    # The quiet after a fix is the point of the chart, so it runs on to today.
    moments = [*noons, entry.detected_at, *fixes]
    end = max(*moments, min(now(), max(moments) + _LONGEST_QUIET_SHOWN))
    start = min(*moments, end - 6 * _DAY)
    chart.update_xaxes(
        range=[times.local(start - _DAY), times.local(end + _DAY)], tickformat="%-d %b"
    )
    if (most := max(runs for _, runs in per_day)) < 6:
        chart.update_yaxes(dtick=1, range=[0, most + 1])
    st.subheader("Occurrences", anchor=False)
    charts.show(chart, "occurrences", alt="Runs a day that met this problem")
