"""Runs: what all the signals with one `run_id` add up to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    case,
    func,
    or_,
    select,
    type_coerce,
    update,
)

from signalbox.model.actor import SIGNALBOX
from signalbox.model.run import Run, Tally
from signalbox.model.signal import ESCALATION, EXECUTION, OUTCOME, PARTNERSHIP, WORK_TYPES
from signalbox.store.ratings import is_superseded
from signalbox.store.tables.base import from_micros
from signalbox.store.tables.signals import runs, signals

_HAS_WORKED = runs.c.last_at.is_not(None)
_SKILL = func.coalesce(signals.c.skill, runs.c.skill)


def in_window(db: Connection, after: datetime, until: datetime) -> list[Run]:
    """Runs with an execution or escalation signal in a time, oldest first, as known at its end."""
    times = (
        runs.c.first_at,
        func.max(signals.c.occurred_at),
        func.max(case((signals.c.signal_type == ESCALATION, signals.c.occurred_at))),
        runs.c.confidence_at,
    )
    query = _each_run(after, until).with_only_columns(
        runs.c.run_id,
        _SKILL,
        *(type_coerce(time, BigInteger) for time in times),
        _latest("confidence", EXECUTION, until),
        _latest("quality", OUTCOME, until),
    )
    # Most runs have one time in all these columns, and making it is the costly part.
    dated = lru_cache(maxsize=4)(from_micros)
    rows: Sequence[Any] = db.execute(query).all()
    found = []
    for row in sorted(rows, key=itemgetter(3, 0)):
        run_id, named, first, last, asked, scored, confidence, quality = row
        asked, scored = asked and dated(asked), scored and dated(scored)
        found.append(
            Run(run_id, named, dated(first), dated(last), asked, confidence, scored, quality)
        )
    return found


def confidences(
    db: Connection,
    skills: Collection[str],
    after: datetime,
    until: datetime,
    since: datetime | None = None,
) -> dict[str, Tally]:
    """Those of the runs `in_window`, by skill. With `since`, only what is dated later counts."""
    query = _each_run(max(after, since or after), until).with_only_columns(
        _SKILL.label("skill"), _latest("confidence", EXECUTION, until).label("confidence")
    )
    if since:
        query = query.where(runs.c.confidence_at > since)
    # The first test is implied by the second, but saves looking up the other skills' runs.
    might_be_theirs = signals.c.skill.in_(skills) | signals.c.skill.is_(None)
    each = query.where(might_be_theirs, _SKILL.in_(skills)).subquery()
    found: dict[str, Tally] = defaultdict(Counter)
    for skill, confidence, number in db.execute(select(each, func.count()).group_by(*each.c)):
        if confidence is not None:
            found[skill][confidence] = number
    return found


def count(db: Connection, skills: Collection[str | None], after: datetime, until: datetime) -> int:
    theirs = or_(runs.c.skill.in_(skills), runs.c.skill.is_(None) & (None in skills))
    query = select(func.count()).where(theirs, runs.c.last_at > after, runs.c.first_at <= until)
    return db.scalar(query) or 0


def count_rated(db: Connection, skill: str, after: datetime, until: datetime) -> int:
    query = select(func.count(runs.c.quality)).where(runs.c.skill == skill)
    return db.scalar(query.where(runs.c.last_at >= after, runs.c.first_at <= until)) or 0


def busiest_agent(db: Connection, run_keys: Collection[str]) -> str | None:
    query = select(runs.c.agent).where(runs.c.run_key.in_(run_keys)).group_by(runs.c.agent)
    agent: str | None = db.scalar(query.order_by(func.count().desc(), runs.c.agent).limit(1))
    return agent


def volume(db: Connection, after: datetime, until: datetime, at_most: int) -> int:
    """How many signals agents sent in a time, counting no further than `at_most`."""
    dated = (signals.c.occurred_at > after, signals.c.occurred_at <= until)
    is_ours = (signals.c.signal_type == PARTNERSHIP) & (signals.c.agent == SIGNALBOX.name)
    some = select(signals.c.occurred_at).where(*dated, ~is_ours).limit(at_most)
    return db.scalar(select(func.count()).select_from(some.subquery())) or 0


def last_worked(db: Connection) -> datetime | None:
    latest: datetime | None = db.scalar(
        select(runs.c.last_at).where(_HAS_WORKED).order_by(runs.c.last_at.desc()).limit(1)
    )
    return latest


def first_worked(db: Connection) -> datetime | None:
    earliest: datetime | None = db.scalar(
        select(runs.c.last_at).where(_HAS_WORKED).order_by(runs.c.last_at).limit(1)
    )
    return earliest


def take_skills_from_agents(db: Connection, enabled: bool) -> None:
    """Apply the `skill_from` setting to the runs that are already stored."""
    named = func.nullif(func.lower(func.trim(runs.c.agent)), "unknown")
    db.execute(update(runs).values(agent_skill=named if enabled else None))


def _each_run(after: datetime, until: datetime) -> Select[*tuple[Any, ...]]:
    """A row for each run that worked in a time, and each skill that it used then."""
    return (
        select(runs.c.run_key)
        .join_from(signals, runs, runs.c.run_key == signals.c.run_key)
        .where(signals.c.occurred_at > after, signals.c.occurred_at <= until)
        .where(signals.c.signal_type.in_(WORK_TYPES))
        .group_by(runs.c.run_key, _SKILL)
    )


def _latest(score: str, signal_type: str, until: datetime) -> ColumnElement[Any]:
    """A run's latest score. Only a run that went on after `until` needs its signals searched."""
    own = signals.alias()
    search = (
        select(own.c[score])
        .where(own.c.run_key == runs.c.run_key, own.c.signal_type == signal_type)
        .where(own.c[score].is_not(None), own.c.occurred_at <= until)
        .order_by(own.c.occurred_at.desc(), own.c[score].desc())
        .limit(1)
    )
    went_on = runs.c[f"{score}_at"] > until
    if signal_type == OUTCOME:
        search, went_on = (
            search.where(~is_superseded(own, until)),
            went_on | (runs.c.last_at > until),
        )
    return case((went_on, search.scalar_subquery()), else_=runs.c[score])
