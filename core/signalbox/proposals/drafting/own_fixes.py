"""Notices the fixes that a team made without Signalbox, so that they are verified too."""

from collections.abc import Iterable
from datetime import datetime

from signalbox.home import Home
from signalbox.model.actor import SIGNALBOX
from signalbox.model.entry import Entry, Move, Status
from signalbox.proposals.drafting.compose import Composer
from signalbox.registry import lifecycle, writes
from signalbox.repository.checkout import Commit
from signalbox.store import entries

_REOPENINGS = (Move.RECUR, Move.RELAPSE, Move.REOPEN)


def link_own_fixes(composer: Composer, among: Iterable[Entry]) -> None:
    """Record a commit as an entry's fix, if it alone added a line about it or removed its cause."""
    for entry in filter(_may_be_linked, among):
        if not composer.checkout.has_history or not (look := composer.look_at(entry)):
            continue
        reopened = (event.at for event in entry.history if event.move in _REOPENINGS)
        after = max(reopened, default=entry.evidence.first_seen)
        found = dict.fromkeys(look.commits_that_wrote_it(after), "added a line about it")
        found |= dict.fromkeys(look.commits_that_removed_the_cause(after), "removed its cause")
        if len(found) == 1:
            _link(composer.home, entry, *found.popitem(), composer.at)


def _may_be_linked(entry: Entry) -> bool:
    is_open = entry.status in (Status.DETECTED, Status.ACKNOWLEDGED)
    was_undone = any(event.move is Move.UNLINK for event in entry.history)
    return entry.observed and is_open and not was_undone


def _link(home: Home, seen: Entry, commit: Commit, what: str, at: datetime) -> None:
    reason = f"{lifecycle.OWN_FIX}{commit.hash[:7]} of {commit.at:%Y-%m-%d} {what}"
    with home.store.write() as db:
        entry = entries.get(db, seen.uid)
        if entry.version != seen.version or commit.at > at:
            return
        for move in (Move.START, Move.COMPLETE):
            entry = writes.change(home, db, entry, move, actor=SIGNALBOX, at=at, reason=reason)
        dates = dict.fromkeys(("action_completed_at", "verification_started_at"), commit.at)
        resolution = entry.resolution.but(commit=commit.hash, **dates)
        writes.update(db, entry.but(resolution=resolution, action_taken=reason))
