"""Folds new signals into their runs, with the same result in any order of arrival."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, select, text, update

from signalbox.model.intake import Arrival
from signalbox.model.signal import EXECUTION, OUTCOME, PARTNERSHIP, UNKNOWN_AGENT, WORK_TYPES
from signalbox.store import ratings
from signalbox.store.bulk import execute_many
from signalbox.store.sql import batches
from signalbox.store.tables.signals import runs, signals


def _extreme(column: str, beats: str = ">") -> str:
    new, old = f"excluded.{column}", f"runs.{column}"
    return f"{column} = CASE WHEN {new} {beats} {old} THEN {new} ELSE coalesce({old}, {new}) END"


def _latest(matter: str, *with_it: str) -> str:
    """Take the value that is dated later. On a tie the greater wins, whichever came first."""
    new, old = (f"({row}.{matter}_at, {row}.{matter})" for row in ("excluded", "runs"))
    is_later = f"{new} > {old} OR (runs.{matter}_at IS NULL AND excluded.{matter} IS NOT NULL)"
    return ", ".join(
        f"{column} = CASE WHEN {is_later} THEN excluded.{column} ELSE runs.{column} END"
        for column in (matter, f"{matter}_at", *with_it)
    )


def _fold(columns: str, *merges: str) -> str:
    marks = ", ".join("?" for _ in columns.split(","))
    on_conflict = f"ON CONFLICT (run_key) DO UPDATE SET {', '.join(merges)}"
    return f"INSERT INTO runs ({columns}) VALUES ({marks}) {on_conflict}"


_DETAILS = ("project", "session_id", "model", "task_type", "duration_seconds")
_FOLD_WORK = _fold(
    "run_key, run_id, first_at, last_at, done_at, agent, agent_at, agent_skill, named_skill, "
    "named_skill_at, confidence, confidence_at, tokens, tokens_at, " + ", ".join(_DETAILS),
    _extreme("first_at", "<"),
    *map(_extreme, ("last_at", "done_at", *_DETAILS)),
    _latest("agent", "agent_skill"),
    *map(_latest, ("named_skill", "confidence", "tokens")),
)
_FOLD_RATING = _fold(
    "run_key, run_id, quality, quality_at, recovery", _latest("quality"), _extreme("recovery")
)
_FOLLOWS_RUN = text("follows_run")  # Spelled as in its partial index, or SQLite would not use that.


def add(db: Connection, new: Sequence[tuple[Arrival, int]], skill_from_agent: bool) -> None:
    """Fold in signals that were just stored, each with its time in microseconds."""
    work = [_work_row(s, at, skill_from_agent) for s, at in new if s.signal_type in WORK_TYPES]
    rated: list[tuple[Any, ...]] = [
        (s.run_key, s.run_id, s.quality, None if s.quality is None else at, s.recovery)
        for s, at in new
        if s.signal_type in (OUTCOME, PARTNERSHIP)
    ]
    execute_many(db, _FOLD_WORK, work)
    execute_many(db, _FOLD_RATING, rated)
    has_undated = db.scalar(select(signals.c.run_key).where(_FOLLOWS_RUN).limit(1))
    for keys in batches({row[0] for row in (*work, *rated)}):
        dated = _date_outcomes(db, keys) if has_undated else ()
        ratings.rate_again(db, {*dated, *ratings.followed_by_work(db, keys)})


def _work_row(signal: Arrival, at: int, skill_from_agent: bool) -> tuple[Any, ...]:
    is_execution, is_named = signal.signal_type == EXECUTION, signal.agent != UNKNOWN_AGENT
    confidence = signal.confidence if is_execution else None
    return (
        signal.run_key,
        signal.run_id,
        at,
        at,
        at if is_execution and signal.subtype == "done" else None,
        signal.agent,
        at if is_named else None,
        signal.agent.lower() if skill_from_agent and is_named else None,
        signal.skill,
        at if signal.skill else None,
        confidence,
        at if confidence else None,
        signal.tokens,
        None if signal.tokens is None else at,
        *signal.details,
    )


def _date_outcomes(db: Connection, run_keys: Sequence[str]) -> Sequence[str]:
    """Move undated outcomes to their run's time, and return the keys of the runs that have any."""
    undated = select(signals.c.run_key).where(_FOLLOWS_RUN, signals.c.run_key.in_(run_keys))
    has_time = runs.c.run_key.in_(undated) & runs.c.last_at.is_not(None)
    if not (keys := db.scalars(select(runs.c.run_key).where(has_time)).all()):
        return keys
    work = signals.alias()
    # An outcome cannot be about work that was done after it arrived.
    before_it_arrived = select(func.max(work.c.occurred_at)).where(
        work.c.run_key == signals.c.run_key,
        work.c.signal_type.in_(WORK_TYPES),
        work.c.occurred_at <= signals.c.received_at,
    )
    latest = select(runs.c.last_at).where(runs.c.run_key == signals.c.run_key)
    run_time = func.coalesce(before_it_arrived.scalar_subquery(), latest.scalar_subquery())
    db.execute(
        update(signals)
        .where(_FOLLOWS_RUN, signals.c.run_key.in_(keys))
        .values(occurred_at=run_time)
    )
    return keys
