"""The frame: the list of pages, the logo and the style."""

from pathlib import Path

import streamlit as st

from signalbox.dashboard import links, text
from signalbox.errors import SignalboxError

_HERE = Path(__file__).parent
_CLICKS = (_HERE / "clicks.js").read_text(encoding="utf-8")
_SECTIONS = {
    "Decide": {
        "overview": "dashboard",
        "inbox": "inbox",
        "patterns": "repeat",
        "proposals": "rate_review",
    },
    "Understand": {
        "sessions": "history",
        "clusters": "bubble_chart",
        "calibration": "balance",
        "skills": "monitoring",
    },
    "Maintain": {"recall": "search", "routines": "build", "loop": "cycle"},
}


def main() -> None:
    """Draw the page that the URL names."""
    icon = str(_HERE / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=210)
    st.logo(str(_HERE / "logo.svg"), icon_image=icon, size="large")
    st.html(_HERE / "style.css")
    with st.container(key="script"):
        st.html(f"<script>{_CLICKS}</script>", unsafe_allow_javascript=True)
    sections = {
        section: [_page(name, icon) for name, icon in icons.items()]
        for section, icons in _SECTIONS.items()
    }
    sections["Decide"].append(st.Page(_to_overview, url_path="overview", visibility="hidden"))
    page = st.navigation(sections, expanded=True)
    st.session_state[links.FIRST_RUN] = links.FIRST_RUN not in st.session_state
    try:
        page.run()
    except SignalboxError as error:
        text.error(error)


def _page(name: str, icon: str) -> st.Page:
    is_first = name == "overview"
    return st.Page(
        links.file(name),
        title=name.title(),
        icon=f":material/{icon}:",
        default=is_first,
        url_path="first" if is_first else name,
    )


def _to_overview() -> None:
    """Streamlit serves the first page only at `/`, and people also type its name."""
    st.switch_page(links.file("overview"), query_params=st.query_params.to_dict())
