"""Reads from the store what is known about an entry."""

from datetime import datetime
from typing import NamedTuple, assert_never

from signalbox.home import Home
from signalbox.model.draft import Findings
from signalbox.model.entry import Entry, EntryKind
from signalbox.proposals.wording.case import Case
from signalbox.store import findings, observations


class CaseFile(NamedTuple):
    case: Case
    skill: str | None
    """Whose file the fix belongs in. Unlike the case's text, it is as agents wrote it."""
    agents: tuple[str, ...]


def read_case(home: Home, entry: Entry, at: datetime) -> CaseFile:
    found, observed = Findings(), None
    skill = next(iter((*entry.evidence.threshold_skills, *entry.evidence.affected_skills)), None)
    match entry.kind:
        case EntryKind.REPORTED:
            with home.store.read() as db:
                until = max(at, entry.evidence.last_seen)
                found = findings.of_group(db, entry.group_id or "", until)
            found = _with_likeness(home, found)
            skill = found.runs_by_skill[0][0] if found.runs_by_skill else skill
        case EntryKind.OBSERVED:
            with home.store.read() as db:
                observed = observations.problem_of(db, entry.group_id or "")
            skill = observed.skill if observed else None
        case EntryKind.HEALTH:
            pass
        case EntryKind.STALE_TOOL:
            skill = None
        case _:
            assert_never(entry.kind)
    case = Case.of(entry, found, observed, home.text_for)
    return CaseFile(case, skill, observed.agents if observed else found.agents)


def _with_likeness(home: Home, found: Findings) -> Findings:
    """A run's notes are about all that it did, so each lead is compared with the complaints."""
    if not found.leads:
        return found
    from signalbox.grouping.place_notes import stored_vectors

    count = len(found.quotes)
    positions, vectors = stored_vectors(home, [*found.quotes, *(x.text for x in found.leads)])
    complaints = vectors[[row for row, position in enumerate(positions) if position < count]]
    leads = list(found.leads)
    for vector, position in zip(vectors, positions, strict=True):
        if position >= count and len(complaints):
            likeness = round(float((complaints @ vector).max()), 2)
            leads[position - count] = leads[position - count].but(likeness=likeness)
    return found.but(leads=tuple(leads))
