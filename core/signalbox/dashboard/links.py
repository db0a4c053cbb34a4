"""The addresses of pages, and of the entries, proposals, skills and groups on them."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from streamlit.errors import StreamlitAPIException

from signalbox.dashboard import text
from signalbox.model.observation import EvidenceItem
from signalbox.paths import bundled

FIRST_RUN = "is-the-tabs-first-run"


def file(page: str) -> Path:
    return Path(bundled("pages")) / f"{page}.py"


def url(page: str, **query: str) -> str:
    """Relative, so that it also holds behind a proxy that adds a prefix."""
    return f"./{'' if page == 'overview' else page}" + (f"?{urlencode(query)}" if query else "")


def link(label: str, page: str, icon: str | None = None, **query: str) -> None:
    """A link that changes page without reloading. The label is plain text."""
    shown, symbol = text.with_code(label), icon and f":material/{icon}:"
    try:
        st.page_link(file(page), label=shown, icon=symbol, query_params=query)
    except StreamlitAPIException:  # A page that runs outside the frame knows no other pages.
        st.link_button(shown, url(page, **query), icon=symbol, type="tertiary")


def entry(entry_id: str, label: str | None = None) -> None:
    link(label or entry_id, "patterns", "repeat", entry=entry_id)


def proposal(proposal_id: str, label: str | None = None) -> None:
    link(label or proposal_id, "proposals", "rate_review", proposal=proposal_id)


def skill(name: str, label: str | None = None) -> None:
    link(label or name, "skills", "monitoring", skill=name)


def group(group_id: str, label: str | None = None) -> None:
    link(label or group_id, "clusters", "bubble_chart", group=group_id)


def moment(item: EvidenceItem, label: str = "Open this moment in its session") -> None:
    link(label, "sessions", "history", session=item.run_id, at=item.source_id)
