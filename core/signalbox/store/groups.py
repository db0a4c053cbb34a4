"""Groups and what is placed in them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, exists, select, update

from signalbox.model.group import Group, Placement, Tier, text_id
from signalbox.store import state
from signalbox.store.observed_runs import UNSETTLED
from signalbox.store.sql import batches, insert_missing, upsert
from signalbox.store.tables.notes import groups, notes, placements, texts
from signalbox.store.tables.observations import observations
from signalbox.store.tables.registry import entries


def get(db: Connection, group_ids: Iterable[str]) -> dict[str, Group]:
    return {
        row.group_id: Group(**row._mapping)
        for batch in batches(group_ids)
        for row in db.execute(select(groups).where(groups.c.group_id.in_(batch)))
    }


def is_observed(db: Connection, group_id: str) -> bool:
    return bool(db.scalar(select(groups.c.observed).where(groups.c.group_id == group_id)))


def save(db: Connection, changed: Sequence[Group]) -> None:
    upsert(db, groups, [group.model_dump() for group in changed])


def members(db: Connection, group_ids: Iterable[str]) -> list[Placement]:
    query = select(placements).order_by(placements.c.text_id, placements.c.part)
    return [
        Placement(**{**row._mapping, "tier": Tier(row.tier)})
        for batch in batches(group_ids)
        for row in db.execute(query.where(placements.c.group_id.in_(batch)))
    ]


def place(db: Connection, placed: Sequence[Placement]) -> None:
    """Put texts in groups. Notes that change group are examined again by the next cycle."""
    text_ids = sorted({placement.text_id for placement in placed})
    where = select(placements.c.text_id, placements.c.part, placements.c.group_id)
    before = {
        (row.text_id, row.part): row.group_id
        for batch in batches(text_ids)
        for row in db.execute(where.where(placements.c.text_id.in_(batch)))
    }
    upsert(db, placements, [placement._asdict() for placement in placed])
    for batch in batches(text_ids):
        db.execute(update(texts).where(texts.c.text_id.in_(batch)).values(pending=False))
    moved = [p for p in placed if before.get((p.text_id, p.part), p.group_id) != p.group_id]
    left = {before[p.text_id, p.part] for p in moved}
    reexamine(db, left | {p.group_id for p in moved})
    delete_if_empty(db, left)


def reexamine(db: Connection, group_ids: Iterable[str]) -> None:
    """Have the next cycle judge these groups afresh, and recount their entries."""
    for batch in batches(group_ids):
        theirs = select(placements.c.text_id).where(placements.c.group_id.in_(batch))
        db.execute(update(notes).where(notes.c.text_id.in_(theirs)).values(pending=True))
        if db.scalar(select(exists().where(observations.c.text_id.in_(theirs)))):
            state.put(db, UNSETTLED, "yes")


def restore(
    db: Connection,
    group: Group,
    examples: Sequence[str],
    seen: datetime,
    fingerprints: Sequence[str] = (),
) -> None:
    """Bring back a group from a registry file, so that new notes can join its examples.

    `fingerprints` are the ids of texts that the file leaves out. The summary stands in for those.
    """
    insert_missing(db, groups, [group.model_dump()])
    if group.observed:
        state.put(db, UNSETTLED, "yes")
    by_id = dict.fromkeys(fingerprints, group.summary)
    by_id |= {text_id(group.dimension, example): example for example in examples}
    known = {"dimension": group.dimension, "first_seen": seen, "last_seen": seen, "pending": False}
    insert_missing(db, texts, [known | {"text_id": i, "text": text} for i, text in by_id.items()])
    query = select(placements.c.text_id).where(placements.c.text_id.in_(by_id))
    decided = placements.c.tier.not_in((Tier.EMBEDDING, Tier.FINGERPRINT))
    registered = exists().where(entries.c.group_id == placements.c.group_id)
    taken = set(db.scalars(query.where(decided | registered)))
    free = {i: text for i, text in by_id.items() if i not in taken}
    place(db, [Placement(i, 0, text, group.group_id, Tier.RESTORED) for i, text in free.items()])


def delete_if_empty(db: Connection, group_ids: Iterable[str]) -> None:
    has_members = exists().where(placements.c.group_id == groups.c.group_id)
    has_entry = exists().where(entries.c.group_id == groups.c.group_id)
    for batch in batches(group_ids):
        db.execute(delete(groups).where(groups.c.group_id.in_(batch), ~has_members, ~has_entry))
