"""Approving several drafts as one pull request."""

from functools import partial

import streamlit as st

from signalbox.dashboard import actions, text, typed
from signalbox.dashboard.proposals import rendering
from signalbox.dashboard.proposals.decision_buttons import publish
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.proposals.review.actions import approve_together
from signalbox.proposals.review.queries import ProposalView, combined_diff


def show(home: Home, actor: Actor, drafts: list[ProposalView]) -> None:
    ready = {view.proposal_id: view for view in drafts if view.diff and not view.needs_answer}
    if len(ready) < 2:
        return
    with st.expander("Approve several as one pull request", key="together"):
        labels = {
            n: f"{text.shorten(rendering.headline(view), 90)} ({n})" for n, view in ready.items()
        }
        names = st.multiselect(
            "Drafts, in order",
            list(ready),
            format_func=typed.steady_labels("together-drafts", labels).__getitem__,
            key="together-drafts",
        )
        chosen = [ready[name] for name in names]
        for view in chosen:
            with st.expander(text.with_code(view.title), expanded=len(chosen) == 1):
                rendering.show_change(view)
        if len(chosen) > 1:
            try:
                rendering.show_diff(combined_diff(home, names))
            except InvalidInputError as error:
                text.error(error)
                return
            versions = {view.proposal_id: view.version for view in chosen}
            st.markdown(text.escape(f"Approving {chosen[0].effect}. Signalbox never merges."))
            actions.button(
                f"Approve these {len(chosen)}",
                partial(
                    publish,
                    home,
                    chosen[0],
                    lambda: approve_together(home, versions, actor=actor)[0],
                ),
                str,
                key="approve-together",
                actor=actor,
                role=Role.REVIEWER,
                seen=versions,
                icon="check",
                type="primary",
            )
