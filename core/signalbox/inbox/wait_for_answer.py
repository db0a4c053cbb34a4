"""An agent's wait for a person."""

import time

from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.inbox.escalation_actions import mark_delivered, take_in_fresh
from signalbox.inbox.escalation_queries import find_escalations, get_escalation
from signalbox.model.escalation import ClosedEscalation, OpenQuestion, RunAnswer

_POLL_SECONDS = 0.5


def wait_for_answer(home: Home, name: str, seconds: float | None = None) -> ClosedEscalation:
    """Block until the escalation, or a run's latest, is closed. The agent then counts as told."""
    deadline = None if seconds is None else time.monotonic() + seconds
    take_in_fresh(home)
    awaited = get_escalation(home, name).signal_id
    while True:
        if not get_escalation(home, awaited).is_open:
            # Marked before it is read, since a person may reopen one that is not yet marked.
            mark_delivered(home, [awaited])
        if not (escalation := get_escalation(home, awaited)).is_open:
            break
        if deadline is not None and time.monotonic() >= deadline:
            raise SignalboxError(
                f"Nobody answered in {seconds:g} s. This is still open: {escalation.cause}"
            )
        time.sleep(_POLL_SECONDS)
    asked = find_escalations(home, name)[::-1]
    mark_delivered(home, [one.signal_id for one in asked if one.is_undelivered])
    return ClosedEscalation(
        **dict(get_escalation(home, awaited)),
        answers=[
            RunAnswer(signal_id=one.signal_id, question=one.cause, answer=one.answer)
            for one in asked
            if one.answer
        ],
        open_questions=[
            OpenQuestion(signal_id=one.signal_id, question=one.cause)
            for one in asked
            if one.is_open
        ],
    )
