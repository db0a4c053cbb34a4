"""Overview: what needs a decision, what changed, and where the tokens went."""

from signalbox.dashboard import guard
from signalbox.dashboard.overview import page

home, actor = guard.open_page("Overview", "What needs you, and what has changed.")
page.go_to_waiting_escalation(home)
page.show(home)
