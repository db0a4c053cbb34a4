"""Reading a group's notes and runs."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, exists, func, select

from signalbox.model.group import Placement, Tier
from signalbox.model.note_id import id_of, key_of
from signalbox.store.sql import batches
from signalbox.store.tables.notes import notes, placements
from signalbox.store.tables.observations import observations
from signalbox.store.tables.signals import runs

_o, _p = observations.c, placements.c
_SKILL = func.coalesce(notes.c.skill, runs.c.skill)
_RUNS = placements.join(notes, notes.c.text_id == _p.text_id).join(
    runs, runs.c.run_key == notes.c.run_key
)


def named(db: Connection, note_ids: Collection[str]) -> list[Placement]:
    wanted = set(note_ids)
    found = (
        Placement(**{**row._mapping, "tier": Tier(row.tier)})
        for batch in batches(sorted({key_of(note)[0] for note in wanted}))
        for row in db.execute(select(placements).where(_p.text_id.in_(batch)))
    )
    return [note for note in found if id_of(note) in wanted]


def runs_until(db: Connection, group_id: str, until: datetime) -> int:
    query = select(func.count(notes.c.run_key.distinct())).select_from(_RUNS)
    noted = db.scalar(query.where(_p.group_id == group_id, notes.c.occurred_at <= until))
    found = select(func.count(_o.run_id.distinct())).where(_o.text_id == _p.text_id, _o.at <= until)
    return (noted or 0) + (db.scalar(found.where(_p.group_id == group_id)) or 0)


def has_examples_without_runs(db: Connection, group_id: str) -> bool:
    has_runs = exists().where(notes.c.text_id == _p.text_id) | exists().where(
        _o.text_id == _p.text_id
    )
    query = select(_p.part).where(_p.group_id == group_id, ~has_runs).limit(1)
    return db.execute(query).first() is not None
