"""Every write to an entry. Each runs in the caller's transaction, with all that the change owes."""

import uuid
from collections.abc import Sequence
from datetime import datetime

from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import SIGNALBOX, Actor
from signalbox.model.base import stable_id
from signalbox.model.entry import (
    Entry,
    Event,
    Evidence,
    HealthRule,
    Inherited,
    Move,
    ResolutionType,
    Severity,
    Status,
)
from signalbox.registry import lifecycle
from signalbox.registry.origins import origin_of_entry
from signalbox.registry.partnership import partnership_signal
from signalbox.settings.loop import Action
from signalbox.signals.intake import store_own
from signalbox.store import Connection, entries, groups, outbox, registry_files, runs
from signalbox.store import evidence as stored_evidence

UNREPORTED = "unreported"


def register(
    home: Home,
    db: Connection,
    *,
    subject: str,
    dimension: str,
    summary: str,
    severity: Severity,
    evidence: Evidence,
    examples: Sequence[str] = (),
    rule: HealthRule | None = None,
    at: datetime,
    actor: Actor = SIGNALBOX,
    reason: str | None = None,
    rated_runs: int | None = None,
) -> Entry:
    """`rated_runs` saves counting them, when the caller knows."""
    entry_id = free_entry_id(db, at)
    if is_observed := groups.is_observed(db, subject.removeprefix("group:")):
        evidence = evidence.but(time_window=time.format_duration(home.settings.transcripts.window))
    owners = (home.settings.skills.get(skill) for skill in evidence.affected_skills)
    event = Event(at=at, actor=actor.name, move=Move.DETECT, status=Status.DETECTED, reason=reason)
    entry = Entry(
        entry_id=entry_id,
        uid=stable_id(subject, at.isoformat(), entry_id),
        subject=subject,
        detected_at=at,
        dimension=dimension,
        rule=rule,
        observed=is_observed,
        pattern_summary=summary,
        status=Status.DETECTED,
        severity=severity,
        owner=next((own.owner for own in owners if own and own.owner), None),
        evidence=evidence,
        examples=tuple(examples),
        action_taken="",
        history=(event,),
    )
    if severity.rank >= Severity.HIGH.rank:
        _notify(db, entry, "new", at)
    return _raise(home, db, entry, at, wants_draft=True, rated_runs=rated_runs)


def change(
    home: Home,
    db: Connection,
    entry: Entry,
    move: Move,
    *,
    actor: Actor,
    at: datetime,
    reason: str | None = None,
    seen_version: int | None = None,
    resolution_type: ResolutionType | None = None,
) -> Entry:
    """Move an entry that was read in this transaction."""
    changed = lifecycle.apply(
        entry,
        move,
        actor=actor.name,
        at=at,
        reason=reason,
        seen_version=seen_version,
        resolution_type=resolution_type,
    )
    if move in (Move.RECUR, Move.RELAPSE):
        _notify(db, changed, "reopened" if move is Move.RECUR else "relapsed", at)
    if move in (Move.RECUR, Move.REOPEN, Move.UNLINK):
        return _raise(home, db, changed, at, wants_draft=entry.status is Status.RESOLVED)
    if move is Move.WITHDRAW:
        # It never reopens, so it must not hide its group if that becomes a real pattern later.
        changed = changed.but(subject=f"withdrawn:{entry.uid}")
    return update(db, changed)


def supersede(
    home: Home, db: Connection, entry: Entry, into: Entry, *, actor: Actor, at: datetime
) -> Entry:
    """Retire an entry for another. The caller moves its notes, and a cycle recounts them."""
    if into.uid == entry.uid or into.is_retired:
        raise InvalidInputError(f"{entry.entry_id} cannot be merged into {into.entry_id}.")
    reason = f"Merged into {into.entry_id}"
    retired = change(home, db, entry, Move.SUPERSEDE, actor=actor, at=at, reason=reason)
    if entries.inherited(db, entry.uid):
        # Its runs may be known only as a number, which no recount of notes would find.
        ours, theirs = into.evidence, entry.evidence
        until = max(ours.last_seen, theirs.last_seen)
        entries.inherit(db, into.uid, Inherited(ours.signal_count + theirs.signal_count, until))
    took = f"{lifecycle.TOOK_IN}{entry.entry_id}, which was {entry.status}: {entry.pattern_summary}"
    change(home, db, into, Move.EDIT, actor=actor, at=at, reason=took)
    return update(db, retired.but(resolution=retired.resolution.but(superseded_by=into.uid)))


