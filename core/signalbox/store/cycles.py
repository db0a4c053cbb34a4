"""What cycles have examined, what they still owe, and the reports that they left."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, exists, func, select, update

from signalbox.model.report import CycleSummary, Report
from signalbox.model.window import Span
from signalbox.store import state
from signalbox.store.sql import upsert
from signalbox.store.tables.notes import notes, placements
from signalbox.store.tables.registry import cycles, rechecks
from signalbox.store.tables.signals import signals


def examined(db: Connection) -> Span | None:
    """The windows that cycles have covered so far. `last` is the last cycle's `as_of`."""
    stored = state.get(db, "examined")
    return Span(*map(datetime.fromisoformat, stored.split())) if stored else None


def set_examined(db: Connection, span: Span) -> None:
    state.put(db, "examined", f"{span.first.isoformat()} {span.last.isoformat()}")


def restore(db: Connection, span: Span) -> None:
    """Carry on from where another database's cycles had come to."""
    set_examined(db, span)
    state.put(db, "restored_until", span.last.isoformat())


def restored_until(db: Connection) -> datetime | None:
    stored = state.get(db, "restored_until")
    return datetime.fromisoformat(stored) if stored else None


def take_on_notes(db: Connection, as_of: datetime, limit: int) -> bool:
    """Turn some pending notes into rechecks of their groups, and say whether there were any.

    A note without a group stays pending. A correction made during the cycle sets `pending` again,
    so the next cycle sees it.
    """
    placed = exists().where(placements.c.text_id == notes.c.text_id)
    some = (
        select(notes.c.text_id, notes.c.signal_id, notes.c.occurred_at)
        .where(notes.c.pending, notes.c.occurred_at <= as_of, placed)
        .limit(limit)
        .subquery()
    )
    query = select(some, placements.c.group_id).join(
        placements, placements.c.text_id == some.c.text_id
    )
    rows = db.execute(query).all()
    if not rows:
        return False
    spans = owed(db, {row.group_id for row in rows})
    for row in rows:
        first, last = spans.get(row.group_id, (row.occurred_at, row.occurred_at))
        spans[row.group_id] = Span(min(first, row.occurred_at), max(last, row.occurred_at))
    upsert(
        db, rechecks, [{"group_id": g, "earliest": a, "latest": z} for g, (a, z) in spans.items()]
    )
    one = (notes.c.text_id == bindparam("text"), notes.c.signal_id == bindparam("signal"))
    taken = [{"text": row.text_id, "signal": row.signal_id} for row in rows]
    db.execute(update(notes).where(*one).values(pending=False), taken)
    return True


def owed(db: Connection, group_ids: set[str] | None = None) -> dict[str, Span]:
    """Groups with notes to examine, and the dates of those notes."""
    query = select(rechecks)
    if group_ids is not None:
        query = query.where(rechecks.c.group_id.in_(group_ids))
    return {group_id: Span(first, last) for group_id, first, last in db.execute(query)}


def arrivals_since_last(db: Connection) -> int:
    """The signals that came in by any door since the last cycle ended."""
    arrived = select(func.count()).select_from(signals).where(~signals.c.own)
    if last := db.scalar(select(func.max(cycles.c.finished_at))):
        arrived = arrived.where(signals.c.received_at > last)
    return db.scalar(arrived) or 0


def skills_arrived_since_last(db: Connection, dated_by: datetime) -> list[str]:
    """Return the skills named by signals that came since the last cycle and are dated by then."""
    last = select(func.max(cycles.c.finished_at)).scalar_subquery()
    query = select(signals.c.skill).where(signals.c.received_at > last, ~signals.c.own)
    # As a condition on rows, the date would have SQLite read all old signals by their index.
    by_skill = query.where(signals.c.skill.is_not(None)).group_by(signals.c.skill)
    return list(db.scalars(by_skill.having(func.min(signals.c.occurred_at) <= dated_by)))


def finish(db: Connection, summary: CycleSummary, report: Report) -> None:
    db.execute(delete(rechecks))
    row = summary.model_dump(include={"cycle_id", "as_of", "finished_at"})
    texts = {"summary": summary.model_dump_json(), "report": report.model_dump_json()}
    upsert(db, cycles, [row | texts])


def latest(db: Connection, limit: int) -> list[CycleSummary]:
    query = select(cycles.c.summary).order_by(cycles.c.as_of.desc(), cycles.c.finished_at.desc())
    return [CycleSummary.model_validate_json(text) for text in db.scalars(query.limit(limit))]


def report(db: Connection, cycle_id: str) -> Report | None:
    text = db.scalar(select(cycles.c.report).where(cycles.c.cycle_id == cycle_id))
    return Report.model_validate_json(text) if text else None
