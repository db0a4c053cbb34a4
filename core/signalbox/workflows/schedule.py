"""When a server runs a cycle. It is worked out from the store, so all servers agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from signalbox.model.time import now
from signalbox.settings.server import Server
from signalbox.store import activity, state
from signalbox.workflows.home import Home

_LAST_SCHEDULED = "scheduled_cycle"
_LOOKING_BACK = timedelta(days=1)


@dataclass(frozen=True)
class Schedule:
    last_as_of: datetime | None
    last_finished: datetime | None
    waiting_since: datetime | None
    """When the first signal came in that no cycle has seen."""

    @property
    def is_held(self) -> bool:
        """Someone looked at another day with `--as-of`. A cycle now would hide what they found."""
        if self.waiting_since or not (self.last_as_of and self.last_finished):
            return False
        return abs(self.last_finished - self.last_as_of) > _LOOKING_BACK

    def is_due(self, settings: Server, at: datetime) -> bool:
        # Absolute gaps, so that a clock that was set back does not stop cycles.
        if self.waiting_since and abs(at - self.waiting_since) >= settings.cycle_after:
            return True
        if self.last_finished is None:
            return False
        return not self.is_held and abs(at - self.last_finished) >= settings.cycle_every


def read_schedule(home: Home) -> Schedule:
    with home.store.read() as db:
        as_of, finished = activity.last_cycle(db) or (None, None)
        seen_until = finished
        if finished and (span := state.get(db, _LAST_SCHEDULED)):
            started, ended = map(datetime.fromisoformat, span.split())
            if started <= finished <= ended:  # It may have missed what came in while it ran.
                seen_until = started
        return Schedule(as_of, finished, activity.first_arrival(db, seen_until))


def run_scheduled_cycle(home: Home, paths: Sequence[Path] = ()) -> list[str]:
    """Run a cycle, unless another process is running one or has just done so. Gives warnings."""
    from signalbox.workflows.cycle import CycleRunningError, run_cycle

    started, schedule = now(), read_schedule(home)
    if schedule.last_finished and not schedule.is_due(home.settings.server, started):
        return []
    try:
        report = run_cycle(home, paths, wait=False)
    except CycleRunningError:
        return []
    with home.store.write() as db:
        state.put(db, _LAST_SCHEDULED, f"{started.isoformat()} {now().isoformat()}")
    return list(report.warnings)
