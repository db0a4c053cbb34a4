"""All signals: search them, and read one in full."""

import streamlit as st

from signalbox.dashboard import filters, links, palette, tables, text, times
from signalbox.dashboard.inbox import card_fields
from signalbox.home import Home
from signalbox.model.gist import gist
from signalbox.model.signal import StoredSignal
from signalbox.model.words import counted
from signalbox.signals.queries import RECENT_SIGNALS, count_matches, list_signals, signals_of_run

_PAGE = 100
_KINDS = (
    *("execution", "done", "checkpoint"),
    *("escalation", "hands-up", "blocked"),
    *("outcome", "partnership", "lesson"),
)


def show(home: Home) -> None:
    left, right = st.columns([2, 1])
    with left:
        search = filters.search("Search", placeholder="Words, a desk, a skill or a run id")
    with right:
        kind = filters.choice("Kind", "kind", _KINDS, describe=palette.explained)
    everywhere = filters.get("older") is not None
    found = count_matches(home, kind=kind, search=search, everywhere=everywhere)
    with st.container(horizontal=True, vertical_alignment="center"):
        matches = counted(found.total, "signal")
        more = " or more" if found.total == RECENT_SIGNALS else ""
        among = f" among the newest {RECENT_SIGNALS:,}" if found.since else ""
        st.caption(
            f"{matches}{more}{among}. Tick one to read it." if found.total else f"No match{among}.",
            width="content",
        )
        if found.since or everywhere:
            filters.toggle("Search older signals too", "older", help="Slower on a large store.")
    table = st.container()
    offset = filters.page(found.total, _PAGE)
    if not found.total:
        return
    listed = list_signals(
        home, signal_type=kind, search=search, since=found.since, limit=_PAGE, offset=offset
    )
    if listed:
        ids = [stored.signal_id for stored in listed]
        rows = [_row(stored) for stored in listed]
        columns = {"Says": st.column_config.TextColumn(width="large")}
        with table:
            ticked = tables.show(
                rows, "signals", select="single-row", ids=ids, columns=columns, visible_rows=9
            )
        for n in ticked:
            _in_full(home, listed[n])


def _row(stored: StoredSignal) -> dict[str, object]:
    signal = stored.signal
    return {
        "When": signal.timestamp,
        "Kind": signal.kind,
        "Desk": signal.agent_name,
        "Skill": signal.skill_used,
        "Says": gist(signal),
        "Confidence": card_fields.scores(signal).get("confidence"),
        "Rating": signal.quality_rating,
        "Run": signal.run_id,
    }


def _in_full(home: Home, stored: StoredSignal) -> None:
    signal = stored.signal
    when = times.full(signal.timestamp) + (" (inferred)" if signal.timestamp_inferred else "")
    with st.container(border=True):
        card_fields.top_line([palette.badge(signal.kind, explain=True)], when, signal.timestamp)
        st.caption(card_fields.origin(signal))
        if scores := card_fields.scores(signal):
            palette.show_badges(*(palette.badge(f"{k} {v:g}") for k, v in scores.items()))
        said = {
            **{
                name.replace("_", " ").capitalize(): words
                for name, words in card_fields.summaries(signal)
            },
            "Reason": signal.reason,
            "Blocked on": signal.blocked_on,
            "Tried": card_fields.bullets(signal.attempted),
            "Recommends": signal.recommendation,
            "Asks you to": signal.requested_action,
            "Lesson": signal.message,
            "Issues found": card_fields.bullets(signal.issues_found),
        }
        for label, value in said.items():
            text.field(label, value)
        for dimension, notes in signal.patterns.items():
            text.field(text.escape(palette.explained(dimension)), card_fields.bullets(notes))
        text.field("Source", stored.source)
        if len(of_run := signals_of_run(home, stored.run_key)) > 1:
            steps = (f"{s.signal.kind}, {times.full(s.signal.timestamp)}" for s in of_run[::-1])
            text.field("Its run's signals", "\n".join(steps))
        if signal.skill_used:
            links.skill(signal.skill_used)
        with st.expander("As stored", type="compact"):
            as_json = signal.model_dump_json(indent=2, exclude_defaults=True)
            st.code(as_json, language="json", wrap_lines=True)
