"""One vector for each text and model."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, select

from signalbox.model.base import stable_id
from signalbox.store.sql import batches, insert_missing
from signalbox.store.tables.notes import vectors


def key_of(text: str) -> str:
    return stable_id(text, length=20)


def get(db: Connection, model: str, text_hashes: Iterable[str]) -> dict[str, bytes]:
    query = select(vectors.c.text_hash, vectors.c.vector).where(vectors.c.model == model)
    return {
        text_hash: vector
        for batch in batches(text_hashes)
        for text_hash, vector in db.execute(query.where(vectors.c.text_hash.in_(batch))).all()
    }


def save(db: Connection, model: str, by_hash: Mapping[str, bytes]) -> None:
    rows = [{"model": model, "text_hash": key, "vector": by_hash[key]} for key in sorted(by_hash)]
    insert_missing(db, vectors, rows)
