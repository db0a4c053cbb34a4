"""A skill's mean scores on each day."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, func, select, type_coerce

from signalbox.store.tables.base import from_micros
from signalbox.store.tables.signals import runs

_DAY = timedelta(days=1) // timedelta(microseconds=1)


class DailyScores(NamedTuple):
    start: datetime
    runs: int
    confidence: float | None
    quality: float | None


def of_skill(db: Connection, skill: str, after: datetime, until: datetime) -> list[DailyScores]:
    """Days are in UTC."""
    day = (type_coerce(runs.c.last_at, BigInteger) // _DAY).label("day")
    query = select(day, func.count(), func.avg(runs.c.confidence), func.avg(runs.c.quality)).where(
        runs.c.skill == skill, runs.c.last_at > after, runs.c.last_at <= until
    )
    rows = db.execute(query.group_by("day").order_by("day"))
    return [DailyScores(from_micros(number * _DAY), *figures) for number, *figures in rows]
