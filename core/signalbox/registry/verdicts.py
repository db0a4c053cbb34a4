"""Resolves a completed fix that held, and sends back one that did not."""

from datetime import datetime
from typing import NamedTuple

from signalbox.home import Home
from signalbox.model.actor import SIGNALBOX
from signalbox.model.entry import Entry, Move, Tally, Verification
from signalbox.registry.writes import change, keep_for_report, update
from signalbox.store import entries


class Checked(NamedTuple):
    progress: Verification
    runs_since: int
    if_resolved: str = ""
    """The reason to record, once nothing is missing."""
    relapse: str | None = None
    tallies: tuple[Tally, ...] = ()


def record_check(home: Home, seen: Entry, checked: Checked, as_of: datetime) -> None:
    with home.store.write() as db:
        stored = entries.get(db, seen.uid)
        if stored.version != seen.version:
            return  # A person decided meanwhile. The next check starts from their decision.
        counts = {"post_resolution_signal_count": checked.runs_since, "tallies": checked.tallies}
        entry = stored.but(
            verification=checked.progress, resolution=stored.resolution.but(**counts)
        )
        if checked.progress.missing and not checked.relapse:
            if entry != stored:
                update(db, entry)
            return
        move, reason = Move.VERIFY, checked.if_resolved
        if checked.relapse:
            move, reason = Move.RELAPSE, f"The fix did not hold: {checked.relapse}"
        moved = change(home, db, entry, move, actor=SIGNALBOX, at=as_of, reason=reason)
        keep_for_report(db, moved, as_of)
