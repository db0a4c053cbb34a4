"""What people's corrections write: notes pinned to groups, and groups kept apart."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Exists, delete, exists, func, select, update

from signalbox.model.group import Tier, text_id
from signalbox.model.note_id import key_of
from signalbox.store.sql import batches, insert_missing, upsert
from signalbox.store.tables.judge import pins
from signalbox.store.tables.notes import placements, separations, texts
from signalbox.store.tables.registry import decisions


class Arrived(NamedTuple):
    """A pinned note whose text is in the store."""

    text_id: str
    part: int
    group_id: str
    dimension: str
    whole_text: str
    is_waiting: bool
    placed_text: str | None


def pin(db: Connection, note_ids: Iterable[str], group_id: str) -> None:
    keys = sorted(set(map(key_of, note_ids)))
    upsert(db, pins, [{"text_id": t, "part": part, "group_id": group_id} for t, part in keys])


def add_stand_ins(
    db: Connection, dimension: str, examples: Mapping[str, str], seen: datetime
) -> list[str]:
    """Store the examples whose own notes are absent, as notes of no run. Gives their ids."""
    wanted = [key_of(note)[0] for note in examples]
    present = set(db.scalars(select(texts.c.text_id).where(texts.c.text_id.in_(wanted))))
    by_id = {
        text_id(dimension, text): text
        for note, text in examples.items()
        if key_of(note)[0] not in present
    }
    known = {"dimension": dimension, "first_seen": seen, "last_seen": seen, "pending": False}
    insert_missing(db, texts, [known | {"text_id": i, "text": text} for i, text in by_id.items()])
    return list(by_id)


def any_arrived(db: Connection) -> bool:
    return db.execute(select(pins.c.part).where(_has_text()).limit(1)).first() is not None


def take_arrived(db: Connection) -> list[Arrived]:
    """The pins that can be acted on now. The caller places them, in this transaction."""
    placed = (placements.c.text_id == pins.c.text_id) & (placements.c.part == pins.c.part)
    query = (
        select(pins, texts.c.dimension, texts.c.text, texts.c.pending, placements.c.text)
        .join_from(pins, texts, texts.c.text_id == pins.c.text_id)
        .outerjoin(placements, placed)
    )
    arrived = [Arrived(*row) for row in db.execute(query)]
    db.execute(delete(pins).where(_has_text()))
    return arrived


def leave_waiting(db: Connection, text_ids: Iterable[str]) -> None:
    """Have the first tier place whatever parts of these texts nobody pinned."""
    for batch in batches(text_ids):
        db.execute(update(texts).where(texts.c.text_id.in_(batch)).values(pending=True))


def keep_apart(db: Connection, one: str, other: str) -> None:
    first, second = sorted((one, other))
    upsert(db, separations, [{"first": first, "second": second, "tier": Tier.PERSON}])


def redirect(db: Connection, absorbed: str, into: str) -> None:
    """What was decided about a group now holds for the one that it joined."""
    db.execute(update(pins).where(pins.c.group_id == absorbed).values(group_id=into))
    involved = (separations.c.first == absorbed) | (separations.c.second == absorbed)
    pairs = db.execute(select(separations.c.first, separations.c.second).where(involved)).all()
    db.execute(delete(separations).where(involved))
    for other in {group_id for pair in pairs for group_id in pair} - {absorbed, into}:
        keep_apart(db, into, other)


def last_decided(db: Connection, kind: str) -> datetime | None:
    latest: datetime | None = db.scalar(
        select(func.max(decisions.c.at)).where(decisions.c.kind == kind)
    )
    return latest


def _has_text() -> Exists:
    return exists().where(texts.c.text_id == pins.c.text_id)
