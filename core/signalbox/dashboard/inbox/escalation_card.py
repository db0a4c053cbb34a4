"""One escalation, or several that are handled as one, with all that an operator can do."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, palette, text, times
from signalbox.dashboard.inbox import parts
from signalbox.model.actor import Actor, Role
from signalbox.model.base import stable_id
from signalbox.model.escalation import Escalation, EscalationState
from signalbox.model.time import now
from signalbox.workflows.actions import escalations
from signalbox.workflows.home import Home
from signalbox.workflows.queries.escalations import fold_by_cause

_MOST_MEMBERS_SHOWN = 10


def show(home: Home, actor: Actor, fold: list[Escalation], key: str) -> None:
    """`key` must outlast changes to the fold, or what is typed in its card is lost."""
    key, first = stable_id(key), fold[0]
    causes = len(fold_by_cause(fold))
    with st.form(f"escalation-{key}", enter_to_submit=True):
        with st.container(gap="xsmall"):
            _heading(fold, causes)
            if causes == 1:
                parts.headline(first.cause or first.signal.requested_action or "No reason given")
            if len(fold) == 1:
                st.caption(parts.origin(first.signal, first.run_id))
            else:
                desks = ", ".join(dict.fromkeys(e.agent_name for e in fold))
                st.caption(text.escape(desks, 200))
            if causes == 1:
                _details(first)
            if len(fold) > 1:
                _members(fold)
        _controls(home, actor, fold, key)


def _heading(fold: list[Escalation], causes: int) -> None:
    first = fold[0]
    badges = [palette.badge(first.severity)]
    badges += [palette.badge(kind) for kind in dict.fromkeys(e.signal.kind for e in fold)]
    if len(fold) > 1:
        together = "with the same cause" if causes == 1 else "ticked"
        badges.append(palette.badge(f"{len(fold)} {together}", icon="stacks"))
    for name in dict.fromkeys(e.claimed_by for e in fold if e.claimed_by):
        badges.append(palette.badge(f"claimed by {name}", palette.ACTIVE, "person"))
    if first.state is EscalationState.SNOOZED and first.snoozed_until:
        badges.append(palette.badge(f"back {times.ago(first.snoozed_until)}", icon="snooze"))
    if any(e.signal.blocking for e in fold):
        badges.append(palette.badge("work has stopped", icon="pause"))
    raised_at = min(e.raised_at for e in fold)
    waited = f"waiting {times.span(now() - raised_at)}" if raised_at <= now() else "dated ahead"
    parts.top_line(badges, palette.MEANINGS.get(first.signal.kind), waited, raised_at)


def _details(escalation: Escalation) -> None:
    signal = escalation.signal
    parts.fields(
        {
            "Blocked on": signal.blocked_on if signal.blocked_on != escalation.cause else None,
            "Tried": parts.bullets(signal.attempted),
            "Recommends": signal.recommendation,
            "Asks you to": signal.requested_action if escalation.cause else None,
        }
    )


def _members(fold: list[Escalation]) -> None:
    with st.expander(f"See all {len(fold)}", type="compact"):
        for member in fold[:_MOST_MEMBERS_SHOWN]:
            with st.container(border=True, gap="xsmall"):
                origin = parts.origin(member.signal, member.run_id)
                st.caption(f"{member.severity} · {origin} · {times.ago(member.raised_at)}")
                text.plain(member.cause)
                _details(member)
        if len(fold) > _MOST_MEMBERS_SHOWN:
            st.caption(f"And {len(fold) - _MOST_MEMBERS_SHOWN} more.")
        st.caption("To treat some differently, turn on “Several at once”.")


def _controls(home: Home, actor: Actor, fold: list[Escalation], key: str) -> None:
    seen = {e.signal_id: e.version for e in fold}
    them = text.count(len(fold), "escalation")
    button = partial(actions.button, actor=actor, role=Role.OPERATOR, submit=True)
    answer = partial(escalations.answer, home, seen, actor=actor)
    st.text_area(
        "Your answer",
        key=f"answer-{key}",
        placeholder="Your answer to the agent" + ("s" if len(fold) > 1 else ""),
        label_visibility="collapsed",
        height=68,
        disabled=not actor.may(Role.OPERATOR),
    )
    with st.container(horizontal=True, gap="xsmall"):
        button(
            "Answer" if len(fold) == 1 else f"Answer all {len(fold)}",
            lambda: answer(st.session_state[f"answer-{key}"]),
            f"Answered {them}.",
            key=f"send-{key}",
            icon="send",
            type="primary",
        )
        advice = {e.signal.recommendation for e in fold}
        if len(advice) == 1 and (recommendation := advice.pop()):
            agreed = partial(answer, f"Go ahead as you recommend: {recommendation}")
            button("Agree", agreed, f"Answered {them}.", key=f"agree-{key}", icon="thumb_up")
        if all(e.claimed_by == actor.name for e in fold):
            release = partial(escalations.release, home, seen, actor=actor)
            button("Release", release, f"Released {them}.", key=f"claim-{key}", icon="person_off")
        else:
            is_taken = any(e.claimed_by not in (None, actor.name) for e in fold)
            claim = partial(escalations.claim, home, seen, actor=actor, take_over=is_taken)
            label = "Take over" if is_taken else "Claim"
            button(label, claim, f"Claimed {them}.", key=f"claim-{key}", icon="person")
        if fold[0].state is EscalationState.SNOOZED:
            wake = partial(escalations.wake, home, seen, actor=actor)
            button("Bring back", wake, f"Brought back {them}.", key=f"snooze-{key}", icon="alarm")
        else:
            snooze = partial(escalations.snooze, home, seen, actor=actor)
            button("Snooze 48 h", snooze, f"Snoozed {them}.", key=f"snooze-{key}", icon="snooze")
        resolve = partial(escalations.resolve, home, seen, actor=actor)
        button("Resolve", resolve, f"Resolved {them}.", key=f"resolve-{key}", icon="check")
