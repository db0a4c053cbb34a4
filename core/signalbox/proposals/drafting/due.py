"""Drafts what is owed, and keeps the waiting drafts current."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime

from signalbox.errors import SignalboxError, StoreError
from signalbox.home import Home
from signalbox.model.actor import SIGNALBOX, Actor
from signalbox.model.entry import Entry, Status
from signalbox.model.proposal import Proposal, ProposalStep, State
from signalbox.proposals import states, writes
from signalbox.proposals.drafting import draft_changes
from signalbox.proposals.drafting.compose import Composer
from signalbox.proposals.drafting.own_fixes import link_own_fixes
from signalbox.proposals.drafting.refresh import refreshed, with_edits
from signalbox.proposals.drafting.undrafted import NoDraft, keep_reasons
from signalbox.proposals.new_skills.skill_ideas import propose_skills
from signalbox.proposals.wording import bodies
from signalbox.settings.loop import Action
from signalbox.store import Connection, entries, outbox, proposals
from signalbox.store.sql import batches

_DRAFTS_PER_TRANSACTION = 100


def draft_due(home: Home, as_of: datetime) -> list[str]:
    """What cannot be drafted now gives a warning, and stays owed."""
    composer = Composer(home, as_of)
    warnings: list[str] = []
    owed: dict[str, list[str]] = defaultdict(list)
    with home.store.read() as db:
        waiting = proposals.in_states(db, [State.DRAFT])
        stored = proposals.states_by_id(db)
        for task in outbox.waiting(db, "draft"):
            owed[task.payload["uid"]].append(task.key)
        by_uid = {entry.uid: entry for entry in entries.everything(db)}

    for draft in _merged_last(waiting, by_uid):
        with _warning(warnings, "A draft could not be checked against its file"):
            refresh(composer, draft, by_uid.get(draft.entry_uid or ""))
    due = [e for e in by_uid.values() if e.uid in owed or _is_lost(e, stored) or _has_none(home, e)]
    for batch in batches(due, _DRAFTS_PER_TRANSACTION):
        fresh, finished = [], []
        for entry in batch:
            with _warning(warnings, f"{entry.entry_id} has no draft yet"):
                if _id_for(entry) not in stored:
                    fresh.append(_composed(composer, entry, SIGNALBOX))
                finished += owed[entry.uid]
        _save(composer, fresh, finished)
    with _warning(warnings, "Lessons could not be turned into proposals"):
        propose_skills(home, composer.destinations, as_of)
    return list(dict.fromkeys(warnings))


def refresh_drafts(home: Home, at: datetime) -> None:
    """Follow a person's change to entries at once. If that fails, the next cycle says why."""
    with home.store.read() as db:
        waiting = proposals.in_states(db, [State.DRAFT])
        by_uid = {entry.uid: entry for entry in entries.everything(db)} if waiting else {}
    composer = Composer(home, at)
    for draft in _merged_last(waiting, by_uid):
        entry = by_uid.get(draft.entry_uid or "")
        if entry and (
            entry.is_retired
            or draft.runs != entry.evidence.signal_count
            or draft.basis != composer.basis_of(entry)
        ):
            with suppress(SignalboxError, OSError):
                refresh(composer, draft, entry, exactly=True)


def draft_at_once(home: Home, entry: Entry, at: datetime) -> Entry:
    """Draft for an entry that a person just raised. If that fails, the next cycle says why."""
    with home.store.read() as db:
        keys = [t.key for t in outbox.waiting(db, "draft") if t.payload["uid"] == entry.uid]
    if keys:
        with suppress(SignalboxError, OSError):
            draft_for(Composer(home, at), entry, SIGNALBOX, finishing=keys)
    with home.store.read() as db:
        return entries.get(db, entry.uid)


