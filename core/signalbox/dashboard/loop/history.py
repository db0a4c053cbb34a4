"""The cycles that have run."""

import streamlit as st

from signalbox.cycle.queries import cycle_report, list_cycles
from signalbox.dashboard import tables, times
from signalbox.dashboard.loop import report_views, reports
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.report import CycleSummary

_MOST_LISTED = 1_000


def show_totals(home: Home) -> None:
    for last in list_cycles(home, 1):
        with st.container(horizontal=True):
            ended = times.full(last.finished_at)
            st.metric("Last cycle", times.ago(last.finished_at), border=True, help=ended)
            st.metric("Window", last.window, border=True, help="How far back runs are counted.")
            st.metric("New or reopened", last.new + last.reopened, border=True)
            st.metric("Warnings", last.warnings, border=True)


def show(home: Home, actor: Actor) -> None:
    if not (cycles := list_cycles(home, _MOST_LISTED)):
        report_views.no_cycle_yet(home)
        return
    st.caption("Select a cycle to read its report. Of older cycles, each day's last is kept.")
    ids = [cycle.cycle_id for cycle in cycles]
    for chosen in tables.show(list(map(_row, cycles)), "cycles", select="single-row", ids=ids):
        reports.show_report(home, cycle_report(home, ids[chosen]))


def _row(cycle: CycleSummary) -> dict[str, object]:
    return {
        "As of": cycle.as_of,
        "Window": cycle.window,
        "Signals read": cycle.accepted,
        "New": cycle.new,
        "Reopened": cycle.reopened,
        "Known": cycle.known,
        "To review": cycle.needs_review,
        "Monitored": cycle.monitoring,
        "Warnings": cycle.warnings,
        "Seconds": cycle.seconds,
    }
