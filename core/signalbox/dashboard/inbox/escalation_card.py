"""One escalation, or several that are answered as one, with all that each of them asks."""

import streamlit as st

from signalbox.dashboard import palette, text, times, typed
from signalbox.dashboard.inbox import card_fields, escalation_controls
from signalbox.home import Home
from signalbox.inbox.escalation_queries import get_escalation
from signalbox.inbox.folds import by_request
from signalbox.model.actor import Actor
from signalbox.model.escalation import Escalation, EscalationState
from signalbox.model.time import now
from signalbox.model.words import listed

_MOST_RUNS_LISTED = 10


def show(
    home: Home,
    actor: Actor,
    fold: list[Escalation],
    key: str,
    *,
    left: bool = False,
    ticked: bool = False,
) -> None:
    """Draw a card. One that has `left` the list keeps what was typed, and cannot send it.

    `key` names the card and its field. It must outlast every change to the fold, because a card
    with another key is built afresh in the browser.
    """
    with st.container(border=True, key=f"card-{key}"):
        with st.container(gap="xsmall"):
            if left:
                st.warning(f"Your answer was not sent. {text.escape(_fate(home, fold[0]), 600)}")
            else:
                _heading(fold, key, ticked=ticked)
            for number, alike in enumerate(by_request(fold)):
                _request(alike, f"{number}-{key}")
        with st.container(horizontal=True, gap="xsmall"):
            answer = escalation_controls.answer_field(actor, fold, key)
            if left:
                st.button("Discard", f"discard-{key}", on_click=typed.discard, args=(answer.key,))
            else:
                escalation_controls.buttons(home, actor, fold, key, answer)


def ending(escalation: Escalation) -> str:
    if escalation.closed_by:
        return f"{escalation.state} by {escalation.closed_by}"
    return "its run reported done"


def _fate(home: Home, shown: Escalation) -> str:
    present = get_escalation(home, shown.signal_id)
    if present.is_open:
        return f"This is {present.state}, but no longer listed or ticked here."
    return f"This closed: {ending(present)}." + (f" “{present.answer}”" if present.answer else "")


def _heading(fold: list[Escalation], key: str, *, ticked: bool) -> None:
    first = fold[0]
    badges = [palette.badge(first.severity)]
    for kind in dict.fromkeys(e.signal.kind for e in fold):
        if kind == "done":
            badges.append(palette.badge("done, but left you a decision", icon="help"))
        else:
            badges.append(palette.badge(kind, palette.NEUTRAL, explain=True))
    if any(e.signal.blocking for e in fold):
        badges.append(palette.badge("work has stopped", icon="pause"))
    if len(fold) > 1:
        together = "ticked" if ticked else "with the same cause"
        badges.append(palette.badge(f"{len(fold)} {together}", icon="stacks"))
    for name in dict.fromkeys(e.claimed_by for e in fold if e.claimed_by):
        badges.append(palette.badge(f"claimed by {name}", palette.ACTIVE, "person"))
    if first.state is EscalationState.SNOOZED and first.snoozed_until:
        badges.append(palette.badge(f"back {times.ago(first.snoozed_until)}", icon="snooze"))
    raised_at = min(e.raised_at for e in fold)
    waited = f"waiting {times.span(now() - raised_at)}" if raised_at <= now() else "dated ahead"
    with st.container(key=f"edge-{palette.tone_of(first.severity)}-{key}"):
        card_fields.top_line(badges, waited, raised_at)


def _request(alike: list[Escalation], key: str) -> None:
    first, signal = alike[0], alike[0].signal
    with st.container(gap="xxsmall", key=f"request-{key}"):
        card_fields.headline(first.cause or signal.requested_action or "No reason given")
        if len(alike) == 1:
            st.caption(card_fields.origin(signal, first.run_id))
        else:
            desks = listed(list(dict.fromkeys(e.agent_name for e in alike)))
            project = f" · {first.project}" if first.project else ""
            st.caption(text.escape(f"Asked {len(alike)} times by {desks}{project}"))
    card_fields.fields(
        {
            "Blocked on": signal.blocked_on if signal.blocked_on != first.cause else None,
            "Tried": card_fields.bullets(signal.attempted),
            "Recommends": signal.recommendation,
            "Asks you to": signal.requested_action if first.cause else None,
        }
    )
    if len(alike) > 1:
        _runs(alike)


def _runs(alike: list[Escalation]) -> None:
    with st.expander(f"See all {len(alike)}", type="compact"):
        for member in alike[:_MOST_RUNS_LISTED]:
            origin = card_fields.origin(member.signal, member.run_id)
            st.caption(f"{member.severity} · {origin} · {times.ago(member.raised_at)}")
            if member.signal.attempted != alike[0].signal.attempted:
                text.field("Tried", card_fields.bullets(member.signal.attempted))
        if len(alike) > _MOST_RUNS_LISTED:
            st.caption(f"And {len(alike) - _MOST_RUNS_LISTED} more that ask the same.")
        st.caption("To treat some differently, turn on “Several at once”.")
