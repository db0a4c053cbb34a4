"""Evidence is a query over notes: which runs mentioned which group, and when."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    bindparam,
    func,
    select,
    type_coerce,
)

from signalbox.model.entry import MAX_EXAMPLES
from signalbox.model.group import Occurrence
from signalbox.store.sql import batches
from signalbox.store.tables.base import from_micros
from signalbox.store.tables.notes import groups, notes, placements, texts
from signalbox.store.tables.observations import observations
from signalbox.store.tables.registry import entries
from signalbox.store.tables.signals import runs

Occurrences = dict[str, list[Occurrence]]
"""By group id, each list in time order."""

_DAY = timedelta(days=1) // timedelta.resolution
_PLACED = notes.join(placements, placements.c.text_id == notes.c.text_id)
# Adding zero hides the time index, which SQLite would otherwise prefer to the group's.
_unindexed = type_coerce(type_coerce(notes.c.occurred_at, BigInteger) + 0, notes.c.occurred_at.type)
_FINDINGS = (
    select(placements.c.group_id, observations.c.at, observations.c.run_id)
    .join_from(placements, observations, observations.c.text_id == placements.c.text_id)
    .order_by(observations.c.at)
)
_EXAMPLES = (
    select(placements.c.text)
    .join(texts, texts.c.text_id == placements.c.text_id)
    .where(placements.c.group_id == bindparam("group"), texts.c.first_seen <= bindparam("until"))
    .order_by(texts.c.first_seen, texts.c.text_id, placements.c.part)
    .limit(MAX_EXAMPLES)
)


def between(db: Connection, after: datetime, until: datetime) -> Occurrences:
    return _occurrences(db, notes.c.occurred_at > after, notes.c.occurred_at <= until)


def of_groups(
    db: Connection, group_ids: Collection[str], until: datetime, after: datetime | None = None
) -> Occurrences:
    dated = [_unindexed <= until, *([_unindexed > after] if after else [])]
    found: Occurrences = defaultdict(list)
    for batch in batches(group_ids):
        found |= _occurrences(db, placements.c.group_id.in_(batch), *dated)
        for group_id, at, run_id in db.execute(_FINDINGS.where(placements.c.group_id.in_(batch))):
            if at <= until and (not after or at > after):
                insort(found[group_id], Occurrence(at, run_id, None, run_id), key=_in_time)
    return found


def unregistered_with(db: Connection, at_least: int, after: datetime, until: datetime) -> list[str]:
    """Groups without an entry that have at least so many notes in a time."""
    registered = select(entries.c.group_id).where(entries.c.group_id.is_not(None))
    query = (
        select(placements.c.group_id)
        .select_from(_PLACED)
        .where(notes.c.occurred_at > after, notes.c.occurred_at <= until)
        .where(placements.c.group_id.not_in(registered))
        .group_by(placements.c.group_id)
        .having(func.count() >= at_least)
    )
    return list(db.scalars(query))


def with_notes(db: Connection, group_ids: Collection[str], at_least: int) -> list[str]:
    """Those of the groups that have at least so many notes."""
    last = _in_group(select(notes.c.run_key), groups.c.group_id).offset(at_least - 1).limit(1)
    query = select(groups.c.group_id).where(last.scalar_subquery().is_not(None))
    return [
        group_id
        for batch in batches(set(group_ids))
        for group_id in db.scalars(query.where(groups.c.group_id.in_(batch)))
    ]


def examples(db: Connection, group_id: str, until: datetime) -> tuple[str, ...]:
    """The group's earliest wordings, which change least as it grows."""
    return tuple(dict.fromkeys(db.scalars(_EXAMPLES, {"group": group_id, "until": until})))


def rated_runs(db: Connection, group_id: str) -> int:
    query = _in_group(select(func.count(runs.c.run_key.distinct())), group_id)
    rated = query.join(runs, runs.c.run_key == notes.c.run_key).where(runs.c.quality.is_not(None))
    return db.scalar(rated) or 0


def runs_per_day(db: Connection, group_id: str, since: datetime) -> list[tuple[date, int]]:
    day = (type_coerce(notes.c.occurred_at, BigInteger) // _DAY).label("day")
    query = _in_group(select(day, func.count(notes.c.run_key.distinct())), group_id)
    rows = db.execute(query.where(_unindexed >= since).group_by("day").order_by("day"))
    counts = Counter({from_micros(number * _DAY).date(): count for number, count in rows})
    found = db.execute(_FINDINGS.where(placements.c.group_id == group_id))
    counts.update(day for day, _ in {(at.date(), run_id) for _, at, run_id in found if at >= since})
    return sorted(counts.items())


def _in_group(
    query: Select[*tuple[Any, ...]], group_id: str | ColumnElement[str]
) -> Select[*tuple[Any, ...]]:
    return query.select_from(_PLACED).where(placements.c.group_id == group_id)


def _occurrences(db: Connection, *conditions: ColumnElement[bool]) -> Occurrences:
    query = (
        select(
            placements.c.group_id,
            notes.c.occurred_at,
            notes.c.run_key,
            func.coalesce(notes.c.skill, runs.c.skill),
            runs.c.run_id,
            runs.c.confidence,
            runs.c.quality,
        )
        .select_from(_PLACED.join(runs, runs.c.run_key == notes.c.run_key))
        .where(*conditions)
    )
    found: Occurrences = defaultdict(list)
    for group_id, *columns in db.execute(query).all():
        found[group_id].append(Occurrence(*columns))
    for occurrences in found.values():
        occurrences.sort(key=_in_time)
    return found


def _in_time(seen: Occurrence) -> tuple[datetime, str, str]:
    return seen.occurred_at, seen.run_key, seen.skill or ""
