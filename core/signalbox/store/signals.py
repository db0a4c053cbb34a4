"""Reading stored signals."""

from sqlalchemy import Connection, select

from signalbox.store.tables.signals import signals


def exist(db: Connection) -> bool:
    return db.scalar(select(signals.c.signal_id).limit(1)) is not None
