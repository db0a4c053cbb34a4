"""Skill runs that came from a log, an import or a transcript."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, case, delete, func, select, update

from signalbox.model.fitness import ObservedRuns
from signalbox.model.performance import LoggedRun, last_part, may_be_one_skill
from signalbox.store import run_owners
from signalbox.store.sql import batches, upsert
from signalbox.store.tables.signals import runs
from signalbox.store.tables.skills import FROM_A_TRANSCRIPT, skill_arrivals, skill_log


def having(db: Connection, column: str, values: Iterable[str | None]) -> list[LoggedRun]:
    """The rows whose `id`, `run_key` or `session_id` is one of the values."""
    found: list[LoggedRun] = []
    for batch in batches({value for value in values if value}):
        for row in db.execute(select(skill_log).where(skill_log.c[column].in_(batch))):
            found.append(LoggedRun(**row._asdict() | {"streams": row.streams.split()}))
    return found


def has_observed(
    db: Connection, start: datetime, end: datetime, skill: Sequence[str] | None = None
) -> bool:
    """Whether a transcript shows a run, of this skill or any, from `start` to `end`."""
    row = skill_log.c
    query = select(row.id).where(row.timestamp.between(start, end), row.streams.like("%transcript"))
    if skill is not None:
        query = query.where(row.skill_name.in_(skill))
    return db.scalar(query.limit(1)) is not None


def projects(db: Connection) -> list[str]:
    return list(db.scalars(select(runs.c.project).where(runs.c.project.is_not(None)).distinct()))


def stored_runs(db: Connection, keys: Iterable[str]) -> dict[str, str | None]:
    """The skill of each of these runs that signals have told of."""
    query = select(runs.c.run_key, runs.c.skill)
    return {
        key: skill
        for batch in batches(keys)
        for key, skill in db.execute(query.where(runs.c.run_key.in_(batch)))
    }


def save(db: Connection, logged: Iterable[LoggedRun]) -> None:
    upsert(db, skill_log, [run.model_dump() | {"streams": " ".join(run.streams)} for run in logged])


def remove(db: Connection, log_ids: Iterable[str]) -> None:
    for batch in batches(log_ids):
        db.execute(delete(skill_log).where(skill_log.c.id.in_(batch)))


def arrivals(db: Connection, keys: Iterable[str]) -> dict[str, str]:
    """The id of the row that each key went into, for the keys that came before."""
    return {
        row.arrival_key: row.log_id
        for batch in batches(keys)
        for row in db.execute(select(skill_arrivals).where(skill_arrivals.c.arrival_key.in_(batch)))
    }


def remember(db: Connection, log_ids: Mapping[str, str]) -> None:
    rows = [{"arrival_key": key, "log_id": log_id} for key, log_id in sorted(log_ids.items())]
    upsert(db, skill_arrivals, rows)


def link_sessions(db: Connection, session_ids: Iterable[str]) -> None:
    """Join logged runs that have no run id to signals' runs of the same session and skill.

    A session may use a skill several times, so each run takes the nearest row of each stream.
    """
    for batch in batches(sorted(session_ids)):
        loose: dict[tuple[str | None, str], list[LoggedRun]] = defaultdict(list)
        for logged in having(db, "session_id", batch):
            if logged.run_key is None:
                loose[logged.session_id, last_part(logged.skill_name)].append(logged)
        if not loose:
            continue
        query = select(
            runs.c.run_key, runs.c.session_id, runs.c.skill, runs.c.last_at, runs.c.project
        ).where(
            runs.c.session_id.in_({session for session, _ in loose}), runs.c.last_at.is_not(None)
        )
        in_sessions = db.execute(query).all()
        linked = having(db, "run_key", (run.run_key for run in in_sessions))
        taken = {(logged.run_key, logged.skill_name): logged for logged in linked}
        owners = run_owners.of(db)
        candidates = [
            (logged, run)
            for run in in_sessions
            for logged in loose[run.session_id, last_part(run.skill or "")]
            if may_be_one_skill(logged.skill_name, run.skill)
            if logged.streams != ("log",) or logged.may_be_in(run.project)
            if not owners.are_apart(logged.project, run.project)
        ]
        _link_nearest(db, candidates, taken)


def _link_nearest(
    db: Connection,
    candidates: list[tuple[LoggedRun, Row[*tuple[Any, ...]]]],
    taken: dict[tuple[str | None, str], LoggedRun],
) -> None:
    done = set()
    for logged, run in sorted(candidates, key=lambda c: (c[0].seconds_from(c[1].last_at), c[0].id)):
        holder = taken.get((run.run_key, run.skill))
        if logged.id in done or (holder and set(holder.streams) & set(logged.streams)):
            continue
        if holder:
            db.execute(delete(skill_log).where(skill_log.c.id == logged.id))
            moved = update(skill_arrivals).where(skill_arrivals.c.log_id == logged.id)
            db.execute(moved.values(log_id=holder.id))
        linked = logged.but(run_key=run.run_key, skill_name=run.skill)
        row = holder.joined(linked, *logged.streams) if holder else linked
        save(db, [row])
        taken[run.run_key, run.skill] = row
        done.add(logged.id)


def observed(
    db: Connection, names: Sequence[str], until: datetime, only: Mapping[str, str]
) -> ObservedRuns:
    """Return how one skill's runs went, given all its names and a task type or project."""
    row = skill_log.c
    parts = (row.uncached_tokens, row.cache_creation_tokens, row.cache_read_tokens)
    query = select(
        func.count(row.failed_calls),
        *(func.count(case((column > 0, 1))) for column in (row.failed_calls, row.stepped_in)),
        *(func.avg(case((row.uncached_tokens.is_not(None), part))) for part in parts),
    ).where(FROM_A_TRANSCRIPT, row.skill_name.in_(names), row.timestamp <= until)
    figures = db.execute(query.where(*(row[key] == value for key, value in only.items()))).one()
    return ObservedRuns(**dict(zip(ObservedRuns.model_fields, figures, strict=True)))