def draft_for(
    composer: Composer, entry: Entry, actor: Actor, finishing: list[str] | None = None
) -> Proposal | None:
    """The entry's one live proposal, drafted now if need be. None if it needs none."""
    with composer.home.store.read() as db:
        is_stored = proposals.find(db, _id_for(entry)) is not None
    fresh = None if is_stored else _composed(composer, entry, actor)
    _save(composer, [fresh], finishing or [])
    with composer.home.store.read() as db:
        return proposals.find(db, _id_for(entry))


def refresh(
    composer: Composer, draft: Proposal, entry: Entry | None, *, exactly: bool = False
) -> None:
    """Bring a draft up to date, or withdraw one that is no longer needed."""
    is_moot = states.is_moot(draft, entry)
    needless = None if is_moot or not entry else _why_needless(composer, draft, entry)
    current = None if is_moot or needless else refreshed(composer, draft, entry, exactly=exactly)
    if not current:
        reason = needless or (
            f"Its entry is {entry.status}" if entry else "A skill of that name exists"
        )
        if entry and entry.resolution.superseded_by:
            reason = _pass_on(composer, draft, entry.resolution.superseded_by)
        step = ProposalStep(
            at=composer.at, actor=SIGNALBOX.name, what=State.WITHDRAWN, reason=reason
        )
        current = draft.after(step, state=State.WITHDRAWN)
    if needless and entry:
        with composer.home.store.write() as db:
            keep_reasons(db, [NoDraft(entry.uid, needless)])
    writes.replace(composer.home, draft, current)


def recheck(home: Home, proposal_ids: Iterable[str], at: datetime) -> list[str]:
    """Check findings' drafts against the repository once more, and return those that changed."""
    composer, changed = Composer(home, at), []
    for name in proposal_ids:
        with home.store.read() as db:
            draft = proposals.get(db, name)
            entry = writes.entry_of(db, draft)
        if draft.state is State.DRAFT and entry and entry.observed and not draft.edited_by:
            link_own_fixes(composer, [entry])
            with home.store.read() as db:
                entry = entries.get(db, entry.uid)
            is_needless = states.is_moot(draft, entry) or _why_needless(composer, draft, entry)
            fresh = None if is_needless else refreshed(composer, draft, entry)
            if not fresh or (fresh.kind, fresh.guidance) != (draft.kind, draft.guidance):
                refresh(composer, draft, entry)
                changed.append(name)
    return changed


def _why_needless(composer: Composer, draft: Proposal, entry: Entry) -> str | None:
    if draft.was_asked_for:
        return None
    if (decline := draft.decline) and decline.leaves_nothing(entry.evidence.last_seen):
        return decline.sentence
    return composer.why_none_is_needed(entry)


def _why_declined(composer: Composer, entry: Entry) -> str | None:
    """Return why a model left nothing of its last draft, unless its evidence has doubled since."""
    with composer.home.store.read() as db:
        last = proposals.find(db, entry.proposals[-1].proposal_id) if entry.proposals else None
    if not (last and last.decline and last.decline.leaves_nothing(entry.evidence.last_seen)):
        return None
    stands = last.basis == composer.basis_of(entry) and entry.evidence.signal_count < 2 * last.runs
    return last.decline.sentence if stands else None


def _merged_last(drafts: list[Proposal], by_uid: Mapping[str, Entry]) -> list[Proposal]:
    """Return those of merged entries last, since their words go into drafts among the others."""
    merged = {uid for uid, entry in by_uid.items() if entry.resolution.superseded_by}
    return sorted(drafts, key=lambda draft: draft.entry_uid in merged)


