"""The escalations: open, snoozed or closed, as cards or as a table."""

import streamlit as st

from signalbox.dashboard import empty, filters, tables, text, times, typed
from signalbox.dashboard.inbox import escalation_card
from signalbox.dashboard.inbox.escalation_controls import is_being_answered
from signalbox.home import Home
from signalbox.inbox import escalation_queries
from signalbox.inbox.folds import Folds, fold
from signalbox.model.actor import Actor
from signalbox.model.escalation import Escalation, EscalationPage
from signalbox.model.time import now

_MOST_LOADED = 200
_CLOSED_ON_A_PAGE = 15
_CARDS_AT_FIRST = 5


def show(home: Home, actor: Actor, *, others_wait: bool) -> None:
    """`others_wait` says that patterns or drafts wait for a person, so that all is not clear."""
    waiting = escalation_queries.open_escalations(home, limit=_MOST_LOADED)
    snoozed = escalation_queries.open_escalations(home, limit=_MOST_LOADED, snoozed=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Needs you", anchor=False, width="stretch")
        several = filters.toggle("Several at once", "several", help="Tick rows in a table.")
        states = {
            "open": f"Open · {waiting.total:,}",
            "snoozed": f"Snoozed · {snoozed.total:,}",
            "closed": "Closed",
        }
        state = filters.switch("Escalations", "state", states)
    queue = snoozed if state == "snoozed" else waiting
    if state == "closed":
        _closed(home)
        return
    if not several:
        _cards(home, actor, queue, state)
    else:
        with st.container():
            ticked = _table(home, queue, snoozed=state == "snoozed") if queue.items else []
        _ticked_cards(home, actor, ticked)
    if queue.items:
        return
    if state == "snoozed":
        st.caption("Nothing is snoozed.")
    elif others_wait or snoozed.total:
        st.caption("No call from an agent is open. New ones appear here by themselves.")
    else:
        empty.all_clear("No agent is waiting for a person.", "New calls appear here by themselves.")


def _cards(home: Home, actor: Actor, queue: EscalationPage, state: str) -> None:
    # A card that moves in the document loses the keyboard in mid-sentence. So each keeps the slot
    # that it was first drawn in, even if newcomers outrank it, and a style puts them in order.
    slots: Folds = st.session_state.setdefault(f"escalation-slots-{state}", {})
    answering = [key for key in slots if is_being_answered(key)]
    shown = {key: [e.signal_id for e in members] for key, members in slots.items()}
    folds = fold(queue.items, shown, answering)
    slots |= {key: folds[key] for key in (*list(folds)[:_CARDS_AT_FIRST], *slots) if key in folds}
    with st.container(key="escalations"):
        for key, members in slots.items():
            if key in folds or key in answering:
                escalation_card.show(home, actor, members, key, left=key not in folds)
            else:
                st.empty()
    ranks = (
        f".st-key-escalations > :has(.st-key-card-{key}) {{ order: {rank} }}"
        for rank, key in enumerate(folds, 1)
        if key in slots
    )
    st.html(f"<style>{' '.join(ranks)}</style>")
    left = queue.total - sum(len(members) for key, members in folds.items() if key in slots)
    if hidden := [key for key in folds if key not in slots]:
        st.button(
            f"Show more ({left:,} waiting)",
            key="more-escalations",
            icon=":material/expand_more:",
            on_click=slots.update,
            args=({key: folds[key] for key in hidden[: 2 * _CARDS_AT_FIRST]},),
        )
    elif left:
        st.caption(f"{left:,} more are waiting. “Several at once” lists them all.")


def _table(home: Home, queue: EscalationPage, *, snoozed: bool) -> list[Escalation]:
    """Draw the queue as a table, and return the escalations that are ticked."""
    st.caption("Tick the ones to act on. This table does not refresh by itself.")
    listed = queue.items
    if offset := filters.page(queue.total, _MOST_LOADED, "queue_page"):
        further = escalation_queries.open_escalations(
            home, limit=_MOST_LOADED, offset=offset, snoozed=snoozed
        )
        listed = further.items
    rows = [
        {
            "Severity": e.severity,
            "Kind": e.signal.kind,
            "Waiting": times.span(now() - e.raised_at),
            "Desk": e.agent_name,
            "Project": e.project,
            "Cause": e.cause,
            "Asks you to": e.signal.requested_action,
            "Claimed by": e.claimed_by,
            "Run": e.run_id,
        }
        for e in listed
    ]
    ids = [e.signal_id for e in listed]
    ticked = tables.show(
        rows,
        "escalations",
        select="multi-row",
        ids=ids,
        columns={"Cause": st.column_config.TextColumn(width="large")},
    )
    return [listed[n] for n in ticked]


def _ticked_cards(home: Home, actor: Actor, ticked: list[Escalation]) -> None:
    """Draw a card for the ticked, and one for each answer that was begun for others."""
    current = typed.key_for_ticked("ticked", [e.signal_id for e in ticked])
    with st.container(key="escalations"):
        for key, ids in typed.meant_for("ticked").items():
            if ticked and key == current:
                escalation_card.show(home, actor, ticked, key, ticked=True)
            elif is_being_answered(key):
                meant = [escalation_queries.get_escalation(home, name) for name in ids]
                escalation_card.show(home, actor, meant, key, left=True)
            else:
                st.empty()


def _closed(home: Home) -> None:
    st.caption(f"The latest {_MOST_LOADED}. One that its own run closed is listed after a cycle.")
    closed = escalation_queries.closed_escalations(home, _MOST_LOADED)
    cards = st.container(gap="xsmall")
    offset = filters.page(len(closed), _CLOSED_ON_A_PAGE, "closed_page")
    for each in closed[offset : offset + _CLOSED_ON_A_PAGE]:
        with cards.container(border=True, gap="xxsmall"):
            st.markdown(f"**{text.with_code(each.cause or 'No reason given', 600)}**")
            when = times.ago(each.closed_at or each.raised_at)
            told = f"told {times.ago(each.delivered_at)}" if each.delivered_at else None
            closing = f"{escalation_card.ending(each)} {when}"
            facts = (each.agent_name, each.project, f"run {each.run_id}", closing, told)
            st.caption(text.escape(" · ".join(filter(None, facts))))
            text.field("It asked to", each.signal.requested_action)
            text.field("Answer", each.answer)
    if closed:
        tables.export_button(list(map(_closed_row, closed)), "closed-escalations")
    else:
        st.caption("None has been closed yet.")


def _closed_row(closed: Escalation) -> dict[str, object]:
    return {
        "Closed": closed.closed_at,
        "How": escalation_card.ending(closed),
        "Project": closed.project,
        "Desk": closed.agent_name,
        "Run": closed.run_id,
        "Cause": closed.cause,
        "Request": closed.signal.requested_action,
        "Answer": closed.answer,
        "Delivered": closed.delivered_at,
    }
