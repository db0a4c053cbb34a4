"""How an entry from a file stands to the database's, or to the other side of a merge."""

import re
from enum import Enum, auto

from signalbox.model.actor import Actor
from signalbox.model.entry import Entry, Event, Resolution, Status
from signalbox.model.words import LONGEST_QUOTE
from signalbox.privacy import may_be_masked_from
from signalbox.registry import lifecycle
from signalbox.registry.evidence import joined
from signalbox.registry.files import EntryFile

FILE_EDITOR = Actor("registry file")


class Relation(Enum):
    SAME = auto()
    FILE_IS_NEWER = auto()
    FILE_IS_OLDER = auto()
    DIVERGED = auto()


def relation(stored: Entry, filed: Entry) -> Relation:
    if not all(map(_is_same_event, stored.history, filed.history)):
        return Relation.DIVERGED
    if stored.version == filed.version:
        return Relation.SAME
    return Relation.FILE_IS_NEWER if filed.version > stored.version else Relation.FILE_IS_OLDER


def merged(leading: Entry, other: Entry) -> Entry:
    """The leading entry's decisions, with the evidence and proposals that either one knows."""
    count = max(leading.evidence.signal_count, other.evidence.signal_count)
    known = {proposal.proposal_id for proposal in leading.proposals}
    named = other if _is_public(leading.pattern_summary, other) else leading
    return leading.but(
        pattern_summary=named.pattern_summary,
        origin=named.origin,
        fingerprints=tuple(sorted({*leading.fingerprints, *other.fingerprints})),
        resolution=_with_all_tallies(leading.resolution, other.resolution),
        severity=leading.severity.at_least(other.severity),
        evidence=joined(other.evidence, leading.evidence, count),
        proposals=(*leading.proposals, *(p for p in other.proposals if p.proposal_id not in known)),
    )


def _with_all_tallies(leading: Resolution, other: Resolution) -> Resolution:
    """Each clone counts its own transcripts, so the later count of each stands."""
    if leading.action_completed_at != other.action_completed_at:
        return leading
    in_order = sorted((*other.tallies, *leading.tallies), key=lambda t: (t.clone, t.since.runs))
    return leading.but(tallies=tuple({tally.clone: tally for tally in in_order}.values()))


def is_renamed(stored: Entry, filed: Entry) -> bool:
    """Clones may mask and shorten a summary differently, which is no edit."""
    return not (
        _is_public(filed.pattern_summary, stored) or _is_public(stored.pattern_summary, filed)
    )


def editable(filed: EntryFile) -> tuple[Status, str, str | None]:
    return filed.status, filed.entry.pattern_summary, filed.entry.owner


def untangled(side: EntryFile, other: EntryFile) -> EntryFile:
    """One side of a conflict, without the other's lines that git merged into both."""
    if relation(side.entry, other.entry) is not Relation.DIVERGED:
        return side
    entry, resolution = side.entry, _resolution_from_history(side.entry)
    dates = {"action_completed_at", "resolved_at"}
    if resolution.model_dump(include=dates) != entry.resolution.model_dump(include=dates):
        entry = entry.but(resolution=resolution)
    status = entry.status if side.status is other.entry.status else side.status
    return side._replace(entry=entry, status=status)


def agreed(one: EntryFile, other: EntryFile) -> EntryFile | None:
    """Both sides of a conflict as one, unless people decided differently on each."""
    standing = relation(one.entry, other.entry)
    if standing is Relation.DIVERGED or (
        standing is Relation.SAME and editable(one) != editable(other)
    ):
        return None
    ahead, behind = (other, one) if standing is Relation.FILE_IS_NEWER else (one, other)
    if behind.status not in (behind.entry.status, ahead.status):
        return None
    return ahead._replace(entry=merged(ahead.entry, behind.entry))


def _is_same_event(one: Event, other: Event) -> bool:
    # Reasons are sanitised in files, and each clone dates an edit by when it noticed it.
    is_one_edit = one.actor == other.actor == FILE_EDITOR.name
    return (one.move, one.status) == (other.move, other.status) and (
        one.at == other.at or is_one_edit
    )


def _is_public(summary: str, of: Entry) -> bool:
    # What was cut off a long one may have been anything, as what is behind a mark may.
    start = re.sub(r"(?:\[\w*)?…$", "[code]", summary) if len(summary) == LONGEST_QUOTE else summary
    return summary == of.pattern_summary or may_be_masked_from(start, of.pattern_summary)


def _resolution_from_history(entry: Entry) -> Resolution:
    replayed = entry.but(status=Status.DETECTED, history=entry.history[:1], resolution=Resolution())
    for event in entry.history[1:]:
        replayed = lifecycle.apply(
            replayed, event.move, actor=event.actor, at=event.at, reason=event.reason
        )
    return replayed.resolution
