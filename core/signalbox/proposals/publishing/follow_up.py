"""Reads back how open proposals ended, and keeps the rest ready to merge."""

from contextlib import suppress
from datetime import datetime

from signalbox.errors import RepositoryError
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.entry import Entry, Move
from signalbox.model.proposal import Proposal, State
from signalbox.proposals import states, writes
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.drafting import draft_changes
from signalbox.proposals.publishing import combine
from signalbox.proposals.publishing.restore import restore_proposals
from signalbox.store import proposals

_STILL_THERE = (
    "Its entry is wont-fix, but its change is still with those that were approved with it, since "
    "someone is working on that. Take it out before you merge."
)


def follow_up(home: Home, as_of: datetime) -> list[str]:
    """Move each open proposal, and its entry, to where people have taken it."""
    return read_back(home, as_of) + restack(home, Destinations(home), as_of)


def read_back(home: Home, as_of: datetime) -> list[str]:
    """Record how open proposals have ended, and return warnings."""
    destinations, warnings = Destinations(home), []
    restore_proposals(home, destinations)
    for proposal in _opened(home):
        if error := _read_back(home, destinations, proposal, as_of):
            warnings.append(f"{proposal.proposal_id} could not be followed up. {error}")
    return warnings


def restack(home: Home, destinations: Destinations, at: datetime) -> list[str]:
    """Commit afresh what stood on a proposal that has ended.

    Otherwise it would conflict with that one's squash, or bring in a change that was turned down.
    """
    with home.store.lock(writes.LOCK):
        while members := _lowest_adrift(opened := _opened(home)):
            try:
                _rebuild(home, destinations, members, opened, at)
            except (RepositoryError, OSError) as error:
                return [f"{members[0].proposal_id} could not be committed afresh. {error}"]
    return []


def _opened(home: Home) -> list[Proposal]:
    with home.store.read() as db:
        return proposals.in_states(db, [State.OPEN])


def _lowest_adrift(opened: list[Proposal]) -> list[Proposal] | None:
    by_id = {each.proposal_id: each for each in opened}

    def is_adrift(proposal: Proposal) -> bool:
        if not (stack := proposal.stack):
            return False
        below = by_id.get(stack.proposal_id)
        return not below or below.commit != stack.commit

    return next((members for members in combine.bundles(opened) if is_adrift(members[0])), None)


def _rebuild(
    home: Home,
    destinations: Destinations,
    members: list[Proposal],
    opened: list[Proposal],
    at: datetime,
    dropping: Proposal | None = None,
) -> bool:
    """Commit the members afresh, and return whether that could be done."""
    below = members[0].stack.proposal_id if members[0].stack else ""
    # The change that it stood on may have been to the very next line.
    fitted = draft_changes.fitted_as_approved(destinations, members, context=0)
    bundle = combine.joined(fitted) if len(fitted) == len(members) else None
    stack = combine.stack_for(bundle, opened) if bundle else None
    publisher = destinations.publisher(members[0].destination)
    if bundle and (published := publisher.rebuild(bundle.but(stack=stack), at)):
        where = {"base": published.base, "commit": published.commit}
        updated = [
            m.but(changes=f.changes, stack=stack, **where)
            for m, f in zip(members, fitted, strict=True)
        ]
    elif dropping:
        return False
    else:
        note = f"It still holds the change of {below}, which has ended. Rebase it before you merge."
        updated = [each.but(stack=None, notes=(*each.notes, note)) for each in members]
    for old, new in zip(members, updated, strict=True):
        writes.replace(home, old, new)
    return True


def _read_back(
    home: Home, destinations: Destinations, proposal: Proposal, as_of: datetime
) -> str | None:
    """Gives the cause of a failure."""
    try:
        ending = destinations.publisher(proposal.destination).ending(proposal)
    except RepositoryError as error:
        if _follow_entry(home, destinations, proposal, as_of):
            return None
        writes.replace(home, proposal, proposal.but(error=str(error)))
        return str(error)
    if not ending or ending.at > as_of:
        if ending or not _follow_entry(home, destinations, proposal, as_of):
            writes.replace(home, proposal, proposal.but(error=None))
        return None
    with home.store.write() as db:
        if proposals.get(db, proposal.proposal_id).state is State.OPEN:
            # Not SIGNALBOX, which never merges: with no name, the record says who told us.
            actor = Actor(ending.by or proposal.destination.via)
            writes.advance(home, db, proposal, ending.state, actor=actor, at=ending.at)
    return None


def follow_entry_at_once(home: Home, entry: Entry, at: datetime) -> None:
    """Take an entry that was given up off the branch that it shares, before anyone merges that."""
    for proposal in _opened(home):
        if proposal.entry_uid == entry.uid and proposal.together:
            _follow_entry(home, Destinations(home), proposal, at)


def _follow_entry(home: Home, destinations: Destinations, proposal: Proposal, at: datetime) -> bool:
    """End a branch or a file when a person has settled its entry, and return whether it did."""
    if proposal.destination.via == "github" or not proposal.entry_uid:
        return False
    with home.store.read() as db:
        entry, proposal = writes.entry_of(db, proposal), proposals.get(db, proposal.proposal_id)
    if not entry or proposal.state is not State.OPEN:
        return False
    if states.awaits_a_fix(entry) or entry.is_retired:
        return False
    state = State.DONE if entry.resolution.action_completed_at else State.WITHDRAWN
    if state is State.WITHDRAWN and not _take_off_its_branch(home, destinations, proposal, at):
        return False
    last = next(event for event in reversed(entry.history) if event.move is not Move.EDIT)
    with home.store.write() as db:
        if proposals.get(db, proposal.proposal_id).state is State.OPEN:
            writes.advance(home, db, proposal, state, actor=Actor(last.actor), at=last.at)
    return True


def _take_off_its_branch(
    home: Home, destinations: Destinations, proposal: Proposal, at: datetime
) -> bool:
    """Commit those approved with it afresh, without it. If that fails, say so on the proposal."""
    with home.store.lock(writes.LOCK):
        opened = _opened(home)
        [shared] = (b for b in combine.bundles(opened) if b[0].branches == proposal.branches)
        others = [each for each in shared if each.proposal_id != proposal.proposal_id]
        with suppress(RepositoryError, OSError):
            if not others or _rebuild(home, destinations, others, opened, at, proposal):
                return True
    if _STILL_THERE not in proposal.notes:
        writes.replace(home, proposal, proposal.but(notes=(*proposal.notes, _STILL_THERE)))
    return False
