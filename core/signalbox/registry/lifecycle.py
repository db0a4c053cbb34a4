"""The moves that an entry can make. Every change of status is made by `apply`."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from signalbox.errors import ForbiddenMoveError, InvalidInputError, StaleViewError
from signalbox.model.actor import JUDGE, SIGNALBOX
from signalbox.model.entry import Entry, Event, Move, Resolution, ResolutionType, Status
from signalbox.privacy.origins import Origin, unknown_origin


class Transition(NamedTuple):
    sources: frozenset[Status]
    target: Status | None
    """None leaves the status as it is."""


def _from(*sources: Status, to: Status | None) -> Transition:
    return Transition(frozenset(sources), to)


TRANSITIONS = {
    Move.ACKNOWLEDGE: _from(Status.DETECTED, to=Status.ACKNOWLEDGED),
    Move.START: _from(Status.DETECTED, Status.ACKNOWLEDGED, to=Status.IN_PROGRESS),
    Move.COMPLETE: _from(Status.IN_PROGRESS, to=Status.VERIFYING),
    Move.ABANDON: _from(Status.IN_PROGRESS, to=Status.ACKNOWLEDGED),
    Move.VERIFY: _from(Status.VERIFYING, to=Status.RESOLVED),
    Move.RELAPSE: _from(Status.VERIFYING, to=Status.IN_PROGRESS),
    Move.WONT_FIX: _from(
        Status.DETECTED, Status.ACKNOWLEDGED, Status.IN_PROGRESS, to=Status.WONT_FIX
    ),
    Move.REOPEN: _from(Status.WONT_FIX, Status.RESOLVED, to=Status.DETECTED),
    Move.UNLINK: _from(Status.IN_PROGRESS, Status.VERIFYING, Status.RESOLVED, to=Status.DETECTED),
    Move.RECUR: _from(Status.RESOLVED, to=Status.DETECTED),
    Move.SUPERSEDE: _from(*Status, to=Status.RESOLVED),
    Move.WITHDRAW: _from(Status.DETECTED, to=Status.RESOLVED),
    Move.EDIT: _from(*Status, to=None),
}
PEOPLES_MOVES = (
    Move.ACKNOWLEDGE,
    Move.START,
    Move.COMPLETE,
    Move.WONT_FIX,
    Move.REOPEN,
    Move.UNLINK,
)
OWN_FIX = "The commit "
RENAMED = "Renamed from: "
TOOK_IN = "Took in "
_AUTOMATIC = (SIGNALBOX.name, JUDGE.name)
_CLOSINGS = {
    Move.WONT_FIX: ResolutionType.WONT_FIX,
    Move.SUPERSEDE: ResolutionType.SUPERSEDED,
    Move.WITHDRAW: ResolutionType.WITHDRAWN,
}


def can(entry: Entry, move: Move) -> bool:
    if entry.is_retired or (move is Move.WITHDRAW and not is_untouched(entry)):
        return False
    if move is Move.UNLINK and not _rests_on_a_commit(entry):
        return False
    return move in TRANSITIONS and entry.status in TRANSITIONS[move].sources


def _rests_on_a_commit(entry: Entry) -> bool:
    """Whether its status comes from a commit that Signalbox took for the team's own fix."""
    later = (Move.VERIFY, Move.RELAPSE, Move.EDIT)
    last = next(event for event in reversed(entry.history) if event.move not in later)
    return last.actor == SIGNALBOX.name and (last.reason or "").startswith(OWN_FIX)


def moves_for_people(entry: Entry) -> list[Move]:
    return [move for move in PEOPLES_MOVES if can(entry, move)]


def is_untouched(entry: Entry) -> bool:
    """Whether it is as it was detected, with no decision by a person."""
    return all(e.actor in _AUTOMATIC and e.move in (Move.DETECT, Move.EDIT) for e in entry.history)


def is_named_by_a_person(entry: Entry) -> bool:
    return any(name not in _AUTOMATIC for name in _renamers(entry))


