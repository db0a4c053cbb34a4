"""What runs thought of themselves, and how they were rated."""

import json
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, select, true

from signalbox.model.calibration import AssessedRun, FolderSignal, Handoff
from signalbox.model.signal import OUTCOME, PARTNERSHIP, WORK_TYPES
from signalbox.store.tables.signals import runs, signals

_run, _signal = runs.c, signals.c
_WITH_RUNS = signals.join(runs, _signal.run_key == _run.run_key)


def time_before_latest(db: Connection, count: int) -> datetime | None:
    """The time after which the latest `count` runs lie. None if there are no more than that."""
    query = select(_run.last_at).where(_run.last_at.is_not(None))
    query = query.order_by(_run.last_at.desc())
    latest = list(db.scalars(query.limit(1)))
    beyond: datetime | None = db.scalar(query.offset(count).limit(1))
    # Runs that all bear one time cannot be cut into earlier and later.
    return beyond if latest and beyond != latest[0] else None


def assessed_runs(
    db: Connection, after: datetime | None, until: datetime | None, skill: str | None
) -> dict[str, AssessedRun]:
    """Runs of work and of coordination, each with its latest confidence and rating."""
    of_skill = true() if skill is None else _run.skill == skill
    query = select(
        *(_run.run_key, _run.run_id, _run.last_at, _run.agent, _run.skill, _run.model),
        *(_run.confidence, _run.quality),
    ).where(_within(_run.last_at, after, until), of_skill)
    found = {row[0]: AssessedRun(*row) for row in db.execute(query)}

    coordination = (
        select(
            *(_signal.run_key, _run.run_id, _signal.occurred_at, _signal.agent, _run.skill),
            *(_run.model, _signal.confidence, _run.quality, _run.confidence_at),
        )
        .select_from(_WITH_RUNS)
        .where(_within(_signal.occurred_at, after, until), of_skill)
        .where(_signal.signal_type == PARTNERSHIP, ~_signal.own, _signal.confidence.is_not(None))
        .order_by(_signal.occurred_at, _signal.signal_id)
    )
    for *values, worked_at in db.execute(coordination):
        run = AssessedRun(*values)
        if worked_at is None or run.at > worked_at:
            found[run.run_key] = run
    return found


def folder_signals(
    db: Connection, after: datetime | None, until: datetime | None
) -> list[FolderSignal]:
    """Outcomes that name no run, and the other signals of their folders."""
    placed = select(_signal.folder, _signal.occurred_at, _signal.run_key)
    in_period = _within(_signal.occurred_at, after, until)
    unmatched = (
        placed.add_columns(_signal.quality, _signal.body)
        .select_from(_WITH_RUNS)
        .where(in_period, _signal.signal_type == OUTCOME, _signal.folder.is_not(None))
        .where(_signal.quality.is_not(None), _run.last_at.is_(None))
    )
    outcomes = [
        FolderSignal(*values)
        for *values, body in db.execute(unmatched)
        if not json.loads(body).get("run_id")
    ]
    if not outcomes:
        return []
    folders = {outcome.folder for outcome in outcomes}
    others = placed.where(in_period, _signal.signal_type.in_([*WORK_TYPES, PARTNERSHIP]))
    return outcomes + [
        FolderSignal(folder, at, run_key, None)
        for folder, at, run_key in db.execute(others)
        if folder in folders
    ]


def handoffs(
    db: Connection, after: datetime | None, until: datetime | None, skill: str | None
) -> list[Handoff]:
    """Runs that said how ready their work was to be continued, and were rated on that."""
    query = (
        select(runs, _signal.body)
        .select_from(_WITH_RUNS)
        .where(_within(_run.last_at, after, until), _run.recovery.is_not(None))
        .where(_signal.signal_type.in_(WORK_TYPES))
        .where(true() if skill is None else _run.skill == skill)
        .order_by(_run.last_at, _signal.occurred_at)
    )
    latest = {}
    for row in db.execute(query):
        readiness = json.loads(row.body).get("self_assessment", {}).get("continuation_readiness")
        if isinstance(readiness, int | float):
            latest[row.run_key] = Handoff(
                run_id=row.run_id,
                at=row.last_at,
                agent_name=row.agent,
                skill=row.skill,
                continuation_readiness=readiness,
                recovery_rating=row.recovery,
                gap=readiness - row.recovery,
            )
    return list(latest.values())


def _within(
    column: ColumnElement[datetime], after: datetime | None, until: datetime | None
) -> ColumnElement[bool]:
    return and_(
        column > after if after else column.is_not(None), column <= until if until else true()
    )
