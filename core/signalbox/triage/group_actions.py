"""People's corrections to groups. They outrank the embeddings and the judge."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime, timedelta

from signalbox.cycle.run import reexamine
from signalbox.errors import InvalidInputError, NotFoundError, StaleViewError
from signalbox.home import Home
from signalbox.judge import correction_rules
from signalbox.judge.correction_rules import Members
from signalbox.judge.corrections import (
    CORRECTION,
    apply_correction,
    apply_restored,
    cohesion_of,
    following_runs,
)
from signalbox.mining.requests import DISMISSED, UNCONFIRMED
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.base import Value
from signalbox.model.correction import Correction
from signalbox.model.decision import Decision
from signalbox.model.entry import Entry
from signalbox.model.group import Group
from signalbox.model.note_id import id_of
from signalbox.privacy import mask_secrets
from signalbox.proposals.drafting.due import draft_at_once, refresh_drafts
from signalbox.proposals.review.reviewer_edits import typed
from signalbox.registry import writes
from signalbox.registry.mirror import in_step
from signalbox.store import Connection, decisions, groups, members, observations, pins
from signalbox.store import entries as stored_entries
from signalbox.triage.group_history import entry_of, is_name_chosen, record_merge, record_split

_LONGEST_LINE = 400


class Corrected(Value):
    group: Group
    """The group that was confirmed, renamed, merged into, or made of the notes that moved."""
    entry: Entry | None
    registered: tuple[Entry, ...]
    """The entries that the correction made actionable."""


def confirm_group(
    home: Home,
    group_id: str,
    *,
    together_with: Sequence[str] = (),
    apart_from: Sequence[str] = (),
    line: str | None = None,
    actor: Actor,
    at: datetime | None = None,
) -> Corrected:
    """Say that a group's notes are one concrete problem.

    Groups `together_with` it, under any heading, join it. Those `apart_from` it are other problems.
    `line` is what agents should do about it, which becomes its name and its draft.
    """
    line = line and typed(" ".join(line.split()), "line", _LONGEST_LINE)

    def decide(db: Connection, at: datetime) -> Iterator[Correction]:
        for other_id in together_with:
            if entry := entry_of(db, other_id):
                raise InvalidInputError(f"The group {other_id} has an entry, {entry.entry_id}.")
            yield _merge(home, db, _read(db, other_id), _read(db, group_id), actor, at)
        for other_id in apart_from:
            yield correction_rules.keep_apart(_read(db, group_id), _read(db, other_id))
        members = _read(db, group_id)
        if line and not members.group.observed:
            raise InvalidInputError("Only a group from transcripts takes a line. Edit its draft.")
        if line:
            observations.save_written_remedy(db, group_id, line)
        is_named = line and members.group.review == UNCONFIRMED
        yield correction_rules.confirm(members, line if is_named else None)

    return _correct(home, actor, at, decide)


def dismiss_group(
    home: Home, group_id: str, *, actor: Actor, at: datetime | None = None
) -> Corrected:
    """Say that a request is nothing to write down. It is not offered again, however it grows."""

    def decide(db: Connection, _: datetime) -> Iterator[Correction]:
        members = _read(db, group_id)
        if entry := entry_of(db, group_id):
            raise InvalidInputError(f"It is {entry.entry_id} by now. Mark that wont-fix instead.")
        if members.group.review not in (UNCONFIRMED, DISMISSED):
            raise InvalidInputError(f"{group_id} is not a request that waits to be confirmed.")
        yield correction_rules.dismiss(members, DISMISSED)

    return _correct(home, actor, at, decide)


def rename_group(
    home: Home, group_id: str, summary: str, *, actor: Actor, at: datetime | None = None
) -> Corrected:
    def decide(db: Connection, at: datetime) -> Iterator[Correction]:
        correction = correction_rules.rename(_read(db, group_id), mask_secrets(summary))
        if entry := entry_of(db, group_id):
            writes.edit(home, db, entry, actor=actor, at=at, summary=correction.groups[0].summary)
        yield correction

    return _correct(home, actor, at, decide)


def split_group(
    home: Home,
    group_id: str,
    note_ids: Collection[str],
    *,
    into: str | None = None,
    actor: Actor,
    at: datetime | None = None,
) -> Corrected:
    """Take notes out, into another group or a new one. An entry stays with the rest."""

    def decide(db: Connection, at: datetime) -> Iterator[Correction]:
        source, target = _read(db, group_id), _read(db, into) if into else None
        if target and correction_rules.covers(source, note_ids):
            yield _merge_pair(home, db, source, target, actor, at)
            return
        keep_name = is_name_chosen(db, group_id)
        correction = correction_rules.split(source, note_ids, target, at, keep_name=keep_name)
        leaving = [note for note in source.notes if id_of(note) in note_ids]
        record_split(home, db, correction, leaving, actor, at)
        yield correction

    return _correct(home, actor, at, decide)


def move_note(
    home: Home, note_id: str, into: str | None = None, *, actor: Actor, at: datetime | None = None
) -> Corrected:
    with home.store.read() as db:
        found = members.named(db, [note_id])
    if not found:
        raise NotFoundError(f"No note is named {note_id}. `signalbox groups show` lists a group's.")
    return split_group(home, found[0].group_id, [note_id], into=into, actor=actor, at=at)


def merge_groups(
    home: Home, group_id: str, into: str, *more: str, actor: Actor, at: datetime | None = None
) -> Corrected:
    """Make groups one, all or none. The entry of `into` is kept; if it has none, another's is."""

    def decide(db: Connection, at: datetime) -> Iterator[Correction]:
        survivor = into
        for other_id in (group_id, *more):
            correction = _merge_pair(home, db, _read(db, other_id), _read(db, survivor), actor, at)
            survivor = correction.groups[0].group_id
            yield correction

    return _correct(home, actor, at, decide)


