"""What can happen to a proposal, and how to say where it stands."""

from signalbox.errors import ForbiddenMoveError
from signalbox.model.base import stable_id
from signalbox.model.entry import Entry, Status
from signalbox.model.proposal import LIVE, Decide, Proposal, ProposalKind, State

_AWAITING_A_FIX = (Status.DETECTED, Status.ACKNOWLEDGED, Status.IN_PROGRESS)
_ENDINGS = {
    State.DRAFT: "drafted; waiting for approval",
    State.APPROVED: "approved; not published yet",
    State.MERGED: "merged",
    State.DONE: "completed",
    State.CLOSED: "closed without the fix",
    State.REJECTED: "rejected as a draft",
    State.WITHDRAWN: "withdrawn",
}


def next_id(entry: Entry) -> str:
    """The same in every clone, so that no two of them publish the same draft twice."""
    return f"prop-{stable_id(entry.uid, len(entry.proposals), length=10)}"


def awaits_a_fix(entry: Entry) -> bool:
    return entry.status in _AWAITING_A_FIX


def live_id(entry: Entry) -> str | None:
    return next((ref.proposal_id for ref in entry.proposals if ref.state in LIVE), None)


def can_request_draft(entry: Entry) -> bool:
    return awaits_a_fix(entry) and not live_id(entry)


def is_moot(proposal: Proposal, entry: Entry | None) -> bool:
    """Whether it is a draft for an entry that was fixed, merged or given up meanwhile."""
    return proposal.state is State.DRAFT and entry is not None and not awaits_a_fix(entry)


def as_it_stands(proposal: Proposal, entry: Entry | None) -> Proposal:
    """A moot draft is withdrawn from that moment, though only the next cycle records it."""
    return proposal.but(state=State.WITHDRAWN) if is_moot(proposal, entry) else proposal


def moves(proposal: Proposal) -> tuple[Decide, ...]:
    if proposal.state is State.DRAFT:
        return Decide.APPROVE, Decide.EDIT, Decide.REJECT
    if proposal.state is State.APPROVED:
        return Decide.RETRY, Decide.REJECT
    # What is open on GitHub is decided there.
    if proposal.state is State.OPEN and proposal.destination.via != "github":
        return Decide.COMPLETE, Decide.REJECT
    return ()


def require(proposal: Proposal, move: Decide) -> None:
    allowed = moves(proposal)
    if move in allowed:
        return
    others = f"You can {' or '.join(allowed)} it." if allowed else "It has ended."
    if proposal.state is State.OPEN and not allowed:
        others = f"Merge or close it at {proposal.ref}."
    raise ForbiddenMoveError(
        f"Cannot {move} {proposal.proposal_id}, whose state is {proposal.state}. {others}"
    )


def standing(proposal: Proposal) -> str:
    """What has really been done, in a few words."""
    via = proposal.destination.via
    changes = {"github": "Pull request", "git": "Branch", "download": "Patch"}
    noun = "Issue" if proposal.kind is ProposalKind.ISSUE else changes[via]
    if noun == "Branch" and not proposal.ref:
        noun = "Change"
    if proposal.state is not State.OPEN:
        return f"{noun} {_ENDINGS[proposal.state]}"
    if proposal.is_attached:
        return f"{noun} attached; waiting for the fix to land"
    opened = {"github": "opened", "git": "made; waiting to be merged"}
    return f"{noun} {opened.get(via, 'approved and saved as a file; waiting for a person')}"


def effect_of_approval(proposal: Proposal) -> str:
    """Completes the sentence "Approving…"."""
    is_issue = proposal.kind is ProposalKind.ISSUE
    via, repository = proposal.destination.via, proposal.destination.repository
    if via == "github":
        return f"opens {'an issue' if is_issue else 'a pull request'} in {repository} on GitHub"
    if via == "git":
        return f"makes a branch in {repository or 'this repository'}"
    return f"saves {'the issue as Markdown' if is_issue else 'a patch'} for a person to take on"
