"""The operator's queue. An escalation is open until a person closes it or its run reports done."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    case,
    exists,
    func,
    or_,
    select,
    update,
)

from signalbox.model.escalation import (
    CALLS_FOR_HELP,
    URGENCIES,
    Escalation,
    EscalationPage,
    EscalationState,
)
from signalbox.store import signals as stored_signals
from signalbox.store.sql import batches
from signalbox.store.tables.signals import escalations, runs, signals

_own = escalations.c
_INBOX_ORDER = (
    case({urgency: rank for rank, urgency in enumerate(URGENCIES)}, value=_own.urgency),
    case((_own.subtype.in_(CALLS_FOR_HELP), 0), else_=1),
    _own.raised_at,
    _own.signal_id,
)
_MOST_MATCHES = 200


class Queue(NamedTuple):
    """Which open escalations are meant."""

    at: datetime
    looking_back: bool
    """Leaves out what happened after `at`."""
    snoozed: bool
    project: str | None


def waiting(db: Connection, queue: Queue, limit: int | None, offset: int) -> EscalationPage:
    """In the Inbox's order.

    Runs are asked whether they are done a batch at a time, and only until the page is full. So in
    a queue longer than a batch, the total may include some that `close_finished` has yet to close.
    """
    not_closed = list(_not_closed(db, queue))
    total = db.scalar(select(func.count()).select_from(escalations).where(*not_closed)) or 0
    if not total:
        return EscalationPage(items=[], total=0)
    finished = select(_own.signal_id).where(_run_is_done(queue.at if queue.looking_back else None))
    still_open: list[str] = []
    with db.execute(select(_own.signal_id).where(*not_closed).order_by(*_INBOX_ORDER)) as in_order:
        for batch in batches(in_order.scalars()):
            done = set(db.scalars(finished.where(_own.signal_id.in_(batch))))
            still_open += (signal_id for signal_id in batch if signal_id not in done)
            total -= len(done)
            if limit is not None and len(still_open) >= offset + limit:
                break
    rows = _rows().order_by(*_INBOX_ORDER)
    items = [
        escalation
        for batch in batches(still_open[offset:][:limit])
        for escalation in _fetch(db, rows.where(_own.signal_id.in_(batch)), queue.at)
    ]
    return EscalationPage(items=items, total=total)


def pulse(db: Connection) -> tuple[int, int]:
    """Changes when one is raised, closed by a person, claimed or snoozed."""
    totals = select(func.count(), func.sum(_own.version)).where(_own.closed_at.is_(None))
    number, versions = db.execute(totals).one()
    return number, versions or 0


def closed(db: Connection, at: datetime, limit: int | None) -> list[Escalation]:
    query = _rows().where(_own.closed_at.is_not(None)).order_by(_own.closed_at.desc())
    return _fetch(db, query.limit(limit), at)


def with_id(
    db: Connection, signal_id: str, at: datetime, projects: Collection[str] = ()
) -> list[Escalation]:
    query = _rows().where(_own.signal_id == signal_id, *_within(db, projects))
    return _fetch(db, query, at)


def with_id_starting(
    db: Connection, start: str, at: datetime, projects: Collection[str] = ()
) -> list[Escalation]:
    found = select(_own.signal_id).where(_own.signal_id.startswith(start, autoescape=True))
    found = found.where(*_within(db, projects))
    return _fetch(db, _rows().where(_own.signal_id.in_(found.limit(2).correlate(None))), at)


def of_run(
    db: Connection, run_id: str, at: datetime, projects: Collection[str] = ()
) -> list[Escalation]:
    """Newest first. Without `projects`, those of every project that has used the id."""
    has_id = exists().where(runs.c.run_key == _own.run_key, runs.c.run_id == run_id)
    found = select(_own.signal_id).where(has_id.correlate(escalations)).correlate(None)
    query = _rows().where(_own.signal_id.in_(found), *_within(db, projects))
    return _fetch(db, query.order_by(_own.raised_at.desc()).limit(_MOST_MATCHES), at)


def change(db: Connection, signal_ids: Iterable[str], **columns: object) -> None:
    for batch in batches(signal_ids):
        chosen = update(escalations).where(_own.signal_id.in_(batch))
        db.execute(chosen.values(version=_own.version + 1, **columns))


def mark_delivered(db: Connection, signal_ids: Iterable[str], at: datetime) -> None:
    owed = update(escalations).where(_own.closed_by.is_not(None), _own.delivered_at.is_(None))
    for batch in batches(signal_ids):
        db.execute(owed.where(_own.signal_id.in_(batch)).values(delivered_at=at))


def close_finished(db: Connection, at: datetime) -> None:
    """Record what the runs already say, so that the queue need not ask them again."""
    done_at = select(runs.c.done_at).where(runs.c.run_key == _own.run_key).scalar_subquery()
    finished = update(escalations).where(_own.closed_at.is_(None), _run_is_done(at))
    db.execute(finished.values(closed_at=done_at))


def _run_is_done(by: datetime | None) -> ColumnElement[bool]:
    is_later = case(
        (_own.subtype == "done", runs.c.done_at > _own.raised_at),
        else_=runs.c.done_at >= _own.raised_at,
    )
    done = exists().where(runs.c.run_key == _own.run_key, is_later)
    return (done.where(runs.c.done_at <= by) if by else done).correlate(escalations)


def _not_closed(db: Connection, queue: Queue) -> Iterator[ColumnElement[bool]]:
    asleep = _own.snoozed_until > queue.at
    yield asleep if queue.snoozed else or_(_own.snoozed_until.is_(None), ~asleep)
    if queue.looking_back:
        yield or_(_own.closed_at.is_(None), _own.closed_at > queue.at)
        yield _own.raised_at <= queue.at
    else:  # One dated ahead by a wrong clock still has an agent waiting behind it.
        yield _own.closed_at.is_(None)
    if queue.project is not None:
        yield from _within(db, [queue.project])


def _within(db: Connection, projects: Collection[str]) -> Iterator[ColumnElement[bool]]:
    """No condition, if no project is named."""
    if projects:
        named = stored_signals.body_field(db, "project").in_(projects)
        yield exists().where(signals.c.signal_id == _own.signal_id, named).correlate(escalations)


def _rows() -> Select[*tuple[Any, ...]]:
    own = (column for column in escalations.c if column.name not in ("signal_id", "run_key"))
    joined = escalations.join(signals, signals.c.signal_id == _own.signal_id).outerjoin(
        runs, runs.c.run_key == _own.run_key
    )
    return select(*stored_signals.COLUMNS, *own, runs.c.run_id, runs.c.done_at).select_from(joined)


def _fetch(db: Connection, query: Select[*tuple[Any, ...]], at: datetime) -> list[Escalation]:
    return [_escalation(row, at) for row in db.execute(query)]


def _escalation(row: Row[*tuple[Any, ...]], at: datetime) -> Escalation:
    signal = stored_signals.stored(row).signal
    is_own_report = row.subtype == "done" and row.done_at == row.raised_at
    is_done = row.done_at and row.done_at >= row.raised_at and not is_own_report
    done_at = row.done_at if is_done else None
    if row.closed_by:
        state = EscalationState.ANSWERED if row.answer else EscalationState.RESOLVED
    elif row.closed_at or done_at:
        state = EscalationState.DONE
    else:
        asleep = row.snoozed_until and row.snoozed_until > at
        state = EscalationState.SNOOZED if asleep else EscalationState.OPEN
    return Escalation(
        signal_id=row.signal_id,
        run_id=row.run_id or row.run_key,
        raised_at=row.raised_at,
        severity=row.urgency,
        subtype=row.subtype,
        cause=row.cause,
        agent_name=signal.agent_name,
        skill=signal.skill_used,
        project=signal.project,
        session_id=signal.session_id,
        state=state,
        claimed_by=row.claimed_by,
        snoozed_until=row.snoozed_until,
        answer=row.answer,
        closed_by=row.closed_by,
        closed_at=row.closed_at or done_at,
        delivered_at=row.delivered_at,
        version=row.version,
        signal=signal,
    )