def merge_entries(
    home: Home,
    entry_id: str,
    into: str,
    *,
    actor: Actor,
    at: datetime | None = None,
    seen_version: int | None = None,
) -> Corrected:
    """Supersede one entry with another, which gets its notes and so its evidence."""

    def decide(db: Connection, at: datetime) -> Iterator[Correction]:
        entry, survivor = stored_entries.get(db, entry_id), stored_entries.get(db, into)
        if seen_version not in (None, entry.version):
            raise StaleViewError(f"{entry.entry_id} changed after you saw it. Look again first.")
        yield _merge(home, db, _read_for(db, entry), _read_for(db, survivor), actor, at)

    return _correct(home, actor, at, decide)


def keep_apart(
    home: Home, group_id: str, *other_ids: str, actor: Actor, at: datetime | None = None
) -> Corrected:
    """Say that a group is another problem than others. They are not suggested together again."""

    def decide(db: Connection, _: datetime) -> Iterator[Correction]:
        for other_id in other_ids:
            yield correction_rules.keep_apart(_read(db, group_id), _read(db, other_id))

    return _correct(home, actor, at, decide)


def _correct(
    home: Home,
    actor: Actor,
    at: datetime | None,
    decide: Callable[[Connection, datetime], Iterator[Correction]],
) -> Corrected:
    """Each correction is carried out before the next is decided, all in one transaction."""
    actor.require(Role.REVIEWER, "correct groups")
    at = at or time.now()
    with in_step(home):
        apply_restored(home)
        with home.store.write() as db:
            *_, group_ids = (_carry_out(home, db, one, actor, at) for one in decide(db, at))
        registered = [draft_at_once(home, entry, at) for entry in reexamine(home, at)]
        refresh_drafts(home, at)
    with home.store.read() as db:
        group = groups.get(db, group_ids)[group_ids[0]]
        entry = entry_of(db, group.group_id)
    return Corrected(group=group, entry=entry, registered=tuple(registered))


def _carry_out(
    home: Home, db: Connection, correction: Correction, actor: Actor, at: datetime
) -> list[str]:
    """Apply a correction and put it on the record. Gives the ids of its groups."""
    group_ids = [pinned.group_id for pinned in correction.groups]
    with following_runs(db, group_ids):
        apply_correction(db, correction, at)
    for group in groups.get(db, group_ids).values():
        alike = cohesion_of(home, groups.members(db, [group.group_id]))
        groups.save(db, [group.but(cohesion=alike)])
    # They are replayed in the order of their times, whatever the clock has done.
    previous = pins.last_decided(db, CORRECTION)
    made_at = max(at, previous + timedelta(milliseconds=1)) if previous else at
    details = correction_rules.for_the_record(correction, home.sanitise).model_dump(mode="json")
    decisions.add(db, Decision.made(CORRECTION, details, actor.name, made_at))
    return group_ids


def _merge_pair(
    home: Home, db: Connection, source: Members, target: Members, actor: Actor, at: datetime
) -> Correction:
    """Only two entries may be of different dimensions. A lone entry is kept, whichever has it."""
    retiring, surviving = (entry_of(db, side.group.group_id) for side in (source, target))
    if not (retiring and surviving):
        correction_rules.require_pair(source, target)
    if retiring and not surviving:
        source, target = target, source
    return _merge(home, db, source, target, actor, at)


def _merge(
    home: Home, db: Connection, source: Members, target: Members, actor: Actor, at: datetime
) -> Correction:
    correction_rules.require_two(source, target)
    record_merge(home, db, source, target, actor, at)
    return correction_rules.merge(source, target)


def _read(db: Connection, group_id: str) -> Members:
    group, entry = groups.get(db, [group_id]).get(group_id), entry_of(db, group_id)
    if not group or (entry and entry.is_retired):
        raise NotFoundError(
            f"No group is named {group_id}; it may have been merged or regrouped since. "
            "`signalbox groups list` shows them as they are now."
        )
    named = group.but(summary=entry.pattern_summary) if entry else group
    return Members(named, groups.members(db, [group_id]))


def _read_for(db: Connection, entry: Entry) -> Members:
    if entry.is_retired:
        raise InvalidInputError(f"{entry.entry_id} was already {entry.resolution.resolution_type}.")
    if not entry.group_id:
        raise InvalidInputError(
            f"{entry.entry_id} comes from a rule and not from notes, so it cannot be merged."
        )
    return _read(db, entry.group_id)
