"""Sessions: every scanned session, and one as a timeline."""

from signalbox.dashboard import filters, guard
from signalbox.dashboard.sessions import listing, timeline

home, actor = guard.open_page("Sessions", "What was asked, what the agent did, and what failed.")

if name := filters.get("session"):
    timeline.show(home, actor, name)
else:
    listing.show(home)
