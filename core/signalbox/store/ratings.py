"""Which outcome rates a run, who gave it, and taking one back.

An outcome rates the work that was reported before it. Agents reuse run ids, so it stops counting
once the id reports new work.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    FromClause,
    Select,
    delete,
    exists,
    func,
    select,
    type_coerce,
    update,
)

from signalbox.model.signal import EXECUTION, OUTCOME, WORK_TYPES
from signalbox.store.signals import json_body
from signalbox.store.sql import batches
from signalbox.store.tables.signals import runs, signals

# A run may be rated just before it reports done, or by a reviewer whose clock is in another zone.
_SAME_WORK_MICROSECONDS = timedelta(days=1) // timedelta(microseconds=1)


def is_superseded(outcome: FromClause, until: datetime | None = None) -> ColumnElement[bool]:
    """Whether the outcome's run id has since reported other work than what the outcome rated."""
    earlier, later = signals.alias(), signals.alias()
    had_finished = exists().where(
        earlier.c.run_key == outcome.c.run_key,
        earlier.c.signal_type == EXECUTION,
        earlier.c.subtype.is_distinct_from("checkpoint"),
        earlier.c.occurred_at <= outcome.c.occurred_at,
    )
    apart = type_coerce(later.c.occurred_at, BigInteger) - type_coerce(
        outcome.c.occurred_at, BigInteger
    )
    new_work = exists().where(
        later.c.run_key == outcome.c.run_key,
        later.c.signal_type.in_(WORK_TYPES),
        later.c.occurred_at > outcome.c.occurred_at,
        had_finished.correlate(outcome) | (apart > _SAME_WORK_MICROSECONDS),
    )
    return (new_work.where(later.c.occurred_at <= until) if until else new_work).correlate(outcome)


def followed_by_work(db: Connection, run_keys: Sequence[str]) -> Sequence[str]:
    """Return those of the rated runs that have an outcome dated before their latest work."""
    is_rated = runs.c.quality.is_not(None) | runs.c.recovery.is_not(None)
    early_outcome = exists().where(
        signals.c.run_key == runs.c.run_key,
        signals.c.signal_type == OUTCOME,
        signals.c.occurred_at < runs.c.last_at,
    )
    query = select(runs.c.run_key).where(runs.c.run_key.in_(run_keys), is_rated, early_outcome)
    return db.scalars(query).all()


def rate_again(db: Connection, run_keys: Iterable[str]) -> None:
    """Set each run's ratings from those of its outcomes that still count."""
    latest = _ratings_of(runs.c.run_key).limit(1)
    recovery = json_body(db)[("continuation", "recovery_rating")].as_float()
    best_recovery = _outcomes_of(runs.c.run_key).with_only_columns(func.max(recovery))
    rated = update(runs).values(
        quality=latest.with_only_columns(signals.c.quality).scalar_subquery(),
        quality_at=latest.with_only_columns(signals.c.occurred_at).scalar_subquery(),
        recovery=best_recovery.scalar_subquery(),
    )
    for batch in batches(run_keys):
        db.execute(rated.where(runs.c.run_key.in_(batch)))


def latest_rater(db: Connection, run_key: str) -> tuple[str, float] | None:
    row = db.execute(_ratings_of(run_key).limit(1)).first()
    return (row.agent, row.quality) if row else None


def latest_id(db: Connection, run_key: str, source: str) -> str:
    theirs = signals.c.run_key == run_key, signals.c.source.startswith(source)
    query = select(signals.c.signal_id).where(*theirs, signals.c.quality.is_not(None))
    signal_id: str = db.scalars(query.order_by(signals.c.received_at.desc()).limit(1)).one()
    return signal_id


def take_back(db: Connection, run_key: str, signal_id: str) -> None:
    """Delete an outcome. Its run gets the latest rating that is left, if any is."""
    db.execute(delete(signals).where(signals.c.signal_id == signal_id))
    rate_again(db, [run_key])


def _outcomes_of(run_key: str | ColumnElement[str]) -> Select[*tuple[Any, ...]]:
    is_its_outcome = signals.c.run_key == run_key, signals.c.signal_type == OUTCOME
    return select(signals).where(*is_its_outcome, ~is_superseded(signals))


def _ratings_of(run_key: str | ColumnElement[str]) -> Select[*tuple[Any, ...]]:
    """Select the run's ratings that still count, the latest first."""
    rated = _outcomes_of(run_key).where(signals.c.quality.is_not(None))
    return rated.order_by(signals.c.occurred_at.desc(), signals.c.quality.desc())
