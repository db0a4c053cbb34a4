"""The overview's sections, in the order in which a lead needs them."""

from datetime import timedelta

import streamlit as st

from signalbox.dashboard import empty, filters, links, palette, text, times
from signalbox.dashboard.overview import spending, usage
from signalbox.home import Home
from signalbox.inbox.escalation_queries import open_escalations
from signalbox.model.scan import Change
from signalbox.model.session import Overview, Waiting
from signalbox.model.time import now
from signalbox.model.words import counted
from signalbox.sessions.overview import overview_of
from signalbox.sessions.queries import has_sessions

_PERIODS = {"7": "Week", "30": "30 days", "90": "90 days"}
_MOST_CHANGES = 4
_CHANGES: dict[Change, tuple[str, palette.Tone, str]] = {
    Change.FIX_DID_NOT_HOLD: ("fix did not hold", palette.BAD, "close"),
    Change.CAME_BACK: ("came back", palette.WARNING, "replay"),
    Change.FIX_HELD: ("fix held", palette.GOOD, "check_circle"),
    Change.NEW: ("new", palette.WAITING, "radar"),
}


def go_to_waiting_escalation(home: Home) -> None:
    """A tab that opens here goes on to the inbox while an agent waits for an answer."""
    if st.session_state.get(links.FIRST_RUN) and open_escalations(home, limit=1).total:
        st.switch_page(links.file("inbox"), query_params=st.query_params.to_dict())


def show(home: Home) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        length = timedelta(days=int(filters.switch("Period", "days", _PERIODS)))
        overview = overview_of(
            home, length, utc_offset=times.zone().utcoffset(now()) or timedelta()
        )
        st.caption(f"{times.day(overview.start)} to {times.day(overview.end)}")
    decide, changed = st.columns([2, 3], border=True)
    with decide:
        _show_waiting(home, overview.waiting)
    with changed:
        _show_changes(overview)
    if has_sessions(home):
        usage.show(overview)
    else:
        empty.no_sessions()
    spending.show(overview)


def _show_waiting(home: Home, waiting: Waiting) -> None:
    st.subheader("Needs a decision", anchor=False)
    escalations = open_escalations(home, limit=1).total
    with st.container(gap="xxsmall", key="decisions"):
        if escalations:
            links.link(f"Answer {counted(escalations, 'escalation')}", "inbox", "front_hand")
        if waiting.drafts:
            links.link(f"Review {counted(waiting.drafts, 'draft')}", "proposals", "rate_review")
        if waiting.questions:
            links.link(f"Answer {counted(waiting.questions, 'question')}", "proposals", "help")
        if waiting.requests:
            label = f"See what people keep asking for ({waiting.requests:,})"
            links.link(label, "clusters", "record_voice_over", view="requests")
        if not (escalations or any(count for _, count in waiting)):
            st.caption("Nothing waits for you.")


def _show_changes(overview: Overview) -> None:
    st.subheader("What changed", anchor=False)
    if not overview.changes:
        st.caption("No problem is new or has come back, and no fix got a verdict.")
        return
    ordered = sorted(overview.changes, key=lambda each: list(_CHANGES).index(each.change))
    with st.container(gap="xxsmall", key="changes"):
        for each in ordered[:_MOST_CHANGES]:
            with st.container(
                horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False
            ):
                st.markdown(palette.badge(*_CHANGES[each.change]), width="content")
                label = f"{text.shorten(each.summary, 80)} · {counted(each.runs, 'run')}"
                links.link(label, "patterns", entry=each.entry_id)
        if more := ordered[_MOST_CHANGES:]:
            links.link(f"{len(more):,} more", "patterns", "arrow_forward")
