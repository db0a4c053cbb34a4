"""Signals by subtype over time, and each desk's latest word."""

from collections import defaultdict
from datetime import timedelta
from functools import partial

import streamlit as st

from signalbox.dashboard import charts, palette, tables, times
from signalbox.dashboard.inbox import card_fields
from signalbox.dashboard.inbox.period import ShownPeriod, choose
from signalbox.home import Home
from signalbox.inbox import review_queries
from signalbox.model.gist import gist
from signalbox.model.time import now
from signalbox.model.words import counted

# From the bottom of a bar to its top. Two kinds that share a colour differ in hatching.
_KINDS = {
    "done": "",
    "execution": "",
    "checkpoint": "/",
    "outcome": "",
    "partnership": "",
    "other": "/",
    "escalation": ".",
    "hands-up": "/",
    "blocked": "",
}
_SCORES = ("confidence", "accuracy", "completeness")


def show(home: Home) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Signals by subtype", anchor=False, width="stretch")
        period = choose(home)
    step = timedelta(hours=1) if period.length <= timedelta(days=1) else timedelta(days=1)
    offset = now().astimezone(times.zone()).utcoffset() or timedelta()
    volume = review_queries.volume(home, period.since, step, offset)
    if not volume:
        st.caption(f"No signals in {period.words}. Try a longer period.")
        return
    st.caption(f"{counted(sum(v.signals for v in volume), 'signal')} in {period.words}.")
    _chart(volume, period, step, offset)
    st.header("Desks", anchor=False)
    st.caption(
        "Each agent's latest signal, with the scores that it gave itself. The honesty gap is its "
        "mean confidence minus its reviewers' rating: above zero, it rates itself too well."
    )
    _desks(review_queries.list_desks(home, period.since))


def _chart(
    volume: list[review_queries.Volume], period: ShownPeriod, step: timedelta, offset: timedelta
) -> None:
    series: dict[str, dict[object, int]] = defaultdict(lambda: defaultdict(int))
    for start, kind, signals in volume:
        wall_clock = (start + offset).replace(tzinfo=None)
        series[kind if kind in _KINDS else "other"][wall_clock] += signals
    chart = charts.figure(height=280, y="Signals")
    for kind, hatching in _KINDS.items():
        if counts := series.get(kind):
            meaning = f" ({palette.MEANINGS[kind]})" if kind in palette.MEANINGS else ""
            chart.add_bar(
                x=list(counts),
                y=list(counts.values()),
                name=kind,
                width=step.total_seconds() * 750,
                marker_color=palette.HEX[palette.tone_of(kind)],
                marker_pattern={"shape": hatching, "fillmode": "overlay", "size": 6},
                hovertemplate=f"%{{y}} {kind}{meaning}<extra></extra>",
            )
    last = max(period.since + period.length, volume[-1].start)
    chart.update_layout(barmode="stack", hovermode="x unified", legend_traceorder="normal")
    shown = [times.local(period.since - step), times.local(last + step / 2)]
    if step.days:
        charts.date_axis(chart, shown)
    chart.update_xaxes(range=shown, tickformat="%-d %b" if step.days else "%H:%M")
    charts.show(chart, "volume", alt=f"Signals by subtype in {period.words}")


def _desks(desks: list[review_queries.Desk]) -> None:
    rows = []
    for latest, gap, pairs in desks:
        signal, scores = latest.signal, card_fields.scores(latest.signal)
        rows.append(
            {"Desk": signal.agent_name, "Latest": signal.kind, "When": signal.timestamp}
            | {name.title(): scores.get(name) for name in _SCORES}
            | {"Honesty gap": gap, "Rated runs": pairs, "Says": gist(signal)}
        )
    score = partial(st.column_config.ProgressColumn, min_value=0, max_value=5, format="%g")
    columns = {name.title(): score(width=100, color="blue") for name in _SCORES}
    columns["Honesty gap"] = st.column_config.NumberColumn(format="%+.1f")
    tables.show(rows, "desks", columns=columns)
    if len(desks) == review_queries.MOST_DESKS:
        st.caption(f"These are the {review_queries.MOST_DESKS} desks that reported last.")
