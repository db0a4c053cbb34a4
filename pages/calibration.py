"""Calibration: whether agents' confidence can be believed."""

import streamlit as st

from signalbox.dashboard import empty, filters, guard
from signalbox.dashboard.calibration import overview, runs, scope
from signalbox.signals.queries import has_signals

VIEWS = {
    "gap": "Honesty gap",
    "worst": "Worst pairs",
    "unrated": "Unrated runs",
    "handoffs": "Handoffs",
}

home, actor = guard.open_page(
    "Calibration", "Whether agents' confidence matches independent ratings of their work."
)

if not has_signals(home):
    empty.no_confidence()
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    view = filters.switch("View", "view", VIEWS)
    result = scope.choose(home)

if not result.overall.runs:
    st.info(
        "No run here has reported on itself, so there is no confidence to check. Runs that only a "
        "transcript or a log shows are left out. `signalbox init` teaches agents to report."
    )
elif view == "worst":
    runs.worst_pairs(home, result.pairs)
elif view == "unrated":
    runs.unrated(home, actor, result.unrated)
elif view == "handoffs":
    runs.handoffs(result.handoffs)
else:
    overview.show(result)
