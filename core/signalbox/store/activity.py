"""Cheap questions that a server asks again and again."""

from datetime import datetime

from sqlalchemy import Connection, func, select

from signalbox.store.tables.notes import texts
from signalbox.store.tables.registry import cycles, entries
from signalbox.store.tables.signals import signals


def last_cycle(db: Connection) -> tuple[datetime, datetime] | None:
    """The time that the latest cycle judged by, and the time at which it finished."""
    latest = select(cycles.c.as_of, cycles.c.finished_at).order_by(cycles.c.finished_at.desc())
    row = db.execute(latest.limit(1)).first()
    return (row.as_of, row.finished_at) if row else None


def first_arrival(db: Connection, after: datetime | None) -> datetime | None:
    """When the first signal after that time came in, leaving out Signalbox's own."""
    query = select(signals.c.received_at).where(~signals.c.own)
    if after:
        query = query.where(signals.c.received_at > after)
    arrived: datetime | None = db.scalar(query.order_by(signals.c.received_at).limit(1))
    return arrived


def entries_by_status(db: Connection) -> dict[str, int]:
    rows = db.execute(select(entries.c.status, func.count()).group_by(entries.c.status))
    return {row[0]: row[1] for row in rows}


def pending_notes(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(texts).where(texts.c.pending)) or 0
