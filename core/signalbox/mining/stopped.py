"""Whether a problem still happens, and so how severe it is. Age alone never stops one."""

from datetime import datetime, timedelta

from signalbox.model.entry import Severity
from signalbox.model.group import Group
from signalbox.model.words import counted
from signalbox.registry.proof import Proof
from signalbox.repository.checkout import Checkout
from signalbox.repository.facts import why_gone
from signalbox.store import Connection, observations

_RECENT = timedelta(days=30)
_HIGH_FROM, _MEDIUM_FROM = 10, 3  # Transcripts that hit it in the latest 30 days of them.


def why_stopped(
    db: Connection, group: Group, threshold: int, as_of: datetime, checkout: Checkout
) -> str | None:
    """Return the evidence that it has stopped, in a sentence, or None if it may go on."""
    first, last = observations.span_of(db, group.group_id)
    if gone := why_gone(checkout, observations.remedy_of(db, group.group_id), last):
        return gone
    # Counted from its first hit to its last, the share would be too high by those two.
    before = observations.exposure(db, group.group_id, first - _RECENT, last)
    since = observations.exposure(db, group.group_id, last, as_of)
    if since.runs >= threshold and Proof(before, since).is_clean_enough(observed=True):
        return f"{counted(since.runs, 'later transcript')} could have hit it, and none did"
    return None


def severity_of(db: Connection, group_id: str, as_of: datetime, stopped: str | None) -> Severity:
    """Return it by how many sessions the problem still touches."""
    newest = min(observations.newest_run(db) or as_of, as_of)
    touched = 0 if stopped else observations.exposure(db, group_id, newest - _RECENT, as_of).hit
    if touched >= _HIGH_FROM:
        return Severity.HIGH
    return Severity.MEDIUM if touched >= _MEDIUM_FROM else Severity.LOW
