"""How an entry from a file stands to the database's."""

from enum import Enum, auto

from signalbox.model.entry import Entry
from signalbox.registry.evidence import joined


class Relation(Enum):
    SAME = auto()
    FILE_IS_NEWER = auto()
    FILE_IS_OLDER = auto()
    DIVERGED = auto()


def relation(stored: Entry, filed: Entry) -> Relation:
    # Names and reasons are sanitised in files, so they cannot be compared.
    shared = zip(stored.history, filed.history, strict=False)
    if any((a.at, a.move, a.status) != (b.at, b.move, b.status) for a, b in shared):
        return Relation.DIVERGED
    if stored.version == filed.version:
        return Relation.SAME
    return Relation.FILE_IS_NEWER if filed.version > stored.version else Relation.FILE_IS_OLDER


def merged(leading: Entry, other: Entry) -> Entry:
    """The leading entry's decisions, with the evidence and proposals that either one knows."""
    count = max(leading.evidence.signal_count, other.evidence.signal_count)
    known = {proposal.proposal_id for proposal in leading.proposals}
    return leading.but(
        severity=leading.severity.at_least(other.severity),
        evidence=joined(other.evidence, leading.evidence, count),
        proposals=(*leading.proposals, *(p for p in other.proposals if p.proposal_id not in known)),
    )
