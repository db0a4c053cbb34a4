"""The decisions that a team would take during the five weeks. All else is the cycles' own work."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from signalbox.admin.demo import repository
from signalbox.admin.demo.samples import SAMPLES
from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.inbox import escalation_actions
from signalbox.inbox.escalation_queries import open_escalations
from signalbox.model.actor import Actor
from signalbox.model.entry import Entry, Move, ProposalRef
from signalbox.model.proposal import State
from signalbox.proposals.review import actions as proposal_actions
from signalbox.recall import actions as recall_actions
from signalbox.registry.queries import list_entries
from signalbox.sessions.queries import Selection, list_sessions
from signalbox.sessions.ratings import rate, rateable_in
from signalbox.triage.entry_actions import move_entry

ACTOR = Actor(repository.AUTHOR)

Step = Callable[[Home, datetime], None]


def approve(about: str, home: Home, at: datetime) -> None:
    entry = _entry(home, about)
    if draft := _proposal(entry, State.DRAFT):
        proposal_actions.approve(home, draft.proposal_id, actor=ACTOR, at=at)
    else:
        move_entry(home, entry.uid, Move.START, actor=ACTOR, at=at)


def merge(about: str, home: Home, at: datetime) -> None:
    entry = _entry(home, about)
    opened = _proposal(entry, State.OPEN)
    if opened and opened.ref and repository.exists(home.path):
        repository.merge(home.path, opened.ref, at)
    else:
        move_entry(home, entry.uid, Move.COMPLETE, actor=ACTOR, at=at)


def reject(about: str, reason: str, home: Home, at: datetime) -> None:
    entry = _entry(home, about)
    if draft := _proposal(entry, State.DRAFT):
        proposal_actions.reject(home, draft.proposal_id, reason, actor=ACTOR, at=at)
    else:
        move_entry(home, entry.uid, Move.ACKNOWLEDGE, actor=ACTOR, at=at, reason=reason)


def leave_unfixed(about: str, reason: str, home: Home, at: datetime) -> None:
    move_entry(home, _entry(home, about).uid, Move.WONT_FIX, actor=ACTOR, at=at, reason=reason)


def answer(about: str, text: str, home: Home, at: datetime) -> None:
    waiting = open_escalations(home, as_of=at).items
    targets = [escalation.signal_id for escalation in waiting if about in escalation.cause]
    escalation_actions.answer(home, targets, text, actor=ACTOR, at=at)


def add_runbook(home: Home, at: datetime) -> None:
    notes = SAMPLES / "runbook.jsonl"
    recall_actions.add_file(home, "runbook", notes.name, notes.read_bytes(), actor=ACTOR)


def rate_runs(skill: str, home: Home, at: datetime) -> None:
    for session in list_sessions(home, Selection(skills=[skill])):
        for run in rateable_in(home, session)[1:]:
            rate(home, run, 5 if session.calls > 2 else 4, actor=ACTOR, at=at)


def _entry(home: Home, about: str) -> Entry:
    """The entry with most examples that hold the words, however the notes were grouped."""

    def mentions(entry: Entry) -> int:
        return sum(about in example.lower() for example in entry.examples)

    entry = max(list_entries(home), key=mentions, default=None)
    if entry is None or not mentions(entry):
        raise NotFoundError(f"No entry is about {about!r}.")
    return entry


def _proposal(entry: Entry, state: State) -> ProposalRef | None:
    return next((proposal for proposal in entry.proposals if proposal.state == state), None)


STEPS: list[tuple[float, Step]] = [
    (1.0, add_runbook),
    (7.2, partial(approve, "lockfile")),
    (7.3, partial(approve, "compose.yml")),
    (8.9, partial(merge, "lockfile")),
    (9.1, partial(merge, "compose.yml")),
    (14.3, partial(leave_unfixed, "japanese", "An agency translates the notes after release.")),
    (21.1, partial(approve, "429")),
    (21.2, partial(approve, "time zone")),
    (21.3, partial(reject, "directory", "Large changes should be split by their authors.")),
    (22.8, partial(merge, "time zone")),
    (24.7, partial(answer, "limit defaults", "It is 50. Correct the OpenAPI file too.")),
    (28.2, partial(approve, "random seed")),
    (30.1, partial(merge, "random seed")),
    (32.0, partial(rate_runs, "triage")),
]
"""Each with its day since the start."""
