"""One proposal: its evidence and diff beside each other, with the decision above them."""

import streamlit as st

from signalbox.dashboard import links, text, times
from signalbox.dashboard.proposals import decision_buttons, editor, hand_off, rendering
from signalbox.dashboard.proposals.queue import most_urgent_first
from signalbox.dashboard.sessions import moments
from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.proposal import ProposalKind, State
from signalbox.proposals.review.queries import ProposalView, get_proposal, list_proposals
from signalbox.proposals.wording.safe_text import body_text
from signalbox.registry.queries import get_entry
from signalbox.triage.entry_queries import observed_problem


def show(home: Home, actor: Actor, proposal_id: str) -> None:
    try:
        view = get_proposal(home, proposal_id)
    except NotFoundError:
        text.error(f"No proposal is named {text.shorten(proposal_id, 60)}.")
        links.link("All proposals", "proposals", "arrow_back")
        return
    _show_links(home, view)
    with st.container(gap="xsmall"):
        st.subheader(body_text(view.title), anchor=False)
        rendering.show_badges(view)
        labels, assignee = ", ".join(view.labels), view.assignee or "nobody"
        st.caption(text.escape(f"Labels: {labels} · Assignee: {assignee} · {view.proposal_id}"))

    _show_decision(home, actor, view)
    rendering.show_change(view)
    if view.entry_id and (problem := observed_problem(home, get_entry(home, view.entry_id))):
        st.caption("Where it happened")
        moments.show(problem.examples, view.proposal_id)
    _show_history(view)


def _show_decision(home: Home, actor: Actor, view: ProposalView) -> None:
    """Where a line would not fix it, the ways to a real fix come before Approve."""
    editor.show_leftovers(view)
    if editor.is_open(view):
        editor.show(home, actor, view)
        return
    is_draft = view.state is State.DRAFT
    wants_more = is_draft and (view.needs_answer or bool(view.already_said))
    if is_draft and view.needs_answer:
        editor.show_question(home, actor, view)
    if wants_more:
        hand_off.show(home, actor, view, is_advised=True)
    decision_buttons.show(home, actor, view)
    is_asking = view.state is State.OPEN and view.kind is ProposalKind.ISSUE
    if view.entry_id and not wants_more and (is_draft or is_asking):
        hand_off.show(home, actor, view, is_advised=False)


def _show_links(home: Home, view: ProposalView) -> None:
    waiting = most_urgent_first(list_proposals(home, [State.DRAFT]))
    ids = [each.proposal_id for each in waiting]
    place = ids.index(view.proposal_id) if view.proposal_id in ids else -1
    others = [name for name in ids[place + 1 :] + ids[: place + 1] if name != view.proposal_id]
    with st.container(horizontal=True):
        links.link("All proposals", "proposals", "arrow_back")
        if view.entry_id:
            links.entry(view.entry_id, f"All evidence in {view.entry_id}")
        if others:
            links.proposal(others[0], f"Next draft ({len(others)} more)")


def _show_history(view: ProposalView) -> None:
    lines = [
        " · ".join(filter(None, (times.full(step.at), step.what, step.actor, step.reason)))
        for step in view.history
    ]
    text.field("History", "\n".join(lines))