def origin_of_new_name(entry: Entry) -> Origin | None:
    """Return the origin of the summary that the entry was last given, if it was ever renamed."""
    if not (renamers := _renamers(entry)):
        return None
    return unknown_origin(entry.observed) if renamers[-1] in _AUTOMATIC else Origin.REVIEWER


def _renamers(entry: Entry) -> list[str]:
    edits = (event for event in entry.history if event.move is Move.EDIT)
    return [event.actor for event in edits if (event.reason or "").startswith(RENAMED)]


def apply(
    entry: Entry,
    move: Move,
    *,
    actor: str,
    at: datetime,
    reason: str | None = None,
    seen_version: int | None = None,
    resolution_type: ResolutionType | None = None,
) -> Entry:
    if seen_version is not None and seen_version != entry.version:
        last = entry.history[-1]
        raise StaleViewError(
            f"{entry.entry_id} changed after you saw it ({last.move} by {last.actor}) and is now "
            f"{entry.status}. Look again before you decide."
        )
    if not can(entry, move):
        raise refusal(entry, f"`{move}`")
    reason = (reason or "").strip() or None
    if move is Move.WONT_FIX and not reason:
        raise InvalidInputError("Marking an entry wont-fix needs a reason.")
    status = TRANSITIONS[move].target or entry.status
    event = Event(at=at, actor=actor, move=move, status=status, reason=reason)
    return entry.but(
        status=status,
        history=(*entry.history, event),
        resolution=_resolution_after(entry.resolution, event, resolution_type),
        verification=entry.verification if move in (Move.VERIFY, Move.RELAPSE, Move.EDIT) else None,
    )


def refusal(entry: Entry, wanted: str) -> ForbiddenMoveError:
    if entry.is_retired:
        allowed = f"It was {entry.resolution.resolution_type} and never reopens"
    elif moves := moves_for_people(entry):
        allowed = f"Allowed: {', '.join(moves)}"
    else:
        allowed = "No move is allowed: verification resolves it or sends it back"
    return ForbiddenMoveError(
        f"{entry.entry_id} is {entry.status}, so {wanted} is refused. {allowed}."
    )


def move_to(entry: Entry, status: Status) -> Move:
    """The move by which a person gets an entry to a status."""
    for move in moves_for_people(entry):
        if TRANSITIONS[move].target is status:
            return move
    raise refusal(entry, f"a change to {status}")


def is_lawful(history: Sequence[Event]) -> bool:
    if not history or (history[0].move, history[0].status) != (Move.DETECT, Status.DETECTED):
        return False
    return all(
        event.move in TRANSITIONS
        and before.move not in (Move.SUPERSEDE, Move.WITHDRAW)
        and before.status in TRANSITIONS[event.move].sources
        and event.status is (TRANSITIONS[event.move].target or before.status)
        for before, event in pairwise(history)
    )


def id_prefix(at: datetime) -> str:
    return f"pat-{at:%Y-%m-%d}-"


def next_entry_id(at: datetime, taken: Iterable[str]) -> str:
    prefix = id_prefix(at)
    numbers = [name.removeprefix(prefix) for name in taken]
    return f"{prefix}{max((int(n) for n in numbers if n.isdecimal()), default=0) + 1:03}"


def _resolution_after(before: Resolution, event: Event, kind: ResolutionType | None) -> Resolution:
    closed = {"resolved_at": event.at, "resolved_by": event.actor}
    if event.move is Move.COMPLETE:
        return Resolution(
            action_completed_at=event.at,
            verification_started_at=event.at,
            resolution_type=kind,
            post_resolution_signal_count=0,
        )
    if event.move is Move.VERIFY:
        return before.but(**closed)
    if event.move in _CLOSINGS:
        return before.but(**closed, resolution_type=_CLOSINGS[event.move])
    return before if event.move is Move.EDIT else Resolution()