def edit(
    home: Home,
    db: Connection,
    entry: Entry,
    *,
    actor: Actor,
    at: datetime,
    summary: str | None = None,
    owner: str | None = None,
    seen_version: int | None = None,
) -> Entry:
    """Set the summary or the owner, on the record. An empty owner means nobody."""
    if summary is not None and not summary.strip():
        raise InvalidInputError("An entry's summary cannot be empty.")
    edited = entry.but(
        pattern_summary=entry.pattern_summary if summary is None else summary.strip(),
        owner=entry.owner if owner is None else owner.strip() or None,
    )
    notes = []
    if edited.pattern_summary != entry.pattern_summary:
        notes.append(lifecycle.RENAMED + entry.pattern_summary)
        edited = edited.but(origin=None)
    if edited.owner != entry.owner:
        notes.append(f"Owner: {edited.owner or 'nobody'}")
    if not notes:
        return entry
    reason = "; ".join(notes)
    return change(
        home, db, edited, Move.EDIT, actor=actor, at=at, reason=reason, seen_version=seen_version
    )


def update(db: Connection, entry: Entry) -> Entry:
    """Save an entry and queue its file. By itself, this is for what is no decision."""
    if entry.origin is None:
        entry = entry.but(origin=origin_of_entry(db, entry))
    entries.save(db, entry)
    queue_file(db, entry)
    return entry


def queue_file(db: Connection, entry: Entry) -> None:
    outbox.add(db, "mirror", f"mirror:{uuid.uuid4().hex}", entry.uid, time.now())


def announce(
    home: Home,
    db: Connection,
    entry: Entry,
    occasion: str,
    at: datetime,
    rated_runs: int | None = None,
) -> None:
    """Emit the one partnership signal for an occasion in an entry's life."""
    if not outbox.is_first_time(db, f"partnership:{entry.uid}:{occasion}", at):
        return
    group = groups.get(db, filter(None, [entry.group_id])).get(entry.group_id or "")
    signal = partnership_signal(
        entry,
        occasion,
        at,
        cohesion=group.cohesion if group else None,
        rated_runs=_rated_runs(db, entry) if rated_runs is None else rated_runs,
        agent=runs.busiest_agent(db, entry.evidence.representative_run_ids),
    )
    store_own(db, signal)


def keep_for_report(db: Connection, entry: Entry, at: datetime) -> None:
    """Have the next report tell of the entry's last move, even if this process is killed."""
    payload = {"uid": entry.uid, "move": entry.history[-1].move}
    outbox.add(db, UNREPORTED, f"report:{entry.uid}:{entry.version}", payload, at)


def free_entry_id(db: Connection, at: datetime) -> str:
    unread = [problem.name.removesuffix(".yaml") for problem in registry_files.problems(db)]
    last = entries.last_id_starting(db, lifecycle.id_prefix(at))
    return lifecycle.next_entry_id(at, [last, *unread])


def _raise(
    home: Home,
    db: Connection,
    entry: Entry,
    at: datetime,
    *,
    wants_draft: bool,
    rated_runs: int | None = None,
) -> Entry:
    """Act on an entry that is new or reopened, and say so."""
    if entry.rule:
        entry = entry.but(action_taken="Reported; the skill's owner is asked for a review")
    elif wants_draft and home.settings.actions.of(entry.dimension) is not Action.REPORT:
        outbox.add(db, "draft", f"draft:{entry.uid}:{entry.version}", {"uid": entry.uid}, at)
        entry = entry.but(action_taken="Reported; a draft is queued for review", action_ref=None)
    elif wants_draft:
        entry = entry.but(action_taken="Reported", action_ref=None)
    announce(home, db, entry, f"raised:{entry.version}", at, rated_runs)
    return update(db, entry)


def _rated_runs(db: Connection, entry: Entry) -> int:
    evidence = entry.evidence
    if entry.rule:
        return runs.count_rated(
            db, evidence.affected_skills[0], evidence.first_seen, evidence.last_seen
        )
    return stored_evidence.rated_runs(db, entry.group_id) if entry.group_id else 0


def _notify(db: Connection, entry: Entry, event: str, at: datetime) -> None:
    payload = {"uid": entry.uid, "event": event}
    outbox.add(db, "notify", f"notify:{entry.uid}:{entry.version}", payload, at)
