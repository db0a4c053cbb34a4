"""Signals that retention deleted. Intake counts them as duplicates."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from signalbox.store.sql import batches
from signalbox.store.tables.retention import pruned


def among(db: Connection, signal_ids: Iterable[str]) -> list[str]:
    ids = select(pruned.c.signal_id)
    if db.scalar(ids.limit(1)) is None:
        return []
    return [
        signal_id
        for batch in batches(signal_ids)
        for signal_id in db.scalars(ids.where(pruned.c.signal_id.in_(batch)))
    ]
