"""Buttons that rate a session, and each of its skill runs."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, links, times
from signalbox.home import Home
from signalbox.inbox.review_actions import RATINGS, unrate
from signalbox.model.actor import Actor, Role
from signalbox.model.session import SessionRow
from signalbox.model.words import counted, rounded
from signalbox.sessions.ratings import Rateable, rate, rateable_in

_MOST_RUNS = 20


def show(home: Home, actor: Actor, session: SessionRow) -> None:
    whole, *runs = rateable_in(home, session)
    label = "Rate this session" + (f" or its {counted(len(runs), 'skill run')}" if runs else "")
    with st.expander(label, type="compact", key=f"rating-{session.run_id}"):
        st.caption("From 0 (unusable) to 5 (needed no change).")
        for what in (whole, *runs[:_MOST_RUNS]):
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
                _show_row(home, actor, what)


def _show_row(home: Home, actor: Actor, what: Rateable) -> None:
    with st.container(width=380):
        if what.skill:
            cost = f" · {rounded(what.tokens)} tokens" if what.tokens else ""
            links.skill(what.skill, f"{what.skill} · {times.local(what.at):%H:%M}{cost}")
        else:
            st.markdown("The whole session")
    if what.rating is not None:
        st.markdown(f"Rated **{what.rating:g}** of 5")
        return
    for rating in RATINGS:
        actions.button(
            str(rating),
            partial(rate, home, what, rating, actor=actor),
            f"Rated {rating} of 5.",
            key=f"rate-{rating}-{what.key}",
            actor=actor,
            role=Role.OPERATOR,
            undo=partial(unrate, home, actor=actor),
        )
