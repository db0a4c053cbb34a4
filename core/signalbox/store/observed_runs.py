"""Storing observed runs and what was seen in them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, select, update

from signalbox.model.observation import CauseKind, Observation, ObservedRun, StoredObservation
from signalbox.store import state
from signalbox.store.sql import batches, upsert
from signalbox.store.tables.notes import placements
from signalbox.store.tables.observations import observations, observed_runs
from signalbox.store.tables.registry import entries

UNSETTLED = "findings_unsettled"
"""The state that is set while findings have changed since they were last grouped."""
NEW_MESSAGES = "messages_ungrouped"
"""The same for people's messages."""
TOKEN_COLUMNS = ("input_tokens", "output_tokens", "cache_creation", "cache_read")

_o = observations.c
IS_SAID = _o.body.contains(f'"kind":"{CauseKind.CORRECTION}"')


class Tally(NamedTuple):
    run_id: str
    agent: str
    calls: int
    failed: int


def save_runs(db: Connection, given: Sequence[ObservedRun]) -> None:
    rows = [
        run.model_dump(exclude={"observations", "tokens"})
        | {"used": " ".join(run.used), "skills": "\n".join(run.skills)}
        | dict(zip(TOKEN_COLUMNS, run.tokens, strict=True))
        for run in given
    ]
    upsert(db, observed_runs, rows)


def drop_run(db: Connection, workspace: str, run_id: str) -> None:
    """Delete the run and all that was seen in it."""
    for table in (observed_runs, observations):
        db.execute(delete(table).where(table.c.workspace == workspace, table.c.run_id == run_id))
    state.put(db, UNSETTLED, "yes")


def count_since(db: Connection, moment: datetime) -> int:
    """Return how many runs went on until that moment or later."""
    return db.scalar(select(func.count()).where(observed_runs.c.last_at >= moment)) or 0


def tallies(db: Connection, workspace: str, run_ids: Iterable[str]) -> list[Tally]:
    r = observed_runs.c
    query = select(r.run_id, r.agent, r.calls, r.failed).where(r.workspace == workspace)
    found = (db.execute(query.where(r.run_id.in_(batch))) for batch in batches(run_ids))
    return [Tally(*row) for rows in found for row in rows]


def save(db: Connection, found: Sequence[StoredObservation]) -> None:
    rows = {
        (workspace, seen.key, text_id): {
            "workspace": workspace,
            "key": seen.key,
            "text_id": text_id,
            "run_id": run_id,
            "agent": agent,
            "at": seen.at,
            **dict(seen.cost),
            "body": seen.model_dump_json(exclude_defaults=True),
        }
        for workspace, run_id, agent, seen in found
        for text_id in [seen.text_id]
    }
    upsert(db, observations, list(rows.values()))


def drop(db: Connection, found: Iterable[StoredObservation]) -> None:
    rows = [{"w": one.workspace, "k": one.seen.key, "t": one.seen.text_id} for one in found]
    its = (_o.workspace == bindparam("w"), _o.key == bindparam("k"), _o.text_id == bindparam("t"))
    if rows:
        db.execute(delete(observations).where(*its), rows)


def with_keys(db: Connection, workspace: str, keys: Iterable[str]) -> list[StoredObservation]:
    return [
        stored
        for batch in batches(keys)
        for stored in read(db, _o.workspace == workspace, _o.key.in_(batch))
    ]


def at_moments(
    db: Connection, workspace: str, like: Sequence[Observation]
) -> list[StoredObservation]:
    """Return those that have the time of one of these."""
    moments = batches({seen.at for seen in like})
    return [one for its in moments for one in read(db, _o.workspace == workspace, _o.at.in_(its))]


def of_runs(db: Connection, workspace: str, run_ids: Iterable[str]) -> list[StoredObservation]:
    found = (read(db, _o.run_id.in_(batch)) for batch in batches(run_ids))
    return [one for stored in found for one in stored if one.workspace == workspace]


def unread_messages(db: Connection) -> list[StoredObservation]:
    """Return people's messages that no model has read."""
    return read(db, _o.text_id == "", ~_o.asked)


def count_messages(db: Connection) -> int:
    return db.scalar(select(func.count()).where(_o.text_id == "")) or 0


def mark_read(db: Connection, keys: Iterable[str]) -> None:
    for batch in batches(keys):
        db.execute(update(observations).where(_o.key.in_(batch)).values(asked=True))
    state.put(db, UNSETTLED, "yes")


def read(db: Connection, *conditions: ColumnElement[bool]) -> list[StoredObservation]:
    """Return the observations that meet the conditions, oldest first."""
    query = select(_o.workspace, _o.run_id, _o.agent, _o.body).where(*conditions)
    return [
        StoredObservation(workspace, run_id, agent, Observation.model_validate_json(body))
        for workspace, run_id, agent, body in db.execute(query.order_by(_o.at, _o.key, _o.text_id))
    ]


def drop_messages(db: Connection, workspace: str, run_id: str) -> None:
    """Delete all that a person said in the run, its title included."""
    db.execute(delete(observations).where(_o.workspace == workspace, _o.run_id == run_id, IS_SAID))
    its = (observed_runs.c.workspace == workspace, observed_runs.c.run_id == run_id)
    db.execute(update(observed_runs).where(*its).values(title=""))
    for flag in (UNSETTLED, NEW_MESSAGES):
        state.put(db, flag, "yes")


def prune(db: Connection, before: datetime) -> None:
    """Delete all but entries' evidence. The runs stay, as the counts that rates are taken from."""
    is_evidence = exists().where(
        placements.c.text_id == _o.text_id, entries.c.group_id == placements.c.group_id
    )
    if db.execute(delete(observations).where(_o.at < before, ~is_evidence)).rowcount:
        state.put(db, UNSETTLED, "yes")
    db.execute(update(observed_runs).where(observed_runs.c.last_at < before).values(title=""))
