"""The one order in which the scan, Patterns and Proposals list problems."""

from signalbox.model.entry import Entry
from signalbox.model.observation import Cost


def rank_of(entry: Entry, cost: Cost | None) -> tuple[object, ...]:
    """Return a key that sorts what still happens first, by severity and then by what it costs."""
    cost = cost or Cost()
    size = (-cost.seconds, -cost.calls, -entry.evidence.signal_count)
    return entry.has_stopped, -entry.severity.rank, *size, entry.entry_id
