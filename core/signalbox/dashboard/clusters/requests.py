"""What people keep asking for: each is written down with a line, or dismissed."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, filters, links, text, times, typed
from signalbox.dashboard.sessions import moments
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.scan import Request
from signalbox.model.words import counted
from signalbox.sessions.queries import moments_of
from signalbox.triage.group_actions import Corrected, confirm_group, dismiss_group
from signalbox.triage.group_queries import list_requests

_PAGE = 5
_QUOTES = 3
_JUST_DRAFTED = "request-just-drafted"


def show_requests(home: Home, actor: Actor) -> None:
    with st.container():
        if drafted := st.session_state.get(_JUST_DRAFTED):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(
                    ":green[:material/check_circle:] Your line is drafted.", width="content"
                )
                links.proposal(drafted, "Review and approve it")
    if not (waiting := list_requests(home)):
        st.caption("No request waits. A scan lists what people have said in several sessions.")
        return
    st.caption("The likeliest corrections come first. A dismissed request is not offered again.")
    cards = st.container()
    offset = filters.page(len(waiting), _PAGE)
    for request in waiting[offset : offset + _PAGE]:
        with cards.container(border=True, key=f"asked-{request.group_id}", gap="xsmall"):
            _show_request(home, request)
            show_decision(home, actor, request.group_id)


def show_decision(home: Home, actor: Actor, group_id: str) -> None:
    def confirm() -> Corrected:
        if not line.text.strip():
            raise InvalidInputError("Write what agents should do. That line becomes the draft.")
        return confirm_group(home, group_id, line=line.text, actor=actor)

    def report(done: Corrected) -> str:
        drafts = done.entry.proposals if done.entry else ()
        st.session_state[_JUST_DRAFTED] = drafts[-1].proposal_id if drafts else None
        filters.put(group=None, view="requests")
        return "Confirmed."

    line = typed.field(
        "What should agents do?",
        f"line-{group_id}",
        placeholder="Run `make check` before you push.",
    )
    button = partial(actions.button, actor=actor, role=Role.REVIEWER)
    with st.container(horizontal=True, vertical_alignment="center"):
        button(
            "Confirm and draft",
            confirm,
            report,
            key=f"write-{group_id}",
            sends=[line],
            type="primary",
        )
        dismiss = partial(dismiss_group, home, group_id, actor=actor)
        button("Dismiss", dismiss, "Dismissed.", key=f"drop-{group_id}")
        if filters.get("group") != group_id:
            links.group(group_id, "Read all, or split")


def _show_request(home: Home, request: Request) -> None:
    st.markdown(f"**{text.with_code(request.summary, 200)}**")
    st.caption(f"{counted(request.count, 'session')} · last on {times.day(request.last_seen)}")
    said = moments_of(home, request.group_id)
    best_last = sorted(said, key=lambda item: (item.text in request.quotes, item.timestamp))
    one_a_session = list({item.run_id: item for item in best_last}.values())
    one_a_session.sort(key=lambda item: item.text not in request.quotes)
    moments.show(one_a_session[:_QUOTES], request.group_id)
