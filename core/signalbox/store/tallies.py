"""Totals of skill runs, read from daily tallies so that their cost does not grow with the store.

Triggers mark a day as stale whenever one of its runs changes. A stale day is summed from its
runs, so totals are always true, and refreshing only makes them quicker.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Double,
    Select,
    case,
    cast,
    delete,
    func,
    insert,
    literal_column,
    select,
    type_coerce,
)

from signalbox.store.tables.base import from_micros, to_micros
from signalbox.store.tables.skill_uses import skill_uses
from signalbox.store.tables.skills import skill_stale_days, skill_tallies

_DAY = 86_400_000_000
_TICK = timedelta(microseconds=1)
_use = skill_uses.c
_day_of_use = type_coerce(_use.timestamp, BigInteger).op("/")(literal_column(str(_DAY)))
_KEYS: dict[str, ColumnElement[Any]] = {
    "day": _day_of_use,
    "skill_name": _use.skill_name,
    "task_type": _use.task_type,
    "project": _use.project,
    "agent_name": _use.agent_name,
}
_SUMS: dict[str, ColumnElement[Any]] = {
    "uses": func.count(),
    "rated": func.count(_use.quality_score),
    "quality_sum": func.sum(_use.quality_score),
    "quality_squares": func.sum(_use.quality_score * _use.quality_score),
    "costed": func.count(_use.token_cost),
    "cost_sum": func.sum(cast(_use.token_cost, Double)),
    "timed": func.count(_use.duration_seconds),
    "duration_sum": func.sum(_use.duration_seconds),
    "judged": func.count(_use.outcome),
    "successes": func.count(case((_use.outcome == "success", 1))),
    "assessed": func.count(_use.confidence),
    "confidence_sum": func.sum(_use.confidence),
    "first_at": func.min(_use.timestamp),
    "last_at": func.max(_use.timestamp),
}
_TALLIED_BY = ("day", "skill_name", "task_type", "project")

Totals = list[dict[str, Any]]
"""Rows of keys and sums. Several may have the same keys, and are to be added up."""


def totals(
    db: Connection,
    by: Sequence[str],
    until: datetime,
    *,
    after: datetime | None = None,
    skill: Sequence[str] | None = None,
) -> Totals:
    """Sums over the runs in (after, until], by any of day, skill_name, task_type and project.

    `skill` is the names of one skill.
    """
    tally = skill_tallies.c
    after = after or from_micros(-1)
    first, last = _day(after), _day(until)
    # A day that the period cuts through is summed from its runs, like a stale one.
    is_cut = (tally.first_at <= after) | (tally.last_at > until)
    cut = select(tally.day).where(tally.day.in_([first, last]), is_cut).distinct()
    cut_days = list(db.scalars(cut))
    kept = select(*(tally[key] for key in by), *map(_added_up, _SUMS)).where(
        tally.day <= last,
        tally.day.not_in(cut_days),
        tally.day.not_in(select(skill_stale_days.c.day)),
    )
    if first >= 0:  # With no lower bound, SQLite picks the index that spares it a sort.
        kept = kept.where(tally.day >= first)
    if skill is not None:
        kept = kept.where(tally.skill_name.in_(skill))
    rows = [row._asdict() for row in db.execute(kept.group_by(*(tally[key] for key in by)))]
    live_days = sorted(day for day in {*stale_days(db), *cut_days} if first <= day <= last)
    for start, end in _spans(live_days):
        rows += totals_from_runs(db, by, min(end, until), after=max(start, after), skill=skill)
    return rows


def totals_from_runs(
    db: Connection,
    by: Sequence[str],
    until: datetime,
    *,
    after: datetime,
    skill: Sequence[str] | None,
) -> Totals:
    """Like `totals`, and by agent_name too, at a cost that grows with the period."""
    query = _summed(by, after, until)
    if skill is not None:
        query = query.where(_use.skill_name.in_(skill))
    return [row._asdict() for row in db.execute(query)]


def latest_ratings(
    db: Connection, skill: Sequence[str], until: datetime, count: int, only: Mapping[str, str]
) -> list[tuple[datetime, float]]:
    """The time and quality of a skill's latest rated runs, newest first."""
    return _latest(db, _use.quality_score, skill, until, count, only, counted_in="rated")


def latest_outcomes(
    db: Connection, skill: Sequence[str], until: datetime, count: int, only: Mapping[str, str]
) -> list[tuple[datetime, str]]:
    """Return the time and outcome of a skill's latest runs that were not skipped, newest first."""
    outcome = func.nullif(_use.outcome, "skipped")
    return _latest(db, outcome, skill, until, count, only, counted_in="judged")


def _latest(
    db: Connection,
    figure: ColumnElement[Any],
    skill: Sequence[str],
    until: datetime,
    count: int,
    only: Mapping[str, str],
    *,
    counted_in: str,
) -> list[tuple[datetime, Any]]:
    """Read only the days on which the tally `counted_in` shows runs that have the figure."""
    if not count:
        return []
    tally = skill_tallies.c
    tallied = select(tally.day).where(tally.skill_name.in_(skill), tally[counted_in] > 0)
    tallied = tallied.where(*(tally[key] == value for key, value in only.items()))
    days = {*db.scalars(tallied.where(tally.day <= _day(until)).distinct()), *stale_days(db)}
    known = select(_use.timestamp, figure, _use.id).where(
        _use.skill_name.in_(skill),
        figure.is_not(None),
        *(_use[key] == value for key, value in only.items()),
    )
    known = known.order_by(_use.timestamp.desc(), _use.id.desc())
    found: list[tuple[datetime, Any]] = []
    for after, end in reversed(list(_spans(sorted(days)))):
        within = known.where(_use.timestamp > after, _use.timestamp <= min(end, until))
        found += [(at, value) for at, value, _ in db.execute(within.limit(count - len(found)))]
        if len(found) == count:
            break
    return found


def stale_days(db: Connection) -> list[int]:
    return sorted(db.scalars(select(skill_stale_days.c.day).distinct()))


def refresh(db: Connection, day: int) -> None:
    [(after, until)] = _spans([day])
    db.execute(delete(skill_tallies).where(skill_tallies.c.day == day))
    fresh = _summed(_TALLIED_BY, after, until)
    db.execute(insert(skill_tallies).from_select([*_TALLIED_BY, *_SUMS], fresh))
    db.execute(delete(skill_stale_days).where(skill_stale_days.c.day == day))


def _summed(by: Sequence[str], after: datetime, until: datetime) -> Select[*tuple[Any, ...]]:
    columns = {key: _KEYS[key] for key in by} | _SUMS
    return (
        select(*(column.label(name) for name, column in columns.items()))
        .where(_use.timestamp > after, _use.timestamp <= until)
        .group_by(*(_KEYS[key] for key in by))
    )


def _added_up(name: str) -> ColumnElement[Any]:
    column = skill_tallies.c[name]
    if name.endswith("_at"):
        return (func.min if name == "first_at" else func.max)(column).label(name)
    return cast(func.sum(column), column.type).label(name)


def _day(moment: datetime) -> int:
    return to_micros(moment) // _DAY


def _spans(days: Sequence[int]) -> Iterator[tuple[datetime, datetime]]:
    """Each stretch of consecutive days as (after, until]."""
    present = set(days)
    starts = (day for day in days if day - 1 not in present)
    ends = (day + 1 for day in days if day + 1 not in present)
    for start, end in zip(starts, ends, strict=True):
        yield from_micros(start * _DAY) - _TICK, from_micros(end * _DAY) - _TICK
