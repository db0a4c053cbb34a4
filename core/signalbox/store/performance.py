"""Single rows of the performance log."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, select

from signalbox.model.performance import LoggedRun, PerformanceRow
from signalbox.store.sql import batches
from signalbox.store.tables.signals import runs
from signalbox.store.tables.skill_uses import skill_uses

_use = skill_uses.c
_ROWS = select(*(_use[name] for name in PerformanceRow.model_fields))


def row_of(db: Connection, logged: LoggedRun) -> PerformanceRow:
    """The logged run, joined with what its signals say."""
    query = _ROWS.where(_use.id.in_([logged.id, logged.run_key]), _use.log_id == logged.id)
    return PerformanceRow(**db.execute(query).one()._asdict())


def projects_of(db: Connection, run_keys: Iterable[str]) -> list[str | None]:
    """The project of each of these runs that signals have told of."""
    return [
        project
        for batch in batches(run_keys)
        for project in db.scalars(select(runs.c.project).where(runs.c.run_key.in_(batch)))
    ]


def failures_with_notes(db: Connection, after: datetime, until: datetime) -> list[PerformanceRow]:
    query = _ROWS.where(
        _use.timestamp > after,
        _use.timestamp <= until,
        _use.outcome == "failure",
        _use.notes.is_not(None),
    )
    rows = db.execute(query.order_by(_use.timestamp, _use.id))
    return [PerformanceRow(**row._asdict()) for row in rows]
