"""Handing a problem to a coding agent, and following what comes of it."""

import streamlit as st

from signalbox.dashboard import actions, filters, text, typed
from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.proposals.review.attach import attach
from signalbox.proposals.review.hand_off import prompt_for
from signalbox.proposals.review.queries import ProposalView


def show(home: Home, actor: Actor, view: ProposalView, *, is_advised: bool) -> None:
    panel = st.expander(
        "Hand it to a coding agent",
        expanded=is_advised or bool(typed.unsent(_ref_key(view))),
        icon=":material/smart_toy:",
        key=f"hand-off-{view.proposal_id}-{is_advised}",
        on_change="rerun",
    )
    if not panel.open:
        return
    with panel:
        st.caption("For a fix that is more than a sentence. Copy this brief to your agent.")
        try:
            st.code(prompt_for(home, view.proposal_id), language=None, wrap_lines=True, height=140)
        except SignalboxError as error:
            text.error(error)
        _show_attach(home, actor, view)


def _ref_key(view: ProposalView) -> str:
    return f"ref-{view.proposal_id}"


def _show_attach(home: Home, actor: Actor, view: ProposalView) -> None:
    def follow() -> None:
        attached = attach(home, view.entry_id or "", ref.text, actor=actor)
        filters.put(proposal=attached.proposal_id)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Then follow its pull request or branch, or another proposal that fixes this too"
        ref = typed.field(label, _ref_key(view), placeholder="URL, branch or id")
        actions.button(
            "Attach",
            follow,
            "Attached. Verification starts when it is merged.",
            key=f"attach-{view.proposal_id}",
            actor=actor,
            role=Role.REVIEWER,
            seen=view.state,
            sends=[ref],
            icon="link",
        )
