"""Follows a fix that was made outside Signalbox as if it were a proposal of its own."""

import re
from datetime import datetime

from signalbox.errors import ForbiddenMoveError, InvalidInputError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import Actor
from signalbox.model.entry import Entry
from signalbox.model.proposal import Destination, Proposal, ProposalKind, ProposalStep, State
from signalbox.proposals import states, writes
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.publishing.restore import without_text
from signalbox.proposals.review.actions import acting
from signalbox.proposals.review.queries import ProposalView, get_proposal
from signalbox.store import Connection, entries, proposals

_PULL_URL = re.compile(r"(https?://[^/]+)/([\w-]+/[\w.-]+)/pull/(\d+)(?:[/?#].*)?")


def attach(
    home: Home, entry_id: str, ref: str, *, actor: Actor, at: datetime | None = None
) -> ProposalView:
    """`ref` is a pull request's URL, a local branch, or an open proposal that fixes this too."""
    at, ref = at or time.now(), ref.strip()
    with acting(home, actor, "attach a fix"), home.store.lock(writes.LOCK):
        with home.store.read() as db:
            entry, other = entries.get(db, entry_id), proposals.find(db, ref)
        followed = without_text(home, entry, "", ProposalKind.PULL_REQUEST).but(is_attached=True)
        followed = _shared(followed, other) if other else _found(home, followed, entry, ref)
        with home.store.write() as db:
            proposal_id = _take_over(home, db, entries.get(db, entry.uid), followed, actor, at)
    return get_proposal(home, proposal_id)


def _shared(followed: Proposal, other: Proposal) -> Proposal:
    if other.state is not State.OPEN:
        raise InvalidInputError(
            f"{other.proposal_id} is {other.state}. Only an open proposal can be shared."
        )
    where = ("kind", "ref", "destination", "base", "commit", "changes")
    return followed.but(**{name: getattr(other, name) for name in where})


def _found(home: Home, followed: Proposal, entry: Entry, ref: str) -> Proposal:
    destinations, web_url = Destinations(home), home.settings.github.web_url
    if "://" not in ref:
        destination = destinations.holding(ref, entry.evidence.affected_skills)
        published = destinations.local_branch(destination).existing(ref)
        return followed.but(destination=destination, **published._asdict())
    url = _PULL_URL.fullmatch(ref)
    if not url or url[1].casefold() != web_url.casefold():
        raise InvalidInputError(
            f"That is not the URL of a pull request at {web_url}. For a fix that is made "
            "elsewhere, use `signalbox registry start`, and `complete` when it is in."
        )
    destination = Destination(via="github", repository=url[2])
    followed = followed.but(destination=destination, ref=f"{web_url}/{url[2]}/pull/{url[3]}")
    ending = destinations.publisher(destination).ending(followed)
    if ending and ending.state is State.CLOSED:
        raise InvalidInputError(f"{followed.ref} was closed without being merged.")
    return followed


def _take_over(
    home: Home, db: Connection, entry: Entry, followed: Proposal, actor: Actor, at: datetime
) -> str:
    """It replaces the entry's draft. A proposal that is under way has to be closed first."""
    live = proposals.find(db, states.live_id(entry) or "")
    if live and live.ref == followed.ref:
        return live.proposal_id
    if not states.awaits_a_fix(entry):
        raise ForbiddenMoveError(f"{entry.entry_id} is {entry.status}, so it needs no fix.")
    # An issue asks for a fix, so the fix may well arrive while it is open.
    if live and live.state is not State.DRAFT and live.kind is not ProposalKind.ISSUE:
        raise ForbiddenMoveError(
            f"{live.proposal_id} is under way for {entry.entry_id}. Reject or close it first."
        )
    if live:
        reason = f"Replaced by {followed.ref}"
        writes.advance(home, db, live, State.WITHDRAWN, actor=actor, at=at, reason=reason)
    step = ProposalStep(at=at, actor=actor.name, what="attached")
    followed = followed.after(step, proposal_id=states.next_id(entry), drafted_at=at)
    return writes.advance(home, db, followed, State.OPEN, actor=actor, at=at).proposal_id
