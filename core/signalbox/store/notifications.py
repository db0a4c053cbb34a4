"""The outbox's `notify` tasks: what has yet to be queued, and who has had each."""

import json
from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import Connection, bindparam, exists, literal, select, update

from signalbox.store.sql import batches, insert_missing
from signalbox.store.tables.registry import outbox
from signalbox.store.tables.signals import escalations

KIND = "notify"
ESCALATION_KEY = "notify:escalation:"


def unqueued_escalations(
    db: Connection, urgencies: Collection[str], after: datetime | None
) -> list[str]:
    """The ids of open escalations that have never had a task."""
    own = escalations.c
    is_queued = exists().where(outbox.c.key == literal(ESCALATION_KEY) + own.signal_id)
    query = select(own.signal_id).where(
        own.closed_at.is_(None), own.urgency.in_(urgencies), ~is_queued
    )
    return list(db.scalars(query.where(own.raised_at > after) if after else query))


def queue_escalations(db: Connection, signal_ids: Collection[str], at: datetime) -> None:
    task = {"kind": KIND, "created_at": at, "attempts": 0}
    rows = [
        task | {"key": ESCALATION_KEY + name, "payload": json.dumps({"escalation": name})}
        for name in signal_ids
    ]
    insert_missing(db, outbox, rows)


def still_open(db: Connection, signal_ids: Collection[str]) -> list[tuple[str, str]]:
    """The id and urgency of each, longest waiting first."""
    own = escalations.c
    query = select(own.raised_at, own.signal_id, own.urgency).where(own.closed_at.is_(None))
    rows = (
        tuple(row)
        for batch in batches(signal_ids)
        for row in db.execute(query.where(own.signal_id.in_(batch)))
    )
    return [(signal_id, urgency) for _, signal_id, urgency in sorted(rows)]


def set_payloads(db: Connection, payloads: Mapping[str, object]) -> None:
    if payloads:
        change = update(outbox).where(outbox.c.key == bindparam("task"))
        rows = [{"task": key, "payload": json.dumps(value)} for key, value in payloads.items()]
        db.execute(change, rows)
