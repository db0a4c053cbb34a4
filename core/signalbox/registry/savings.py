"""What fixes that held have saved, supposing that their problems would have gone on as before."""

from datetime import datetime

from signalbox.home import Home
from signalbox.model import time
from signalbox.model.entry import Entry, EntryKind, Status
from signalbox.model.observation import Cost
from signalbox.model.saving import Saving, cost_in_words
from signalbox.model.words import counted
from signalbox.registry.exposure import exposure
from signalbox.registry.proof import Proof
from signalbox.store import Connection, entries, observations


def savings(home: Home, as_of: datetime | None = None) -> list[Saving]:
    """The largest first."""
    with home.store.read() as db:
        found = [
            _saving(db, e, as_of or time.now()) for e in entries.with_status(db, Status.RESOLVED)
        ]
    return sorted(filter(None, found), key=lambda saving: (-saving.runs_spared, saving.entry_id))


def saving_of(home: Home, entry: Entry, as_of: datetime | None = None) -> Saving | None:
    """None unless verification resolved it, and some run has been spared since."""
    with home.store.read() as db:
        return _saving(db, entry, as_of or time.now())


def _saving(db: Connection, entry: Entry, as_of: datetime) -> Saving | None:
    fixed_at = entry.resolution.action_completed_at
    baseline = entry.verification.baseline if entry.verification else None
    if entry.status is not Status.RESOLVED or entry.is_retired or not (fixed_at and baseline):
        return None
    proof = Proof(baseline, exposure(db, entry, fixed_at, as_of))
    if not (spared := proof.runs_spared):
        return None
    cost = _cost_of(db, entry, spared) if entry.kind is EntryKind.OBSERVED else None
    worth = f", worth {spent}" if cost and (spent := cost_in_words(cost)) else ""
    return Saving(
        entry_id=entry.entry_id,
        summary=entry.pattern_summary,
        observed=entry.observed,
        runs_spared=spared,
        cost=cost,
        text=f"An estimated {counted(spared, 'run')} spared{worth} ({proof.counts}).",
    )


def _cost_of(db: Connection, entry: Entry, runs: int) -> Cost | None:
    problem = observations.problem_of(db, entry.group_id or "")
    if not (problem and problem.runs):
        return None
    cost, share = problem.cost, runs / problem.runs
    return Cost(
        calls=round(cost.calls * share),
        tokens=round(cost.tokens * share),
        seconds=round(cost.seconds * share),
    )
