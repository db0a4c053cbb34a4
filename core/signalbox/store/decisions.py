"""Decisions that belong to no entry. The registry mirror writes each to a file."""

import json
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, select, update

from signalbox.model.decision import Decision
from signalbox.store.sql import batches, insert_missing
from signalbox.store.tables.registry import decisions


def add(db: Connection, decision: Decision, *, pending: bool = False) -> None:
    row = decision.model_dump() | {"details": json.dumps(decision.details), "pending": pending}
    insert_missing(db, decisions, [row])


def find(db: Connection, *kinds: str, only_pending: bool = False) -> list[Decision]:
    """Decisions of these kinds, or of all, oldest first."""
    query = select(decisions).order_by(decisions.c.at, decisions.c.decision_id)
    if kinds:
        query = query.where(decisions.c.kind.in_(kinds))
    if only_pending:
        query = query.where(decisions.c.pending)
    return [_decision(row) for row in db.execute(query)]


def ids(db: Connection) -> set[str]:
    return set(db.scalars(select(decisions.c.decision_id)))


def get(db: Connection, decision_ids: Iterable[str]) -> list[Decision]:
    return [
        _decision(row)
        for batch in batches(decision_ids)
        for row in db.execute(select(decisions).where(decisions.c.decision_id.in_(batch)))
    ]


def mark_applied(db: Connection, decision_ids: Iterable[str]) -> None:
    for batch in batches(decision_ids):
        db.execute(
            update(decisions).where(decisions.c.decision_id.in_(batch)).values(pending=False)
        )


def _decision(row: Row[*tuple[Any, ...]]) -> Decision:
    return Decision(
        decision_id=row.decision_id,
        kind=row.kind,
        at=row.at,
        actor=row.actor,
        details=json.loads(row.details),
    )
