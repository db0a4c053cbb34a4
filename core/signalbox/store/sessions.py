"""Observed runs as whole sessions. A subagent that was read by itself is added to its parent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    Connection,
    Row,
    Select,
    case,
    cast,
    func,
    or_,
    select,
    tuple_,
    type_coerce,
)

from signalbox.model.observation import Tokens
from signalbox.model.session import DayUsage, SessionOrder, SessionRow, Usage
from signalbox.store.observed_runs import TOKEN_COLUMNS
from signalbox.store.sql import batches
from signalbox.store.tables.notes import groups, placements
from signalbox.store.tables.observations import observations, observed_runs
from signalbox.store.tables.registry import entries

_r = observed_runs.c
_DAY = 86_400_000_000
_SUMS = {
    name: cast(func.sum(_r[name]), BigInteger).label(name)
    for name in ("calls", "failed", "stepped_in", *TOKEN_COLUMNS)
}
_COST = (_SUMS["input_tokens"] + _SUMS["output_tokens"] + _SUMS["cache_creation"]) + _SUMS[
    "cache_read"
] // 10
_LAST_AT = func.max(_r.last_at)
_ORDERS = {
    SessionOrder.NEWEST: _LAST_AT,
    SessionOrder.TOKENS: _COST,
    SessionOrder.FAILURES: _SUMS["failed"],
    SessionOrder.STEPPED_IN: _SUMS["stepped_in"],
}


@dataclass(frozen=True)
class Selection:
    after: datetime | None = None
    until: datetime | None = None
    """A session counts at the moment of its last event."""
    skills: Sequence[str] = ()
    """The names of one skill."""
    agent: str | None = None
    search: str = ""
    name: str | None = None
    """A session's id or its run id, or how one begins."""


def listed(
    db: Connection, which: Selection, order: SessionOrder, limit: int, offset: int = 0
) -> list[SessionRow]:
    query = _selected(which, _r.workspace, _r.run_id)
    query = query.order_by(_ORDERS[order].desc(), _r.run_id).limit(limit).offset(offset)
    keys = db.execute(query).all()
    parts: dict[tuple[str, str], list[Row[*tuple[Any, ...]]]] = {(w, i): [] for w, i in keys}
    for workspace in {workspace for workspace, _ in parts}:
        for batch in batches(i for w, i in parts if w == workspace):
            its = select(observed_runs).where(_r.workspace == workspace, _r.run_id.in_(batch))
            for row in db.execute(its.order_by(_r.part_id)):
                parts[workspace, row.run_id].append(row)
    return [_joined(its) for its in parts.values()]


def count(db: Connection, which: Selection) -> int:
    return db.scalar(select(func.count()).select_from(_selected(which, _r.run_id).subquery())) or 0


def agents(db: Connection) -> list[str]:
    return sorted(db.scalars(select(_r.agent).distinct()))


def usage_by_day(db: Connection, which: Selection, utc_offset: timedelta) -> list[DayUsage]:
    shift = utc_offset // timedelta(microseconds=1)
    day = (type_coerce(_LAST_AT, BigInteger) + shift) // _DAY
    figures = (_SUMS["calls"], _SUMS["failed"], _SUMS["stepped_in"], _COST.label("cost"))
    s = _selected(which, day.label("day"), func.min(_r.agent).label("agent"), *figures).subquery().c
    query = select(
        s.day,
        s.agent,
        func.count(),
        func.sum(s.calls),
        func.sum(s.failed),
        func.count(case((s.stepped_in > 0, 1))),
        func.sum(s.cost),
    )
    return [
        DayUsage(
            day=date(1970, 1, 1) + timedelta(days=number),
            agent=agent,
            **dict(zip(Usage.model_fields, map(int, sums), strict=True)),
        )
        for number, agent, *sums in db.execute(query.group_by(s.day, s.agent).order_by(s.day))
    ]


def entries_hit(db: Connection, run_id: str) -> dict[str, str]:
    """Return the id of the entry that each of the run's findings is in, by its text id."""
    query = (
        select(observations.c.text_id, entries.c.entry_id)
        .join_from(observations, placements, placements.c.text_id == observations.c.text_id)
        .join(entries, entries.c.group_id == placements.c.group_id)
        .where(observations.c.run_id == run_id)
    )
    return {row.text_id: row.entry_id for row in db.execute(query)}


def groups_hit_by(db: Connection, skills: Sequence[str]) -> set[str]:
    """Return the groups that hold a finding from a run of one of these skills."""
    told = (f'"skill":{json.dumps(name, ensure_ascii=False)}' for name in skills)
    query = select(placements.c.group_id).where(placements.c.text_id == observations.c.text_id)
    is_theirs = or_(*(observations.c.body.contains(each, autoescape=True) for each in told))
    return set(db.scalars(query.where(is_theirs).distinct()))


def count_groups(db: Connection, review: str, fewest_runs: int) -> int:
    """Return how many groups wait for this review, and come from enough runs."""
    its = (
        select(func.count(observations.c.run_id.distinct()))
        .join_from(placements, observations, observations.c.text_id == placements.c.text_id)
        .where(placements.c.group_id == groups.c.group_id)
    )
    is_waiting = (groups.c.review == review, its.scalar_subquery() >= fewest_runs)
    return db.scalar(select(func.count()).select_from(groups).where(*is_waiting)) or 0


def _selected(which: Selection, *columns: Any) -> Select[*tuple[Any, ...]]:
    query = select(*columns).group_by(_r.workspace, _r.run_id)
    if which.after:
        # With this in place of a condition on the whole group, older sessions are never read.
        later = select(_r.workspace, _r.run_id).where(_r.last_at > which.after).correlate(None)
        query = query.where(tuple_(_r.workspace, _r.run_id).in_(later))
    if which.until:
        query = query.having(which.until >= _LAST_AT)
    if which.agent:
        query = query.where(_r.agent == which.agent)
    if which.name:
        ids = (
            column.startswith(which.name, autoescape=True) for column in (_r.session_id, _r.run_id)
        )
        query = query.where(or_(*ids))
    lines = "\n" + _r.skills + "\n"
    wanted = [[lines.contains(f"\n{name}\n", autoescape=True) for name in which.skills]]
    for word in which.search.replace("\0", " ").split()[:20]:
        searched = (_r.title, _r.skills, _r.session_id)
        wanted.append([column.icontains(word, autoescape=True) for column in searched])
    return query.having(*(func.count(case((or_(*its), 1))) > 0 for its in wanted if its))


def _joined(parts: Sequence[Row[*tuple[Any, ...]]]) -> SessionRow:
    main = parts[0]
    tokens = Tokens.total(Tokens(*(getattr(part, c) for c in TOKEN_COLUMNS)) for part in parts)
    return SessionRow(
        session_id=main.session_id or main.run_id,
        run_id=main.run_id,
        workspace=main.workspace,
        title=main.title,
        agent=main.agent,
        first_at=min(part.first_at for part in parts),
        last_at=max(part.last_at for part in parts),
        calls=sum(part.calls for part in parts),
        failed_calls=sum(part.failed for part in parts),
        stepped_in=sum(part.stepped_in for part in parts),
        tokens=tokens.cost,
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_creation_tokens=tokens.cache_creation,
        cache_read_tokens=tokens.cache_read,
        skills=tuple(sorted({name for part in parts for name in part.skills.splitlines()})),
    )
