"""When a server runs a cycle. It is worked out from the store, so all servers agree."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from signalbox.home import Home
from signalbox.model.time import now
from signalbox.settings.server import Server
from signalbox.store import Connection, activity, known_groups, otlp
from signalbox.store.sql import batches

_ANOTHER_DAY = timedelta(days=1)
_MOST_SHARED = 100_000


@dataclass(frozen=True)
class Schedule:
    last_finished: datetime | None
    waiting_since: datetime | None
    """When the first signal or span came in that no cycle has seen."""
    held_at: datetime | None
    """The earlier day that someone looked at with `--as-of`, if no signal has come in since.

    A cycle as of today would find nothing new, and would hide what they found.
    """

    def is_due(self, settings: Server, at: datetime) -> bool:
        if self.last_finished is None:
            return self.waiting_since is not None  # Nobody wants to wait for their first results.
        # Absolute gaps, so that a clock that was set back does not stop cycles.
        if self.waiting_since and abs(at - self.waiting_since) >= settings.cycle_after:
            return True
        return not self.held_at and abs(at - self.last_finished) >= settings.cycle_every


def read_schedule(home: Home) -> Schedule:
    with home.store.read() as db:
        if not (last := activity.last_cycle(db)):
            return Schedule(None, _first_unseen(db, None), None)
        as_of, finished = last
        looked_back = finished - as_of > _ANOTHER_DAY
        waiting_since = _first_unseen(db, finished if looked_back else as_of)
    return Schedule(finished, waiting_since, as_of if looked_back and not waiting_since else None)


def _first_unseen(db: Connection, after: datetime | None) -> datetime | None:
    arrivals = (activity.first_arrival(db, after), otlp.first_waiting(db))
    return min(filter(None, arrivals), default=None)


def run_scheduled_cycle(home: Home, paths: Sequence[Path] = ()) -> list[str]:
    """Run a cycle, unless another process is running one or has just done so. Gives warnings."""
    from signalbox.cycle.run import CycleRunningError, run_cycle

    if not read_schedule(home).is_due(home.settings.server, now()):
        return []
    try:
        return list(run_cycle(home, paths, wait=False).warnings)
    except CycleRunningError:
        # With SQLite the cycle is on this machine, and already has all its cores.
        return _help_to_embed(home) if home.store.is_postgres else []


def _help_to_embed(home: Home) -> list[str]:
    """Store the vectors that the other server's cycle is about to need."""
    from signalbox.grouping.encoder import ModelError
    from signalbox.grouping.place_notes import vectors_for
    from signalbox.grouping.splitting import split

    with home.store.read() as db:
        dimensions = known_groups.pending_counts(db)
        notes = [
            note for name in dimensions for note in known_groups.pending(db, name, _MOST_SHARED)
        ]
    random.shuffle(notes)  # So that helping servers seldom pick the same ones.
    try:
        for batch in batches(notes, 256):
            vectors_for(home, [part for note in batch for part in split(note.text).values()])
    except ModelError as error:
        return [str(error)]
    return []
