"""What needs a decision, what changed, and where the tokens went, for a page and for a digest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from signalbox.errors import RepositoryError
from signalbox.home import Home
from signalbox.mining.requests import UNCONFIRMED
from signalbox.model import time
from signalbox.model.entry import Entry, Move
from signalbox.model.proposal import State
from signalbox.model.scan import Change
from signalbox.model.session import (
    ChangedEntry,
    DayUsage,
    MergedFix,
    Overview,
    Spending,
    Usage,
    Waiting,
)
from signalbox.proposals.files.instruction_files import loaded_by
from signalbox.proposals.review.queries import list_proposals
from signalbox.registry.ranking import rank_of
from signalbox.repository.trees import FolderTree
from signalbox.scan.problems import change_in
from signalbox.skills.names import SkillNames
from signalbox.store import Connection, entries, observations, sessions, tallies
from signalbox.store.sessions import Selection

_CHARACTERS_A_TOKEN = 4


def overview_of(
    home: Home, length: timedelta, end: datetime | None = None, utc_offset: timedelta = timedelta()
) -> Overview:
    """Without `end`, the period ends with the newest session. Days follow `utc_offset`."""
    drafts = list_proposals(home, [State.DRAFT])
    questions = sum(draft.needs_answer for draft in drafts)
    with home.store.read() as db:
        newest = end or min(observations.newest_run(db) or time.now(), time.now())
        start = newest - length
        days = sessions.usage_by_day(db, Selection(start, newest), utc_offset)
        earlier = sessions.usage_by_day(db, Selection(start - length, start), utc_offset)
        requests = sessions.count_groups(db, UNCONFIRMED, home.settings.thresholds.tsg_gap)
        live = [entry for entry in entries.everything(db) if not entry.is_retired]
        changes, skills = _changes(db, live, start, end), _by_skill(db, start, newest)
    return Overview(
        start=start,
        end=newest,
        waiting=Waiting(requests=requests, drafts=len(drafts) - questions, questions=questions),
        changes=changes,
        usage=total_of(days),
        earlier=total_of(earlier),
        days=(*earlier, *days),
        fixes=tuple(_fixes(live, start - length)),
        skills=skills,
        instruction_files=_by_file(home, days),
    )


def total_of(days: Sequence[Usage]) -> Usage:
    return Usage(**{name: sum(getattr(day, name) for day in days) for name in Usage.model_fields})


def _changes(
    db: Connection, live: Sequence[Entry], start: datetime, end: datetime | None
) -> tuple[ChangedEntry, ...]:
    """A scan notices a change after the sessions that show it, so `end` is usually open."""
    costs = observations.costs(db)
    return tuple(
        ChangedEntry(
            change=change,
            entry_id=entry.entry_id,
            summary=entry.pattern_summary,
            runs=entry.evidence.signal_count,
        )
        for entry in sorted(live, key=lambda e: rank_of(e, costs.get(e.group_id or "")))
        if (change := change_in(entry, start, end))
        and not (change is Change.NEW and entry.has_stopped)
    )


def _fixes(live: Sequence[Entry], after: datetime) -> Iterator[MergedFix]:
    for entry in live:
        moments = [event.at for event in entry.history if event.move is Move.COMPLETE]
        # The team's own fix is recorded later than it was merged.
        moments[-1:] = filter(
            None, [entry.resolution.action_completed_at or max(moments, default=None)]
        )
        yield from (MergedFix(entry_id=entry.entry_id, at=at) for at in moments if at > after)


def _by_skill(db: Connection, start: datetime, end: datetime) -> tuple[Spending, ...]:
    rows = tallies.totals(db, ["skill_name"], end, after=start)
    names = SkillNames(row["skill_name"] for row in rows)
    runs, tokens = Counter[str](), Counter[str]()
    for row in rows:
        name = names.full(row["skill_name"])
        runs[name] += int(row["uses"])
        tokens[name] += round(row["cost_sum"] or 0)
    return tuple(Spending(name=n, runs=runs[n], tokens=t) for n, t in tokens.most_common() if t)


def _by_file(home: Home, days: Sequence[DayUsage]) -> tuple[Spending, ...]:
    """The files are taken as they are today."""
    tree, loads = FolderTree(home.path), Counter[str]()
    with suppress(OSError, RepositoryError):
        for agent in {day.agent for day in days}:
            count = sum(day.sessions for day in days if day.agent == agent)
            loads.update(dict.fromkeys(loaded_by(tree, [agent]), count))
    found = (
        Spending(name=path, runs=n, tokens=n * (len(tree.read(path) or b"") // _CHARACTERS_A_TOKEN))
        for path, n in loads.items()
    )
    return tuple(sorted(found, key=lambda each: (-each.tokens, each.name)))
