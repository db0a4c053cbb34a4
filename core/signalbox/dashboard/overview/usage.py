"""Sessions, tokens, failures and interventions, each as a figure above its chart."""

from collections.abc import Callable
from datetime import date, datetime, time
from itertools import cycle, groupby
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from signalbox.dashboard import charts, links, palette, text, times
from signalbox.model.session import DayUsage, Overview, SessionOrder, Usage
from signalbox.model.time import format_time
from signalbox.model.words import COST_RULE, rounded
from signalbox.sessions.overview import total_of
from signalbox.transcripts.sources import title_of

_BAR_MS = 70_000_000
_SHADE = "rgba(139, 148, 165, 0.14)"


class _Figure(NamedTuple):
    label: str
    of: Callable[[Usage], float | None]
    is_a_share: bool
    order: SessionOrder
    help: str


_FIGURES = (
    _Figure("Sessions", lambda u: u.sessions, False, SessionOrder.NEWEST, "By when they ended."),
    _Figure("Tokens", lambda u: u.tokens, False, SessionOrder.TOKENS, COST_RULE),
    _Figure("Calls that failed", lambda u: u.failed_share, True, SessionOrder.FAILURES, "Of all."),
    _Figure(
        "A person stepped in",
        lambda u: u.stepped_in_share,
        True,
        SessionOrder.STEPPED_IN,
        "The share of sessions in which someone refused a call, or interrupted.",
    ),
)


def show(overview: Overview) -> None:
    agents = sorted({day.agent for day in overview.days})
    for column, figure in zip(st.columns(4, border=True), _FIGURES, strict=True):
        with column, st.container(gap="xxsmall"):
            _show_figure(figure, overview)
            chart = charts.figure(height=120)
            if figure.is_a_share:
                _draw_share(chart, figure, overview.days)
            else:
                _draw_by_agent(chart, figure, overview.days, agents)
            _draw_frame(chart, overview)
            charts.show(chart, f"usage-{figure.order}", alt=f"{figure.label}, by day")
            since = format_time(overview.start)
            links.link("See the sessions", "sessions", since=since, order=figure.order)
    colours = (
        f':color[■]{{foreground="{colour}"}} {text.escape(title_of(agent))}'
        for agent, colour in zip(agents, cycle(palette.SERIES))
    )
    fixes = " A green line marks a merged fix." if overview.fixes else ""
    st.caption(f"{' '.join(colours)} · The shaded days are the period before.{fixes}")


def _show_figure(figure: _Figure, overview: Overview) -> None:
    def written(value: float | None) -> str:
        if value is None:
            return "–"
        return f"{value:.1%}" if figure.is_a_share else rounded(value)

    value, before = figure.of(overview.usage), figure.of(overview.earlier)
    st.metric(figure.label, written(value), help=figure.help)
    st.caption(
        f"{written(before)} in the period before"
        if overview.earlier.sessions
        else "None in the period before"
    )


def _draw_by_agent(
    chart: go.Figure, figure: _Figure, days: tuple[DayUsage, ...], agents: list[str]
) -> None:
    for agent in agents:
        its = [day for day in days if day.agent == agent]
        chart.add_bar(
            x=[_noon(day.day) for day in its],
            y=list(map(figure.of, its)),
            name=text.for_chart(title_of(agent)),
            hovertemplate="%{y:,} on %{x|%-d %b}",
        )
    chart.update_yaxes(tickformat="~s" if figure.order is SessionOrder.TOKENS else "~g")
    chart.update_yaxes(labelalias={"0.5": "", "1.5": ""})  # There is no half of a session.


def _draw_share(chart: go.Figure, figure: _Figure, days: tuple[DayUsage, ...]) -> None:
    totals = {day: total_of(list(its)) for day, its in groupby(days, key=lambda each: each.day)}
    chart.add_bar(
        x=list(map(_noon, totals)),
        y=list(map(figure.of, totals.values())),
        marker_color=palette.HEX[palette.NEUTRAL],
        hovertemplate="%{y:.0%} on %{x|%-d %b}<extra></extra>",
    )
    chart.update_yaxes(tickformat=".0%")


def _draw_frame(chart: go.Figure, overview: Overview) -> None:
    start, end = times.local(overview.start), times.local(overview.end)
    first = datetime.combine(start - (end - start), time.min)
    whole_height = {"y0": 0, "y1": 1, "yref": "paper"}
    shapes = [
        {
            "type": "rect",
            "x0": first,
            "x1": start,
            "fillcolor": _SHADE,
            "line_width": 0,
            "layer": "below",
            **whole_height,
        }
    ]
    line = {"color": palette.HEX[palette.GOOD], "dash": "dot", "width": 2}
    for at in (times.local(fix.at) for fix in overview.fixes):
        shapes.append({"type": "line", "x0": at, "x1": at, "line": line, **whole_height})
    last = datetime.combine(end, time.max)
    chart.update_xaxes(type="date", range=[first, last], tickformat="%-d %b", nticks=3)
    chart.update_yaxes(nticks=3, rangemode="tozero")
    chart.update_traces(width=_BAR_MS)
    chart.update_layout(shapes=shapes, barmode="stack", showlegend=False, margin_t=4)


def _noon(day: date) -> datetime:
    return datetime.combine(day, time(12))
