"""Links from a group's evidence to the moments in sessions where it happened."""

from collections.abc import Sequence

import streamlit as st

from signalbox.dashboard import filters, links, text, times
from signalbox.home import Home
from signalbox.model.observation import EvidenceItem
from signalbox.sessions.queries import moments_of

_PAGE = 10


def show_all(home: Home, group_id: str) -> None:
    if found := moments_of(home, group_id):
        label = f"Every time that it happened ({len(found):,})"
        with st.expander(label, type="compact", key=f"every-time-{group_id}"):
            listing = st.container()
            offset = filters.page(len(found), _PAGE, "times")
            with listing:
                show(found[offset : offset + _PAGE], group_id)


def show(items: Sequence[EvidenceItem], key: str) -> None:
    with st.container(gap=None, key=f"moments-{key}"):
        for item in items:
            is_quoted = item.is_a_request and item.text in (item.output or "")
            what = item.text if is_quoted else item.call or item.output or item.text
            links.moment(item, f"{times.day(item.timestamp)}: {text.shorten(what, 150)}")
