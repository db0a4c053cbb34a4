"""Publishes what was approved."""

from datetime import datetime

from signalbox.errors import RepositoryError, StaleViewError
from signalbox.home import Home
from signalbox.model.actor import SIGNALBOX, Actor
from signalbox.model.proposal import Proposal, ProposalKind, ProposalStep, State
from signalbox.model.words import listed
from signalbox.proposals import states, writes
from signalbox.proposals.destinations.base import Published
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.drafting import draft_changes
from signalbox.proposals.drafting.compose import Composer
from signalbox.proposals.drafting.due import refresh
from signalbox.proposals.publishing import combine
from signalbox.store import proposals


def publish_due(home: Home, as_of: datetime) -> list[str]:
    """Retry what failed before, and with `publish = "automatic"` open the new drafts."""
    if home.settings.publish == "automatic":
        _approve_automatically(home, as_of)
    with home.store.read() as db:
        due = proposals.in_states(db, [State.APPROVED])
    destinations, warnings = Destinations(home), []
    for proposal in due:
        try:
            error = publish(home, destinations, proposal.proposal_id, as_of).error
        except StaleViewError as stale:
            error = str(stale)
        if error:
            warnings.append(f"{proposal.proposal_id} is not published yet. {error}")
    return warnings


def publish(home: Home, destinations: Destinations, proposal_id: str, at: datetime) -> Proposal:
    """Safe to repeat. A failure is kept as the proposal's `error`, and it stays approved.

    If its change no longer applies, it is a draft again and this raises `StaleViewError`.
    """
    with home.store.lock(writes.LOCK):
        with home.store.read() as db:
            proposal = proposals.get(db, proposal_id)
            members = writes.published_with(db, proposal)
        if proposal.state is not State.APPROVED:
            return proposal
        try:
            published = _attempt(home, destinations, members, at)
        except (RepositoryError, OSError) as error:
            with home.store.write() as db:
                for member in writes.published_with(db, proposals.get(db, proposal_id)):
                    writes.save(db, member.but(error=str(error)))
                return proposals.get(db, proposal_id)
        with home.store.write() as db:
            for member in writes.published_with(db, proposals.get(db, proposal_id)):
                opened = member.but(**published._asdict())
                writes.advance(home, db, opened, State.OPEN, actor=_approver(opened), at=at)
            return proposals.get(db, proposal_id)


def check_github(home: Home) -> str | None:
    """None if GitHub is not configured. Raises `RepositoryError` if it cannot be read."""
    if not (name := home.settings.github.repository):
        return None
    branch = Destinations(home).github_tree(name).branch
    return f"{name} can be read, and pull requests will target {branch}."


def _attempt(
    home: Home, destinations: Destinations, members: list[Proposal], at: datetime
) -> Published:
    bundle = combine.joined(members)
    if not (bundle and destinations.publisher(bundle.destination).is_started(bundle)):
        bundle = _fit(home, destinations, members, at)
    return destinations.publisher(bundle.destination).publish(bundle, at)


def _fit(home: Home, destinations: Destinations, members: list[Proposal], at: datetime) -> Proposal:
    """Record what exactly will be committed, given the files and the open proposals of now."""
    with home.store.read() as db:
        its_entries = [writes.entry_of(db, member) for member in members]
        opened = proposals.in_states(db, [State.OPEN])
    is_needed = all(states.awaits_a_fix(entry) for entry in its_entries if entry)
    fitted = draft_changes.fitted_as_approved(destinations, members) if is_needed else []
    if len(fitted) == len(members) and (bundle := combine.joined(fitted)):
        stack = combine.stack_for(bundle, opened)
        for old, new in zip(members, fitted, strict=True):
            writes.replace(home, old, new.but(stack=stack))
        return bundle.but(stack=stack)
    why = "Its file or repository changed" if is_needed else "Its entry needs no fix now"
    for member, entry in zip(members, its_entries, strict=True):
        step = ProposalStep(at=at, actor=SIGNALBOX.name, what="returned", reason=why)
        draft = member.after(step, state=State.DRAFT, error=None, together=(), stack=None)
        writes.replace(home, member, draft)
        refresh(Composer(home, at), draft, entry)
    names = listed([member.proposal_id for member in members])
    raise StaleViewError(f"{why}, so {names} was not published. Look again.")


def _approver(proposal: Proposal) -> Actor:
    approvals = (step for step in reversed(proposal.history) if step.what == State.APPROVED)
    return next((Actor(step.actor) for step in approvals), SIGNALBOX)


def _approve_automatically(home: Home, at: datetime) -> None:
    with home.store.write() as db:
        for draft in proposals.in_states(db, [State.DRAFT]):
            # A file in the state folder would be reviewed by nobody.
            if draft.kind is not ProposalKind.NEW_SKILL and draft.destination.via != "download":
                reason = "Publishing is automatic"
                writes.advance(
                    home, db, draft, State.APPROVED, actor=SIGNALBOX, at=at, reason=reason
                )