def _pass_on(composer: Composer, draft: Proposal, into_uid: str) -> str:
    """Move a reviewer's words to the draft of the entry that this one joined, and say so."""
    with composer.home.store.read() as db:
        survivor = entries.get(db, into_uid)
    reason = f"Its entry was merged into {survivor.entry_id}"
    theirs = draft.edited_by and draft_for(composer, survivor, SIGNALBOX)
    if not theirs or theirs.state is not State.DRAFT:
        return reason
    if theirs.edited_by and theirs.guidance and not theirs.needs_answer:
        is_new = draft.guidance and not draft.needs_answer and draft.guidance not in theirs.guidance
        both = f"{theirs.guidance}{draft.guidance}" if is_new else theirs.guidance
        joined = draft_changes.with_guidance(theirs, both)
    else:
        old, new = bodies.signature(draft.proposal_id), bodies.signature(theirs.proposal_id)
        words = theirs if theirs.edited_by else draft.but(body=draft.body.replace(old, new))
        answer = {"guidance": draft.guidance, "needs_answer": draft.needs_answer, "rewrite": None}
        joined = with_edits(theirs, words.but(**answer))
    step = ProposalStep(
        at=composer.at, actor=SIGNALBOX.name, what="edited", reason=f"From {draft.proposal_id}"
    )
    writes.replace(composer.home, theirs, joined.after(step))
    return f"{reason}, and its wording went to {theirs.proposal_id}"


def _id_for(entry: Entry) -> str:
    return states.live_id(entry) or states.next_id(entry)


def _composed(composer: Composer, entry: Entry, actor: Actor) -> Proposal | NoDraft | None:
    is_lost = states.live_id(entry) is not None
    if not (is_lost or states.awaits_a_fix(entry)):
        return None
    is_unasked = actor == SIGNALBOX and entry.observed and not is_lost
    reason = is_unasked and (composer.why_none_is_needed(entry) or _why_declined(composer, entry))
    if reason:
        return NoDraft(entry.uid, reason)
    draft = composer.draft(entry, _id_for(entry))
    draft = draft.after(ProposalStep(at=composer.at, actor=actor.name, what="drafted"))
    # A draft that was lost with a database may have been published since it was first made.
    return draft.but(drafted_at=entry.detected_at) if is_lost else draft


def _save(
    composer: Composer, composed: Sequence[Proposal | NoDraft | None], finished: list[str]
) -> None:
    with composer.home.store.write() as db:
        outbox.finish(db, finished, composer.at)
        keep_reasons(db, (each for each in composed if isinstance(each, NoDraft)))
        for draft in composed:
            if isinstance(draft, Proposal) and not proposals.find(db, draft.proposal_id):
                writes.save(db, _with_earlier_edits(db, draft))


def _with_earlier_edits(db: Connection, draft: Proposal) -> Proposal:
    """A reviewer's words come back with an entry that was given up and then reopened."""
    entry = writes.entry_of(db, draft)
    last = (
        proposals.find(db, entry.proposals[-1].proposal_id) if entry and entry.proposals else None
    )
    if not (last and last.state is State.WITHDRAWN and last.edited_by and not last.ref):
        return draft
    old, new = bodies.signature(last.proposal_id), bodies.signature(draft.proposal_id)
    return with_edits(draft, last.but(body=last.body.replace(old, new)))


def _is_lost(entry: Entry, stored: Container[str]) -> bool:
    return (live := states.live_id(entry)) is not None and live not in stored


def _has_none(home: Home, entry: Entry) -> bool:
    """Whether it was reopened after its draft was withdrawn, or restored before it had one."""
    if entry.status is not Status.DETECTED:
        return False
    if home.settings.actions.of(entry.dimension) is Action.REPORT:
        return False
    if not entry.proposals or entry.proposals[-1].state == State.WITHDRAWN:
        return True
    # The queue of a lost database may have held the draft for a recurrence.
    before = [event.status for event in entry.history if event.status is not Status.DETECTED]
    return before[-1:] == [Status.RESOLVED] and not states.live_id(entry)


@contextmanager
def _warning(warnings: list[str], what: str) -> Iterator[None]:
    try:
        yield
    except StoreError:
        raise
    except (SignalboxError, OSError) as error:
        warnings.append(f"{what}: {error}")
