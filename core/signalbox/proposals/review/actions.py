"""What a reviewer does with proposals. `seen_version` is the version that they were shown."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from signalbox.errors import ForbiddenMoveError, InvalidInputError, StaleViewError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.intake import IntakeResult
from signalbox.model.proposal import Decide, Proposal, ProposalStep, State
from signalbox.proposals import states, writes
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.drafting import due as drafting
from signalbox.proposals.drafting.compose import Composer
from signalbox.proposals.new_skills.skill_ideas import skill_exists
from signalbox.proposals.publishing import combine, publish
from signalbox.proposals.publishing.follow_up import restack
from signalbox.proposals.publishing.restore import restore_proposals
from signalbox.proposals.review import reviewer_edits
from signalbox.proposals.review.queries import ProposalView, get_proposal
from signalbox.registry.mirror import in_step
from signalbox.registry.writes import queue_file
from signalbox.signals.intake import take_in_values
from signalbox.store import Connection, entries, proposals

_MAY_REMAIN = (
    "Publishing had begun. Close or delete any branch, pull request or issue that it left."
)


def request_draft(
    home: Home, entry_id: str, *, actor: Actor, at: datetime | None = None
) -> ProposalView:
    """Draft a first or a follow-up fix. An entry that has a live proposal gets no second one."""
    with acting(home, actor, "ask for a draft"):
        with home.store.read() as db:
            entry = entries.get(db, entry_id)
        proposal = drafting.draft_for(Composer(home, at or time.now()), entry, actor)
    if not proposal:
        raise ForbiddenMoveError(f"{entry.entry_id} is {entry.status}, so it needs no draft.")
    return get_proposal(home, proposal.proposal_id)


def edit(
    home: Home,
    proposal_id: str,
    *,
    actor: Actor,
    title: str | None = None,
    body: str | None = None,
    guidance: str | None = None,
    name: str | None = None,
    seen_version: str | None = None,
    at: datetime | None = None,
) -> ProposalView:
    """Change a draft's words, or a new skill's name. New evidence then leaves them all alone."""
    with acting(home, actor, "edit a draft"):
        with home.store.read() as db:
            draft = _checked(db, proposal_id, Decide.EDIT, seen_version)
        changed = reviewer_edits.edited(draft, title=title, body=body, guidance=guidance, name=name)
        if changed.skill != draft.skill and skill_exists(Destinations(home), changed.skill or ""):
            raise InvalidInputError(f"There is a skill called {changed.skill} already.")
        if changed != draft:
            step = ProposalStep(at=at or time.now(), actor=actor.name, what="edited")
            if not writes.replace(home, draft, changed.after(step, edited_by=actor.name)):
                raise _stale(proposal_id)
    return get_proposal(home, proposal_id)


def approve(
    home: Home,
    proposal_id: str,
    *,
    actor: Actor,
    at: datetime | None = None,
    seen_version: str | None = None,
) -> ProposalView:
    """Record the approval, then publish. Approving twice, as a double click does, is harmless."""
    return approve_together(home, {proposal_id: seen_version}, actor=actor, at=at)[0]


def approve_together(
    home: Home,
    seen_versions: Mapping[str, str | None],
    *,
    actor: Actor,
    at: datetime | None = None,
) -> list[ProposalView]:
    """Approve these drafts, in this order, as one pull request: all of them or none."""
    at, names = at or time.now(), tuple(seen_versions)
    if not names:
        raise InvalidInputError("Choose the drafts to approve.")
    with acting(home, actor, "approve a proposal"):
        if changed := drafting.recheck(home, names, at):
            raise StaleViewError(
                f"The repository has changed, and so has {changed[0]}. Nothing was approved."
            )
        with home.store.write() as db:
            stored = [proposals.get(db, name) for name in names]
            if all(each.state in (State.APPROVED, State.OPEN) for each in stored):
                for each in stored:
                    _require_seen(each, seen_versions[each.proposal_id])
                    # The first attempt may have been killed before it wrote the entry's file.
                    if entry := writes.entry_of(db, each):
                        queue_file(db, entry)
            else:
                drafts = [_checked(db, n, Decide.APPROVE, seen_versions[n]) for n in names]
                for draft in combine.as_one(drafts):
                    writes.advance(home, db, draft, State.APPROVED, actor=actor, at=at)
        publish.publish(home, Destinations(home), names[0], at)
    return [get_proposal(home, name) for name in names]


def retry(
    home: Home, proposal_id: str, *, actor: Actor, at: datetime | None = None
) -> ProposalView:
    """Try again now to publish what was approved."""
    with acting(home, actor, "publish a proposal"):
        with home.store.read() as db:
            if proposals.get(db, proposal_id).state is not State.OPEN:
                _checked(db, proposal_id, Decide.RETRY)
        publish.publish(home, Destinations(home), proposal_id, at or time.now())
    return get_proposal(home, proposal_id)


def reject(
    home: Home,
    proposal_id: str,
    reason: str,
    *,
    actor: Actor,
    at: datetime | None = None,
    seen_version: str | None = None,
) -> ProposalView:
    """Reject a draft, or close an open branch or file without the fix. It is not drafted again."""
    at = at or time.now()
    with acting(home, actor, "reject a proposal"):
        with home.store.lock(writes.LOCK), home.store.write() as db:
            proposal = _checked(db, proposal_id, Decide.REJECT, seen_version)
            state = State.CLOSED if proposal.state is State.OPEN else State.REJECTED
            reason = reviewer_edits.typed(reason, "reason for a rejection")
            has_begun = proposal.state is State.APPROVED and proposal.destination.via != "download"
            for member in writes.published_with(db, proposal):
                noted = member.but(notes=(_MAY_REMAIN,)) if has_begun else member
                writes.advance(home, db, noted, state, actor=actor, at=at, reason=reason)
        if state is State.CLOSED:
            restack(home, Destinations(home), at)
    return get_proposal(home, proposal_id)


def complete(
    home: Home, proposal_id: str, *, actor: Actor, at: datetime | None = None
) -> ProposalView:
    """Say that the fix is in, when Signalbox cannot see that for itself."""
    at = at or time.now()
    with acting(home, actor, "complete a proposal"), home.store.write() as db:
        for member in writes.published_with(db, _checked(db, proposal_id, Decide.COMPLETE)):
            writes.advance(home, db, member, State.DONE, actor=actor, at=at, by_hand=True)
    return get_proposal(home, proposal_id)


def add_lesson(
    home: Home, message: str, *, actor: Actor, failed: bool = False, at: datetime | None = None
) -> IntakeResult:
    actor.require(Role.OPERATOR, "add a lesson")
    lesson = {
        "type": "failed-task" if failed else "learning",
        "message": reviewer_edits.typed(message, "lesson"),
        "timestamp": (at or time.now()).isoformat(),
        "agent_name": actor.name,
    }
    return take_in_values(home, [lesson], "signalbox learn")


@contextmanager
def acting(home: Home, actor: Actor, to: str) -> Iterator[None]:
    actor.require(Role.REVIEWER, to)
    with in_step(home):
        restore_proposals(home, Destinations(home))
        yield


def _checked(
    db: Connection, proposal_id: str, move: Decide, seen_version: str | None = None
) -> Proposal:
    proposal = proposals.get(db, proposal_id)
    states.require(states.as_it_stands(proposal, writes.entry_of(db, proposal)), move)
    _require_seen(proposal, seen_version)
    return proposal


def _require_seen(proposal: Proposal, seen_version: str | None) -> None:
    if seen_version not in (None, proposal.version):
        raise _stale(proposal.proposal_id)


def _stale(proposal_id: str) -> StaleViewError:
    return StaleViewError(
        f"{proposal_id} changed after you saw it, so nothing was done. "
        "Read it again before you decide."
    )
