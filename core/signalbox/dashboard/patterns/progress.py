"""What has been done about an entry: its fix, whether that worked, and its history."""

import streamlit as st

from signalbox.dashboard import links, palette, tables, text, times
from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.model.entry import Entry, EntryKind, Move, ProposalRef, Status, Verification
from signalbox.proposals.review.queries import get_proposal, reason_for_no_draft
from signalbox.registry.queries import get_entry
from signalbox.registry.savings import saving_of
from signalbox.triage.entry_queries import ACTIVE

_HAPPENED = {
    Move.DETECT: "Detected",
    Move.ACKNOWLEDGE: "Acknowledged",
    Move.START: "Fix started",
    Move.COMPLETE: "Fix completed",
    Move.ABANDON: "Closed without the fix",
    Move.VERIFY: "Fix verified",
    Move.RELAPSE: "The fix did not hold",
    Move.WONT_FIX: "Marked wont-fix",
    Move.REOPEN: "Reopened",
    Move.UNLINK: "Unlinked from the commit",
    Move.RECUR: "Came back",
    Move.SUPERSEDE: "Merged into another entry",
    Move.WITHDRAW: "Withdrawn as a false group",
    Move.EDIT: "Changed",
}


def show(home: Home, entry: Entry) -> None:
    if entry.verification:
        _verification(home, entry, entry.verification)
    _action(home, entry)
    _history(entry)


def _verification(home: Home, entry: Entry, check: Verification) -> None:
    with st.container(border=True, gap="xsmall"):
        st.subheader("Did the fix work?", anchor=False)
        if entry.status is Status.VERIFYING:
            st.progress(check.share_done, f"Checking: {check.share_done:.0%}")
            text.field("Still needed", "\n".join(check.missing))
        elif entry.status is Status.RESOLVED:
            palette.show_badges(palette.badge("Yes, it held", palette.GOOD, "check_circle"))
        else:
            palette.show_badges(palette.badge("No, it came back", palette.BAD, "replay"))
        text.field("Hit it", check.counts)
        if saving := saving_of(home, entry):
            text.field("Saved so far", saving.text)
        if entry.kind in (EntryKind.STALE_TOOL, EntryKind.OBSERVED):
            return  # Neither comes from runs that have scores.
        before, after = check.before, check.after
        rows = {
            "Runs of its skills": (before.runs, after.runs),
            "Confidence": (before.confidence, after.confidence),
            "Outcome quality": (before.quality, after.quality),
        }
        lines = [f"| {name} | {_score(b)} | {_score(a)} |" for name, (b, a) in rows.items()]
        st.markdown("\n".join(["| | Before | After |", "|---|--:|--:|", *lines]))
        st.caption("The verdict rests on whether the problem recurs, not on these scores.")


def _score(value: float | None) -> str:
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.1f}"


def _action(home: Home, entry: Entry) -> None:
    with st.container(border=True, gap="xsmall"):
        st.subheader("Action", anchor=False)
        standings = {ref.proposal_id: _standing(home, ref) for ref in entry.proposals}
        is_current = entry.status in ACTIVE or not entry.proposals
        if survivor := entry.resolution.superseded_by:
            _link_to_survivor(home, survivor)
        elif reason := reason_for_no_draft(home, entry):
            text.field("Why there is no draft", f"{reason}.")
        elif is_current and entry.action_taken not in standings.values():
            text.plain(entry.action_taken)
        text.field("Where", entry.action_ref)
        if entry.status is Status.VERIFYING and not entry.verification:
            checker = "A clean probe" if entry.kind is EntryKind.STALE_TOOL else "A later cycle"
            st.caption(f"{checker} will show whether the fix worked.")
        for proposal_id, standing in standings.items():
            links.proposal(proposal_id, f"{standing} ›")


def _standing(home: Home, ref: ProposalRef) -> str:
    try:
        return get_proposal(home, ref.proposal_id).standing
    except NotFoundError:
        return f"Proposal in another clone: {ref.state}"


def _link_to_survivor(home: Home, uid: str) -> None:
    try:
        survivor = get_entry(home, uid)
    except NotFoundError:
        st.caption("Merged into an entry that this registry does not have.")
        return
    links.entry(survivor.entry_id, f"Continues as {survivor.entry_id}")
    text.plain(survivor.pattern_summary)


def _history(entry: Entry) -> None:
    with st.container(border=True, gap="xsmall"):
        st.subheader("History", anchor=False)
        for event in reversed(entry.history):
            with st.container(gap=None):
                dot = f":{palette.tone_of(event.status)}[●]"
                st.markdown(f"{dot} **{_HAPPENED[event.move]}**")
                st.caption(text.escape(f"{event.actor} · {times.full(event.at)}"))
                if event.reason:
                    text.plain(event.reason)
        tables.export_button([dict(event) for event in entry.history], f"{entry.entry_id}-history")
