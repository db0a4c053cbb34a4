"""What the Inbox reads of a period's signals: reviews, volume and desks."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    and_,
    case,
    exists,
    func,
    select,
    type_coerce,
    update,
)

from signalbox.model.review import POOR_RATING, Review, ReviewKind
from signalbox.model.signal import ESCALATION, EXECUTION, OUTCOME, PARTNERSHIP, StoredSignal
from signalbox.store.signals import COLUMNS, KIND, NEWEST_FIRST, WITH_RUNS, body_field, stored
from signalbox.store.sql import batches
from signalbox.store.tables.base import from_micros
from signalbox.store.tables.signals import escalations, runs, signals

# What is read from transcripts is no desk's word.
_MICROSECOND = timedelta(microseconds=1)


class Volume(NamedTuple):
    start: datetime
    kind: str
    signals: int


def latest_time(db: Connection, until: datetime) -> datetime | None:
    query = select(signals.c.occurred_at).where(signals.c.occurred_at <= until, ~signals.c.own)
    moment: datetime | None = db.scalar(query.order_by(signals.c.occurred_at.desc()).limit(1))
    return moment


def latest_arrival(db: Connection) -> datetime | None:
    moment: datetime | None = db.scalar(select(func.max(signals.c.received_at)))
    return moment


def count_reviews(db: Connection, since: datetime) -> dict[ReviewKind, int]:
    kinds = select(_review_kind(db).label("kind")).where(*_undismissed(since)).subquery()
    counted = db.execute(select(kinds.c.kind, func.count()).group_by(kinds.c.kind))
    return {ReviewKind(kind): number for kind, number in counted if kind}


def reviews(
    db: Connection, since: datetime, kind: ReviewKind | None, limit: int, offset: int
) -> list[Review]:
    found = _review_kind(db)
    about_run = (runs.c.agent, runs.c.confidence, runs.c.quality)
    query = select(*COLUMNS, *about_run, found.label("kind")).select_from(WITH_RUNS)
    query = query.where(*_undismissed(since), found == kind.value if kind else found.is_not(None))
    return [
        Review(
            kind=row.kind,
            stored=stored(row),
            run_agent=row.agent,
            confidence=row.confidence,
            quality=row.quality,
        )
        for row in db.execute(query.order_by(*NEWEST_FIRST).limit(limit).offset(offset))
    ]


def dismiss(db: Connection, signal_ids: Iterable[str], by: str, at: datetime) -> int:
    shown = update(signals).where(signals.c.dismissed_at.is_(None))
    dismissed = shown.values(dismissed_by=by, dismissed_at=at)
    return sum(
        db.execute(dismissed.where(signals.c.signal_id.in_(batch))).rowcount
        for batch in batches(signal_ids)
    )


def undismiss(db: Connection, signal_ids: Iterable[str], by: str) -> None:
    theirs = update(signals).where(signals.c.dismissed_by == by)
    for batch in batches(signal_ids):
        chosen = theirs.where(signals.c.signal_id.in_(batch))
        db.execute(chosen.values(dismissed_by=None, dismissed_at=None))


def run_id(db: Connection, run_key: str) -> str | None:
    given: str | None = db.scalar(select(runs.c.run_id).where(runs.c.run_key == run_key))
    return given


def volume(db: Connection, since: datetime, step: timedelta, offset: timedelta) -> list[Volume]:
    """Signals of each kind in each step, with steps aligned to a zone `offset` ahead of UTC."""
    size, shift = step // _MICROSECOND, offset // _MICROSECOND
    number = (type_coerce(signals.c.occurred_at, BigInteger) + shift) // size
    rows = select(number.label("step"), KIND.label("kind")).where(*_written(since)).subquery()
    counted = select(rows.c.step, rows.c.kind, func.count()).group_by(rows.c.step, rows.c.kind)
    return sorted(
        Volume(from_micros(int(nth) * size - shift), kind, count)
        for nth, kind, count in db.execute(counted)
    )


def latest_of_each_desk(db: Connection, since: datetime, limit: int) -> list[StoredSignal]:
    """Newest first. An outcome is about another desk's work, so it is no desk's latest."""
    reports = (*_written(since), signals.c.signal_type.in_((EXECUTION, ESCALATION, PARTNERSHIP)))
    last = func.max(signals.c.occurred_at).label("at")
    latest = select(signals.c.agent, last).where(*reports).group_by(signals.c.agent)
    desks = latest.order_by(last.desc()).limit(limit).subquery()
    is_latest = and_(signals.c.occurred_at == desks.c.at, signals.c.agent == desks.c.agent)
    query = select(*COLUMNS, signals.c.agent).select_from(WITH_RUNS.join(desks, is_latest))
    rows = db.execute(query.where(*reports).order_by(*NEWEST_FIRST))
    return [stored(row) for row in {row.agent: row for row in rows}.values()]


def _written(since: datetime) -> tuple[ColumnElement[bool], ...]:
    return signals.c.occurred_at > since, ~signals.c.own


def _undismissed(since: datetime) -> tuple[ColumnElement[bool], ...]:
    return *_written(since), signals.c.dismissed_at.is_(None)


def _review_kind(db: Connection) -> ColumnElement[str]:
    """Why a signal is ready for review, or null. A run that was rated has had its review."""
    recommends = and_(
        signals.c.body.contains('"recommendation"'),  # Spares most rows the parsing.
        body_field(db, "recommendation").is_not(None),
        ~exists().where(escalations.c.signal_id == signals.c.signal_id).correlate(signals),
    )
    rating = select(runs.c.quality).where(runs.c.run_key == signals.c.run_key).correlate(signals)
    kind = signals.c.signal_type
    return case(
        (and_(kind == OUTCOME, signals.c.quality <= POOR_RATING), ReviewKind.POOR_OUTCOME.value),
        (kind == PARTNERSHIP, ReviewKind.REPORT.value),
        (and_(kind != ESCALATION, recommends), ReviewKind.RECOMMENDATION.value),
        (
            and_(signals.c.subtype == "done", rating.scalar_subquery().is_(None)),
            ReviewKind.DONE.value,
        ),
    )
