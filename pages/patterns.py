"""Patterns: the problems that recur, each followed from detection to a verified fix."""

from signalbox.dashboard import filters, guard
from signalbox.dashboard.patterns import detail, overview

home, actor = guard.open_page(
    "Patterns", "What agents keep hitting, from detection to a proven fix."
)

if entry_id := filters.get("entry"):
    detail.show(home, actor, entry_id)
else:
    overview.show(home, actor)
