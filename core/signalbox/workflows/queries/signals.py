"""Stored signals, a page at a time."""

from signalbox.store import signals
from signalbox.workflows.home import Home


def has_signals(home: Home) -> bool:
    with home.store.read() as db:
        return signals.exist(db)
