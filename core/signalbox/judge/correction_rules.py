"""What each kind of correction means. Each pins the notes of the groups that it concerns."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from signalbox.errors import InvalidInputError, StaleViewError
from signalbox.grouping.names import name_after_loss
from signalbox.judge.summaries import vagueness_of
from signalbox.model.base import stable_id
from signalbox.model.correction import Correction, CorrectionKind, PinnedGroup
from signalbox.model.entry import MAX_EXAMPLES
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.note_id import id_of


class Members(NamedTuple):
    group: Group
    notes: Sequence[Placement]


def confirm(members: Members, summary: str | None = None) -> Correction:
    group = members.group.but(review=None, summary=summary or members.group.summary)
    return Correction(kind=CorrectionKind.CONFIRM, groups=(_pinned(group, members.notes),))


def dismiss(members: Members, reason: str) -> Correction:
    """Keep the group in doubt for good, so that it is never raised."""
    dismissed = _pinned(members.group.but(review=reason), members.notes)
    return Correction(kind=CorrectionKind.CONFIRM, groups=(dismissed,))


def rename(members: Members, summary: str) -> Correction:
    if not (summary := " ".join(summary.split())):
        raise InvalidInputError("A group's summary cannot be empty.")
    renamed = _pinned(members.group.but(summary=summary), members.notes)
    return Correction(kind=CorrectionKind.RENAME, groups=(renamed,))


def split(
    source: Members,
    note_ids: Collection[str],
    target: Members | None,
    at: datetime,
    *,
    keep_name: bool,
) -> Correction:
    chosen = set(note_ids)
    leaving = [note for note in source.notes if id_of(note) in chosen]
    staying = [note for note in source.notes if id_of(note) not in chosen]
    if strangers := sorted(chosen - set(map(id_of, leaving))):
        raise StaleViewError(
            f"The note {strangers[0]} is not in the group {source.group.group_id}."
        )
    if not (leaving and staying):
        raise InvalidInputError("Choose at least one note to take out, and leave at least one.")
    if target:
        require_pair(source, target)
    else:
        name = stable_id("split", source.group.group_id, at.isoformat(), *sorted(chosen))
        fresh = Group(group_id=name, dimension=source.group.dimension, summary=leaving[0].text)
        target = Members(_sorted_out(fresh, leaving), [])
    remainder = _sorted_out(source.group, staying)
    if not keep_name:
        texts = ([note.text for note in notes] for notes in (staying, leaving))
        remainder = remainder.but(summary=name_after_loss(remainder.summary, *texts))
    return Correction(
        kind=CorrectionKind.MOVE if target.notes else CorrectionKind.SPLIT,
        groups=(_pinned(target.group, [*leaving, *target.notes]), _pinned(remainder, staying)),
        apart=(source.group.group_id, target.group.group_id),
    )


def merge(source: Members, target: Members) -> Correction:
    merged = _pinned(target.group.but(review=None), [*target.notes, *source.notes])
    return Correction(kind=CorrectionKind.MERGE, groups=(merged,), absorbed=source.group.group_id)


def keep_apart(one: Members, other: Members) -> Correction:
    require_two(one, other)
    return Correction(
        kind=CorrectionKind.KEEP_APART,
        groups=(_pinned(*one), _pinned(*other)),
        apart=(one.group.group_id, other.group.group_id),
    )


def covers(members: Members, note_ids: Collection[str]) -> bool:
    return set(note_ids) == set(map(id_of, members.notes))


def require_two(one: Members, other: Members) -> None:
    if one.group.group_id == other.group.group_id:
        raise InvalidInputError("That is the same group twice. Choose two different ones.")


def require_pair(one: Members, other: Members) -> None:
    require_two(one, other)
    first, second = one.group, other.group
    if first.dimension != second.dimension:
        raise InvalidInputError(
            f"One group is {first.dimension} and the other {second.dimension}. "
            "The same topic in two dimensions is two patterns."
        )


def for_the_record(correction: Correction, sanitise: Callable[[str], str]) -> Correction:
    """The correction as it may be written to the registry folder."""
    public = tuple(
        group.but(
            summary=sanitise(group.summary),
            examples={name: sanitise(text) for name, text in group.examples.items()},
        )
        for group in correction.groups
    )
    return correction.but(groups=public)


def _sorted_out(group: Group, notes: Sequence[Placement]) -> Group:
    """Sorting a group's notes settles whether it is mixed, and not whether they say anything."""
    is_confirmed = group.settled_by is Tier.PERSON and not group.review
    return group.but(review=None if is_confirmed else vagueness_of(note.text for note in notes))


def _pinned(group: Group, notes: Sequence[Placement]) -> PinnedGroup:
    # Spread over the whole list, so that both sides of a merge are represented.
    examples = notes[:: max(1, -(-len(notes) // MAX_EXAMPLES))]
    return PinnedGroup(
        group_id=group.group_id,
        dimension=group.dimension,
        summary=group.summary,
        review=group.review,
        note_ids=tuple(sorted(map(id_of, notes))),
        examples={id_of(note): note.text for note in examples},
    )
