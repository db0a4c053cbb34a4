"""An entry to try rules on."""

from signalbox.model.entry import Entry, Event, Evidence
from tests.support.signals import at


def new_entry(**changes):
    return Entry(
        entry_id="pat-2026-03-02-001",
        uid="0123456789abcdef",
        subject="group:abc",
        detected_at=at(1),
        dimension="tsg_gap",
        pattern_summary="Key rotation is undocumented",
        status="detected",
        severity="MEDIUM",
        evidence=Evidence(signal_count=3, time_window="7d", first_seen=at(0), last_seen=at(1)),
        action_taken="Reported",
        history=[Event(at=at(1), actor="signalbox", move="detect", status="detected")],
    ).but(**changes)
