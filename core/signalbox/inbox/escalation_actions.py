"""What an operator does about escalations. Each action takes several, and changes all or none."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from signalbox.errors import ForbiddenMoveError, InvalidInputError, StaleViewError
from signalbox.home import Home
from signalbox.inbox.escalation_queries import named
from signalbox.model.actor import Actor, Role
from signalbox.model.escalation import Escalation, EscalationState
from signalbox.model.gist import shorten
from signalbox.model.time import now
from signalbox.privacy import mask_secrets, terminal_text
from signalbox.store import Connection, escalations

SNOOZE = timedelta(hours=48)
LONGEST_ANSWER = 10_000

Targets = Sequence[str] | Mapping[str, int]
"""Ids of escalations or of their runs; or escalations' ids with the versions that were seen."""


def answer(
    home: Home, targets: Targets, text: str, *, actor: Actor, at: datetime | None = None
) -> list[Escalation]:
    """Close them with an answer, which reaches each agent when it next asks or starts."""
    actor.require(Role.OPERATOR, "answer an escalation")
    if len(text) > LONGEST_ANSWER:
        raise InvalidInputError(f"An answer holds at most {LONGEST_ANSWER:,} characters.")
    if not (text := as_sent(text).strip()):
        raise InvalidInputError("The answer is empty. Write one, or resolve without an answer.")
    at = at or now()
    with home.store.write() as db:
        found = _still_open(db, targets, at)
        _refuse_unnamed_requests(found, targets)
        return _save(db, found, at, answer=text, closed_by=actor.name, closed_at=at)


def as_sent(text: str) -> str:
    """An answer as its agent will read it."""
    return mask_secrets(terminal_text(text))


def resolve(
    home: Home, targets: Targets, *, actor: Actor, at: datetime | None = None
) -> list[Escalation]:
    actor.require(Role.OPERATOR, "resolve an escalation")
    at = at or now()
    return _change(home, targets, at, closed_by=actor.name, closed_at=at)


def unresolve(home: Home, resolved: Sequence[Escalation], *, actor: Actor) -> None:
    """Take back a `resolve` while its agent still waits.

    An answer cannot be taken back: its agent may have it the moment it is stored.
    """
    actor.require(Role.OPERATOR, "reopen an escalation")
    with home.store.write() as db:
        for was in resolved:
            present = named(db, was.signal_id, now())[0]
            if (present.version, present.state) != (was.version, EscalationState.RESOLVED):
                raise StaleViewError("Nothing was undone: the escalation has changed since.")
            if present.delivered_at:
                raise StaleViewError(
                    f"Nothing was undone: {present.agent_name} has been told that it was closed, "
                    "and no longer waits."
                )
        for reopened in _save(db, resolved, now(), closed_by=None, closed_at=None):
            if not reopened.is_open:
                raise StaleViewError(f"Nothing was undone: {_how_it_closed(reopened)}.")


def claim(
    home: Home, targets: Targets, *, actor: Actor, take_over: bool = False
) -> list[Escalation]:
    """Tell other operators that the actor is on it."""
    actor.require(Role.OPERATOR, "claim an escalation")
    with home.store.write() as db:
        found = _still_open(db, targets, now())
        others = {escalation.claimed_by or actor.name for escalation in found} - {actor.name}
        if others and not take_over:
            raise ForbiddenMoveError(f"{min(others)} has claimed it. Take it over to go on.")
        return _save(db, found, now(), claimed_by=actor.name)


def release(home: Home, targets: Targets, *, actor: Actor) -> list[Escalation]:
    actor.require(Role.OPERATOR, "release an escalation")
    return _change(home, targets, now(), claimed_by=None)


def snooze(
    home: Home,
    targets: Targets,
    duration: timedelta = SNOOZE,
    *,
    actor: Actor,
    at: datetime | None = None,
) -> list[Escalation]:
    actor.require(Role.OPERATOR, "snooze an escalation")
    at = at or now()
    return _change(home, targets, at, snoozed_until=at + duration)


def wake(home: Home, targets: Targets, *, actor: Actor) -> list[Escalation]:
    actor.require(Role.OPERATOR, "wake an escalation")
    return _change(home, targets, now(), snoozed_until=None)


def take_in_fresh(home: Home) -> None:
    """An agent may have written its signal a moment ago, with no server watching the folder."""
    from signalbox.signals.intake import take_in_paths

    take_in_paths(home, [source for source in home.sources if source.exists()])


def mark_delivered(home: Home, signal_ids: Iterable[str], at: datetime | None = None) -> None:
    with home.store.write() as db:
        escalations.mark_delivered(db, signal_ids, at or now())


def close_finished(home: Home, as_of: datetime) -> list[str]:
    """A step of the cycle, which keeps the queue's query as small as the queue."""
    with home.store.write() as db:
        escalations.close_finished(db, as_of)
    return []


def _change(home: Home, targets: Targets, at: datetime, **columns: object) -> list[Escalation]:
    with home.store.write() as db:
        return _save(db, _still_open(db, targets, at), at, **columns)


def _save(
    db: Connection, found: Sequence[Escalation], at: datetime, **columns: object
) -> list[Escalation]:
    ids = [escalation.signal_id for escalation in found]
    escalations.change(db, ids, **columns)
    return [saved for signal_id in ids for saved in escalations.with_id(db, signal_id, at)]


def _still_open(db: Connection, targets: Targets, at: datetime) -> list[Escalation]:
    found: dict[str, Escalation] = {}
    for name in [targets] if isinstance(targets, str) else targets:
        matches = named(db, name, at)
        if not any(match.is_open for match in matches):
            raise ForbiddenMoveError(f"Nothing was changed: {_how_it_closed(matches[0])}.")
        if isinstance(targets, Mapping) and matches[0].version != targets[name]:
            raise StaleViewError(
                f"Nothing was changed: someone claimed or snoozed {matches[0].agent_name}'s "
                "escalation after you looked. Look again, and repeat if you still want to."
            )
        found |= {match.signal_id: match for match in matches if match.is_open}
    return list(found.values())


def _refuse_unnamed_requests(found: list[Escalation], targets: Targets) -> None:
    """A run's id stands for all that it has asked, perhaps since the person last looked."""
    unnamed = [e for e in found if e.signal_id not in targets]
    for run_id in {e.run_id for e in unnamed}:
        of_run = [e for e in unnamed if e.run_id == run_id]
        if len({e.request for e in of_run}) > 1:
            asked = "; ".join(f"{e.signal_id[:12]} ({shorten(e.cause, 60)})" for e in of_run)
            raise InvalidInputError(
                f"The run {run_id} asks different things. Answer each by its id: {asked}."
            )


def _how_it_closed(escalation: Escalation) -> str:
    if escalation.state is EscalationState.DONE:
        return f"the run {escalation.run_id} has since reported done"
    return f"{escalation.closed_by} already {escalation.state} that of run {escalation.run_id}"
