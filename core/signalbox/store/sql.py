"""The few places where SQLite and PostgreSQL need different words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import sqlite

T = TypeVar("T")
Row = Mapping[str, Any]


def insert_into(db: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that can say what to do on a conflict. Both dialects' have the same methods."""
    if db.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


def insert_missing(db: Connection, table: Table, rows: Sequence[Row]) -> None:
    if rows:
        db.execute(insert_into(db, table).on_conflict_do_nothing(), rows)


def upsert(db: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert rows, or overwrite the given columns of those whose primary key is taken."""
    if not rows:
        return
    insert = insert_into(db, table)
    key = [column.name for column in table.primary_key]
    changes = {name: insert.excluded[name] for name in rows[0] if name not in key}
    db.execute(insert.on_conflict_do_update(index_elements=key, set_=changes), rows)


def batches(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Slices that fit an IN list on any database."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
