"""Keeps the reason why a finding has no draft, so that showing it needs no look at git."""

from collections.abc import Iterable
from typing import NamedTuple

from signalbox.model.entry import Entry, Status
from signalbox.model.proposal import State
from signalbox.proposals.states import can_request_draft
from signalbox.store import Connection, state


class NoDraft(NamedTuple):
    entry_uid: str
    reason: str


def keep_reasons(db: Connection, left: Iterable[NoDraft]) -> None:
    state.put_all(db, {_key(each.entry_uid): each.reason.rstrip(".") for each in left})


def why_no_draft(db: Connection, entry: Entry) -> str | None:
    """Return the reason as of the last scan or cycle, if the finding still awaits a fix."""
    if not (entry.observed and can_request_draft(entry)):
        return None
    if entry.proposals and entry.proposals[-1].state in (State.REJECTED, State.CLOSED):
        return f"Its last draft was {entry.proposals[-1].state}"
    # Once someone has taken it on, drafting no longer looks at it, and the reason grows stale.
    return state.get(db, _key(entry.uid)) if entry.status is Status.DETECTED else None


def _key(uid: str) -> str:
    return f"no_draft:{uid}"
