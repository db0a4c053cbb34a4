"""The buttons that decide a proposal. Each submits the version that was on screen."""

import shlex
from collections.abc import Callable
from functools import partial

import streamlit as st

from signalbox.dashboard import actions, jobs, links, text, typed
from signalbox.dashboard.proposals import editor
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.proposal import Decide, State
from signalbox.proposals.review import actions as proposals
from signalbox.proposals.review.queries import ProposalView, proposal_file


def show(home: Home, actor: Actor, view: ProposalView) -> None:
    with st.container(border=True):
        job = jobs.watch(home, _job_name(view))
        if job and job.running:
            return
        _show_standing(view)
        with st.container(horizontal=True):
            _show_moves(home, actor, view)
            if not view.is_attached:
                _show_download(home, view)


def _show_standing(view: ProposalView) -> None:
    if view.state is State.DRAFT:
        st.markdown(text.escape(f"Approving {view.effect}. Signalbox never merges."))
    else:
        st.markdown(f"**{text.escape(view.standing)}.**")
    if view.ref and view.destination.via == "github":
        st.link_button("View on GitHub", view.ref, icon=":material/open_in_new:", type="tertiary")
    elif view.ref and view.state is State.OPEN and view.destination.via == "git":
        st.code(f"git merge {shlex.quote(view.ref)}", language="bash")
    elif view.ref and view.state is State.OPEN:
        st.code(f"git apply {view.ref}" if view.diff else view.ref, language="bash")
    if view.builds_on and view.state is State.OPEN:
        links.proposal(view.builds_on, f"Merge {view.builds_on} first: it changes the same place")
    for other in view.together:
        if other != view.proposal_id:
            links.proposal(other, f"Approved together with {other}, and decided with it")
    if view.error:
        text.error(f"{view.error} Each cycle tries again.")
    for note in view.notes:
        st.warning(text.escape(note), icon=":material/warning:")


def _show_moves(home: Home, actor: Actor, view: ProposalView) -> None:
    name = view.proposal_id
    button = partial(actions.button, actor=actor, role=Role.REVIEWER, seen=view.version)

    def approve() -> ProposalView:
        return proposals.approve(home, name, actor=actor, seen_version=view.version)

    def approve_unless_answering() -> str:
        if editor.unsent_answer(view):
            raise InvalidInputError("Your answer is not saved yet. Save it, or clear it, first.")
        return publish(home, view, approve)

    if Decide.APPROVE in view.moves:
        label, look = (
            ("Approve without an answer", "secondary")
            if view.needs_answer
            else ("Approve", "primary")
        )
        button(label, approve_unless_answering, str, key=f"approve-{name}", icon="check", type=look)
    if Decide.RETRY in view.moves:
        retry = partial(publish, home, view, partial(proposals.retry, home, name, actor=actor))
        button("Retry", retry, str, key=f"retry-{name}", icon="refresh", type="primary")
    if Decide.COMPLETE in view.moves:
        _show_complete(home, actor, view)
    if Decide.EDIT in view.moves:
        editor.show_button(actor, view)
    if Decide.REJECT in view.moves:
        _show_reject(home, actor, view)


def _show_complete(home: Home, actor: Actor, view: ProposalView) -> None:
    name, is_off = view.proposal_id, not actor.may(Role.REVIEWER)
    with st.popover(
        "Mark complete", icon=":material/task_alt:", key=f"completing-{name}", disabled=is_off
    ):
        if view.destination.via == "git":
            st.warning("Signalbox has not seen this branch merged. A cycle notices when it is.")
        st.markdown("Verification counts the runs from now on, so the fix must be in use.")
        actions.button(
            "The fix is in",
            partial(proposals.complete, home, name, actor=actor),
            "Marked complete.",
            key=f"done-{name}",
            actor=actor,
            role=Role.REVIEWER,
            seen=view.version,
        )


def _show_reject(home: Home, actor: Actor, view: ProposalView) -> None:
    name, is_off = view.proposal_id, not actor.may(Role.REVIEWER)
    with st.popover(
        "Reject", icon=":material/close:", key=f"rejecting-{name}-{view.state}", disabled=is_off
    ):
        reason = typed.field("Why not?", f"reason-{name}", placeholder="Documented elsewhere")

        def reject() -> ProposalView:
            return proposals.reject(home, name, reason.text, actor=actor, seen_version=view.version)

        actions.button(
            "Reject it",
            reject,
            "Rejected. It will not be drafted again unless someone asks.",
            key=f"reject-{name}",
            actor=actor,
            role=Role.REVIEWER,
            seen=(view.version, view.state),
            sends=[reason],
        )


def _show_download(home: Home, view: ProposalView) -> None:
    name, content = proposal_file(home, view.proposal_id)
    label = "Download the patch" if view.diff else "Download as Markdown"
    st.download_button(label, content, name, on_click="ignore", icon=":material/download:")


def publish(home: Home, view: ProposalView, action: Callable[[], ProposalView]) -> str:
    if view.destination.via != "github":
        return f"{action().standing}."
    # GitHub wants a second between writes, which is too long to hold a page for.
    jobs.start(home, _job_name(view), lambda _: action())
    return "Sending it to GitHub."


def _job_name(view: ProposalView) -> str:
    return f"Publishing {view.proposal_id}"
