"""What people do to entries. A command and a button call the same function."""

from datetime import datetime

from signalbox.detection.scope import scope_for
from signalbox.detection.textual import find_crossing
from signalbox.errors import ForbiddenMoveError, InvalidInputError, NotFoundError, StaleViewError
from signalbox.grouping.evidence import read_group
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.entry import Entry, Move, Severity
from signalbox.model.window import Span
from signalbox.privacy import mask_secrets
from signalbox.proposals.publishing.follow_up import follow_entry_at_once
from signalbox.registry import evidence as counting
from signalbox.registry import mirror
from signalbox.registry.lifecycle import PEOPLES_MOVES
from signalbox.registry.mirror.conflicts import Keep
from signalbox.registry.writes import change, edit, register, update
from signalbox.store import entries, groups

REVERSIBLE = (Move.ACKNOWLEDGE, Move.START, Move.COMPLETE, Move.WONT_FIX)
"""Reopening is not, since it announces the entry and may draft for it."""


def move_entry(
    home: Home,
    entry_id: str,
    move: Move,
    *,
    actor: Actor,
    at: datetime | None = None,
    reason: str | None = None,
    seen_version: int | None = None,
) -> Entry:
    actor.require(Role.REVIEWER, "change an entry")
    if move not in PEOPLES_MOVES:
        raise ForbiddenMoveError(f"A person may {', '.join(PEOPLES_MOVES)}, but not {move}.")
    at, reason = at or time.now(), reason and mask_secrets(reason)
    with mirror.in_step(home, at):
        with home.store.write() as db:
            entry = entries.get(db, entry_id)
            moved = change(
                home, db, entry, move, actor=actor, at=at, reason=reason, seen_version=seen_version
            )
        if move is Move.WONT_FIX:
            follow_entry_at_once(home, moved, at)
    return moved


def take_back(home: Home, before: Entry, moved: Entry, *, actor: Actor) -> Entry:
    """Undo a slip: put an entry as it was before a move, if nothing has followed from the move."""
    actor.require(Role.REVIEWER, "change an entry")
    event = moved.history[-1]
    if event.move not in REVERSIBLE or event.actor != actor.name:
        raise ForbiddenMoveError(f"`{event.move}` by {event.actor} cannot be taken back.")
    with mirror.in_step(home), home.store.write() as db:
        present = entries.get(db, moved.uid)
        is_as_left = (present.version, present.history[-1].at) == (moved.version, event.at)
        if not is_as_left or present.proposals != moved.proposals:
            raise StaleViewError(f"Nothing was undone: {moved.entry_id} has changed since.")
        entries.clear_history(db, present.uid)
        restored = present.but(
            status=before.status,
            history=present.history[:-1],
            resolution=before.resolution,
            verification=before.verification,
        )
        return update(db, restored)


def edit_entry(
    home: Home,
    entry_id: str,
    *,
    actor: Actor,
    summary: str | None = None,
    owner: str | None = None,
    seen_version: int | None = None,
) -> Entry:
    from signalbox.proposals.drafting.due import refresh_drafts

    actor.require(Role.REVIEWER, "edit an entry")
    at = time.now()
    with mirror.in_step(home, at):
        with home.store.write() as db:
            edited = edit(
                home,
                db,
                entries.get(db, entry_id),
                actor=actor,
                at=at,
                summary=summary and mask_secrets(summary),
                owner=owner,
                seen_version=seen_version,
            )
        refresh_drafts(home, at)
    return edited


def register_group(home: Home, group_id: str, *, actor: Actor, at: datetime | None = None) -> Entry:
    """Raise an entry for any group, whatever its counts. If it has one already, give that."""
    from signalbox.proposals.drafting.due import draft_at_once

    actor.require(Role.REVIEWER, "register a group")
    at = at or time.now()
    with mirror.in_step(home, at):
        return draft_at_once(home, _register(home, group_id, actor, at), at)


def settle_file(home: Home, name: str, keep: Keep, *, actor: Actor) -> None:
    """Choose between a registry file and the database where they disagree."""
    actor.require(Role.REVIEWER, "settle a registry file")
    mirror.settle(home, name, keep, actor, time.now())
    mirror.sync_registry(home)


def _register(home: Home, group_id: str, actor: Actor, at: datetime) -> Entry:
    with home.store.write() as db:
        group, notes = groups.get(db, [group_id]).get(group_id), read_group(db, group_id, at)
        if not (group and notes):
            raise NotFoundError(f"No group {group_id} has notes. It may have been merged.")
        if entry := entries.about(db, notes.subject):
            return entry
        if not (threshold := home.settings.thresholds.of(group.dimension)):
            raise InvalidInputError(f"Notes of {group.dimension} describe no problem to fix.")
        scope, life = scope_for(home, db, at), Span(notes.occurrences[0].occurred_at, at)
        crossing = find_crossing(notes.occurrences, [life], scope.windows, threshold)
        severity, skills = crossing or (Severity.LOW, frozenset())
        counted = counting.of_notes(notes.occurrences, scope.window)
        return register(
            home,
            db,
            subject=notes.subject,
            dimension=group.dimension,
            summary=group.summary,
            severity=severity,
            evidence=counting.with_threshold_skills(counted, skills),
            examples=notes.examples,
            at=at,
            actor=actor,
            reason="Registered by hand",
        )
