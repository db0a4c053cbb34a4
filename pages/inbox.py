from signalbox.dashboard import empty, guard

home, actor = guard.open_page("Inbox", "Who needs you now, and what is ready for review.")
empty.no_signals()
