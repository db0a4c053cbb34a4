"""The registry as people work through it: entries with their moves, and groups not yet in it."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from signalbox.home import Home
from signalbox.model.entry import Entry, EntryKind, Move, Status
from signalbox.model.group import Group, Tier
from signalbox.model.observation import Cost, ObservedProblem
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.proposal import LIVE, State
from signalbox.model.report import Report
from signalbox.model.time import parse_duration
from signalbox.registry.lifecycle import moves_for_people
from signalbox.registry.ranking import rank_of
from signalbox.store import cycles, daily_scores, entries, groups, observations, runs
from signalbox.store.daily_scores import DailyScores as DailyScores

ACTIVE = (Status.DETECTED, Status.ACKNOWLEDGED, Status.IN_PROGRESS, Status.VERIFYING)
MERGED, WITHDRAWN = "merged", "withdrawn"
_MARGIN = timedelta(days=14)
_LONGEST_TREND = timedelta(days=45)


class Unregistered(NamedTuple):
    to_review: list[Pattern]
    slow_burners: list[Pattern]
    monitored: list[Pattern]


def allowed_moves(entry: Entry) -> list[Move]:
    return moves_for_people(entry)


def standing(entry: Entry) -> str:
    """Its status, but for a retired one: that is stored as resolved, though nothing was fixed."""
    if not entry.is_retired:
        return entry.status
    return MERGED if entry.resolution.superseded_by else WITHDRAWN


def why_not_complete(entry: Entry) -> str | None:
    """A warning, if the fix that Signalbox drafted is not known to be in."""
    for proposal in entry.proposals:
        if proposal.state in LIVE:
            stands = "is not merged or closed" if proposal.state == State.OPEN else "is unpublished"
            return (
                f"The fix for {entry.entry_id}, {proposal.ref or proposal.proposal_id}, {stands} "
                "as far as Signalbox knows. Runs from now on will count as runs with the fix."
            )
    return None


def costs_of(home: Home, listed: Iterable[Entry]) -> dict[str, Cost]:
    """By uid, for those that transcripts show a cost of."""
    observed = [entry for entry in listed if entry.kind is EntryKind.OBSERVED]
    with home.store.read() as db:
        by_group = observations.costs(db) if observed else {}
    return {e.uid: by_group[e.group_id] for e in observed if e.group_id in by_group}


def observed_problem(home: Home, entry: Entry) -> ObservedProblem | None:
    with home.store.read() as db:
        return observations.problem_of(db, entry.group_id) if entry.group_id else None


def by_priority(listed: Iterable[Entry], costs: Mapping[str, Cost] | None = None) -> list[Entry]:
    """Return those that are active first, and otherwise in the order of `rank_of`."""
    costs = costs or {}
    return sorted(listed, key=lambda e: (e.status not in ACTIVE, rank_of(e, costs.get(e.uid))))


def mentions(entry: Entry, search: str) -> bool:
    said = (entry.entry_id, entry.pattern_summary, entry.owner or "", *entry.examples)
    everything = " ".join((*said, *entry.evidence.affected_skills)).casefold()
    return all(word in everything for word in search.casefold().split())


def merge_targets(entry: Entry, listed: Iterable[Entry]) -> list[Entry]:
    """Those that could be the same problem. A closed one would silence an active one."""
    if entry.is_retired or not entry.group_id:
        return []
    return [
        other
        for other in by_priority(listed)
        if other.dimension == entry.dimension
        and other.uid != entry.uid
        and not other.is_retired
        and (other.status in ACTIVE or entry.status not in ACTIVE)
    ]


def scores_per_day(home: Home, entry: Entry) -> list[DailyScores]:
    """A health entry's skill, from before its detection until after its latest event."""
    if entry.kind is not EntryKind.HEALTH or not entry.evidence.affected_skills:
        return []
    until = max(entry.evidence.last_seen, entry.history[-1].at) + _MARGIN
    after = max(entry.detected_at - _MARGIN, until - _MARGIN - _LONGEST_TREND)
    with home.store.read() as db:
        return daily_scores.of_skill(db, entry.evidence.affected_skills[0], after, until)


def unexamined_since(home: Home, report: Report) -> datetime | None:
    """The time of the oldest run, if it lies before every window that a cycle has examined."""
    with home.store.read() as db:
        oldest, examined = runs.first_worked(db), cycles.examined(db)
    if oldest and examined and oldest <= examined.first - parse_duration(report.window):
        return oldest
    return None


def unregistered(home: Home, report: Report) -> Unregistered:
    """A report's groups, less those that people have registered, settled or merged since."""
    to_review = report.having(PatternState.NEEDS_REVIEW)
    monitored = report.having(PatternState.MONITORING)
    named = {p.group_id for p in (*to_review, *report.slow_burners, *monitored) if p.group_id}
    with home.store.read() as db:
        left = groups.get(db, named - entries.registered_groups(db))
    return Unregistered(
        [p for p in to_review if p.group_id in left and not _is_reviewed(p, left[p.group_id])],
        [p for p in report.slow_burners if p.group_id in left],
        [p for p in monitored if p.rule or p.group_id in left],
    )


def _is_reviewed(pattern: Pattern, group: Group) -> bool:
    """Renaming a group also settles it, without answering the question that it was listed for."""
    return group.settled_by is Tier.PERSON and not group.review and not pattern.with_group_ids
