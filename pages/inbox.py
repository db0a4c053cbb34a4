"""Inbox: who needs a person now, and what is ready for review."""

import streamlit as st

from signalbox.dashboard import empty, filters, guard
from signalbox.dashboard.inbox import (
    activity,
    other_pages,
    queue,
    refresh,
    reviews,
    signals,
    upload,
)
from signalbox.signals.queries import has_signals

VIEWS = {"queue": "Queue", "activity": "Activity", "signals": "All signals", "upload": "Upload"}

home, actor = guard.open_page("Inbox", "Who needs you now, and what is ready for review.")
seen = refresh.look(home)
waiting = other_pages.look(home)
with st.container(horizontal=True, vertical_alignment="center"):
    view = filters.switch("View", "view", VIEWS)
    st.space("stretch")
    other_pages.show_links(waiting)

if view == "upload":
    upload.show(home, actor)
elif not has_signals(home):
    if any(waiting):
        other_pages.show_patterns(waiting)
    else:
        empty.no_signals()
    refresh.follow(home, seen)
elif view == "signals":
    signals.show(home)
elif view == "activity":
    activity.show(home)
    refresh.follow(home, seen)
else:
    with st.container():
        queue.show(home, actor, others_wait=any(waiting))
    with st.container():
        other_pages.show_patterns(waiting)
    with st.container():
        reviews.show(home, actor)
    if not filters.get("several"):  # New rows would move its table's under the pointer.
        refresh.follow(home, seen)
