"""Lists, searches and sorts sessions."""

from contextlib import suppress
from datetime import datetime

import streamlit as st

from signalbox.dashboard import empty, filters, tables, text, times
from signalbox.home import Home
from signalbox.model.session import SessionOrder, SessionRow
from signalbox.model.time import parse_time
from signalbox.model.words import COST_RULE, counted
from signalbox.sessions.queries import Selection, count_sessions, list_agents, list_sessions
from signalbox.transcripts.sources import title_of

_PAGE = 50
_ORDERS: dict[str, str] = {
    SessionOrder.NEWEST: "Newest",
    SessionOrder.TOKENS: "Most tokens",
    SessionOrder.FAILURES: "Most failures",
    SessionOrder.STEPPED_IN: "Most stepped in",
}


def show(home: Home) -> None:
    if not (agents := list_agents(home)):
        empty.no_sessions()
        return
    with st.container(horizontal=True, vertical_alignment="bottom", key="filter-row"):
        search = filters.search("Search", placeholder="A request, a skill or an id")
        agent = filters.choice("Agent", "agent", agents, describe=title_of)
        order = filters.choice(
            "Order", "order", map(str, _ORDERS), default="newest", describe=_ORDERS.__getitem__
        )
    since, skill = _since(), filters.get("skill")
    which = Selection(after=since, skills=[skill] if skill else [], agent=agent, search=search)
    total = count_sessions(home, which)
    _show_scope(total, since, skill)
    table = st.container()
    rows = list_sessions(
        home, which, SessionOrder(order or "newest"), _PAGE, filters.page(total, _PAGE)
    )
    with table:
        _show_table(rows)


def _since() -> datetime | None:
    with suppress(ValueError):
        return parse_time(filters.get("since") or "")
    return None


def _show_scope(total: int, since: datetime | None, skill: str | None) -> None:
    scope = [counted(total, "session")]
    scope += [f"since {times.day(since)}"] if since else []
    scope += [f"with the skill {skill}"] if skill else []
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(text.escape(f"{' '.join(scope)}. Tick one to open it."), width="content")
        if since or skill:
            everything = {"since": None, "skill": None, "page": None}
            st.button("Show all", type="tertiary", on_click=filters.put, kwargs=everything)


def _show_table(listed: list[SessionRow]) -> None:
    rows = [
        {
            "Asked": row.title or row.session_id,
            "Ended": row.last_at,
            "Agent": title_of(row.agent),
            "Calls": row.calls,
            "Failed": row.failed_calls,
            "Stepped in": row.stepped_in,
            "Tokens": row.tokens,
            "Skills": row.skills,
        }
        for row in listed
    ]
    number = st.column_config.NumberColumn
    columns = {
        "Asked": st.column_config.TextColumn(width=340),
        "Stepped in": number(help="The calls that a person refused, and their interruptions."),
        "Tokens": number(format="compact", help=COST_RULE),
    }
    ids = [row.run_id for row in listed]
    for chosen in tables.show(
        rows, "sessions", columns=columns, select="single-row", ids=ids, visible_rows=15
    ):
        filters.put(session=ids[chosen])
        st.rerun()
