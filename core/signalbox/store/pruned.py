"""Ids that intake counts as duplicates: those of deleted signals, and second ids of stored ones."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, select

from signalbox.store.sql import batches, insert_missing
from signalbox.store.tables.retention import pruned
from signalbox.store.tables.signals import signals


def among(db: Connection, signal_ids: Iterable[str]) -> list[str]:
    ids = select(pruned.c.signal_id)
    if db.scalar(ids.limit(1)) is None:
        return []
    return [
        signal_id
        for batch in batches(signal_ids)
        for signal_id in db.scalars(ids.where(pruned.c.signal_id.in_(batch)))
    ]


def add(db: Connection, signal_ids: Iterable[str]) -> None:
    insert_missing(db, pruned, [{"signal_id": name} for name in sorted(set(signal_ids))])


def stored(db: Connection) -> Iterator[tuple[str, str]]:
    """Yield the id and JSON of each signal that was sent in."""
    query = select(signals.c.signal_id, signals.c.body).where(~signals.c.own)
    yield from map(tuple, db.execute(query.execution_options(yield_per=2_000)))
