"""What waits for review, what is open, and how the rest ended."""

from datetime import datetime

import streamlit as st

from signalbox.dashboard import empty, filters, links, tables, text, times
from signalbox.dashboard.proposals import combined_approval, rendering
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.dimension import TOOL_DRIFT
from signalbox.model.proposal import ProposalKind, State
from signalbox.model.words import counted
from signalbox.proposals.review.queries import ProposalView, list_proposals
from signalbox.proposals.wording.safe_text import body_text

_CARDS = 15
_VIEWS = {
    "review": ("To review", (State.DRAFT,)),
    "open": ("Under way", (State.APPROVED, State.OPEN)),
    "ended": ("Ended", tuple(state for state in State if not state.is_live)),
}


def show(home: Home, actor: Actor) -> None:
    everything = list_proposals(home)
    if not everything:
        next_step = "A cycle drafts one for each pattern that calls for a fix."
        empty.explain(home, actor, "There are no proposals.", next_step)
        return
    rows = {name: [p for p in everything if p.state in its] for name, (_, its) in _VIEWS.items()}
    labels = {name: f"{label} ({len(rows[name])})" for name, (label, _) in _VIEWS.items()}
    view = filters.switch("View", "view", labels)
    if failed := sum(p.state is State.APPROVED and bool(p.error) for p in everything):
        st.warning(
            f"{counted(failed, 'approved proposal')} could not be published. "
            "The cause is under **Under way**.",
            icon=":material/sync_problem:",
        )
    if not rows[view] and view == "review":
        empty.all_clear("No draft is waiting.", "You can ask for one on the Patterns page.")
    elif view == "ended":
        _show_table(sorted(rows[view], key=_last_change, reverse=True))
    else:
        if view == "review":
            combined_approval.show(home, actor, most_urgent_first(rows[view]))
        _show_cards(most_urgent_first(rows[view]))


def most_urgent_first(views: list[ProposalView]) -> list[ProposalView]:
    return sorted(
        views, key=lambda v: (not v.error, -(v.severity.rank if v.severity else -1), -v.runs)
    )


def _last_change(view: ProposalView) -> datetime:
    return view.history[-1].at if view.history else view.drafted_at


def _show_cards(views: list[ProposalView]) -> None:
    if not views:
        st.caption("Nothing is under way. An approved draft shows here until it ends.")
        return
    cards = st.container()
    offset = filters.page(len(views), _CARDS)
    for view in views[offset : offset + _CARDS]:
        with cards.container(border=True, gap="xsmall"):
            rendering.show_badges(view)
            st.markdown(f"**{body_text(rendering.headline(view))}**")
            if view.kind is ProposalKind.PULL_REQUEST and view.guidance and not view.needs_answer:
                st.markdown(text.with_code(view.guidance.removeprefix("- "), 240))
            st.caption(" · ".join(text.escape(fact) for fact in _facts(view) if fact))
            if view.error:
                text.error(view.error)
            links.proposal(view.proposal_id, "Review" if view.state is State.DRAFT else "Details")
    tables.export_button([_row(view) for view in views], "proposals")


def _facts(view: ProposalView) -> list[str | None]:
    noun = "lesson" if view.kind is ProposalKind.NEW_SKILL else "run"
    noun = "routine" if TOOL_DRIFT in view.labels else noun
    return [
        counted(view.runs, noun) if view.runs else None,
        view.ref or ", ".join(view.files),
        view.assignee and f"for {view.assignee}",
        f"drafted {times.ago(view.drafted_at)}",
    ]


def _show_table(views: list[ProposalView]) -> None:
    ids = [view.proposal_id for view in views]
    wide = st.column_config.TextColumn(width=300)
    # The export has the hidden ones too.
    columns = {"Title": wide, "Reason": wide, "Kind": None, "Entry": None, "Proposal": None}
    columns |= {"Where": None}
    rows = [_row(view) for view in views]
    if rows:
        st.caption("Select a row to open it.")
    if chosen := tables.show(rows, "proposals", columns=columns, select="single-row", ids=ids):
        filters.put(proposal=ids[chosen[0]])
        st.rerun()


def _row(view: ProposalView) -> dict[str, object]:
    last = view.history[-1] if view.history else None
    return {
        "Title": rendering.headline(view),
        "State": view.state,
        "When": last.at if last else None,
        "By": last.actor if last else None,
        "Reason": last.reason if last else None,
        "Kind": rendering.KINDS[view.kind],
        "Where": view.ref,
        "Entry": view.entry_id,
        "Proposal": view.proposal_id,
    }
