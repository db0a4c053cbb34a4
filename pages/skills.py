"""Skills: quality against cost, alerts, and one skill in depth."""

from signalbox.dashboard import filters, guard
from signalbox.dashboard.skills import detail, overview

home, actor = guard.open_page("Skills", "Which skills earn their tokens, and what to fix first.")

if name := filters.get("skill"):
    detail.show(home, actor, name)
else:
    overview.show(home, actor)
