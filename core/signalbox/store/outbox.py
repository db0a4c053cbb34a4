"""Work that a committed change owes to the world outside. A key is only ever queued once."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, or_, select, update

from signalbox.store.sql import batches, insert_missing
from signalbox.store.tables.registry import outbox

_FIRST_WAIT = timedelta(seconds=30)
_LONGEST_WAIT = timedelta(hours=1)


class Task(NamedTuple):
    key: str
    payload: Any
    attempts: int
    error: str | None


def add(db: Connection, kind: str, key: str, payload: object, at: datetime) -> None:
    row = {"key": key, "kind": kind, "payload": json.dumps(payload), "created_at": at}
    insert_missing(db, outbox, [row | {"attempts": 0}])


def is_first_time(db: Connection, key: str, at: datetime) -> bool:
    """Claim work that is done within this transaction. True once for each key, ever."""
    if db.scalar(select(outbox.c.key).where(outbox.c.key == key)):
        return False
    add(db, "once", key, None, at)
    finish(db, [key], at)
    return True


def waiting(db: Connection, kind: str, due_by: datetime | None = None) -> list[Task]:
    """Unfinished tasks, oldest first; with `due_by`, only those whose retry has come."""
    query = select(outbox).where(outbox.c.kind == kind, outbox.c.done_at.is_(None))
    if due_by:
        query = query.where(or_(outbox.c.retry_at.is_(None), outbox.c.retry_at <= due_by))
    rows = db.execute(query.order_by(outbox.c.created_at, outbox.c.key))
    return [Task(row.key, json.loads(row.payload), row.attempts, row.error) for row in rows]


def finish(db: Connection, keys: Iterable[str], at: datetime) -> None:
    """The rows stay, so that the same work is never queued again."""
    for batch in batches(keys):
        db.execute(update(outbox).where(outbox.c.key.in_(batch)).values(done_at=at, error=None))


def forget(db: Connection, keys: Iterable[str]) -> None:
    """Finish work that is harmless to repeat."""
    for batch in batches(keys):
        db.execute(delete(outbox).where(outbox.c.key.in_(batch)))


def fail(db: Connection, task: Task, error: str, at: datetime) -> None:
    wait = min(_FIRST_WAIT * 2 ** min(task.attempts, 10), _LONGEST_WAIT)
    changes = {"attempts": task.attempts + 1, "error": error, "retry_at": at + wait}
    db.execute(update(outbox).where(outbox.c.key == task.key).values(changes))
