"""The few places where SQLite and PostgreSQL need different words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import sqlite

T = TypeVar("T")
Row = Mapping[str, Any]


def insert_into(db: Connection, table: Table) -> sqlite.Insert:
    """An INSERT that can say what to do on a conflict. Both dialects' have the same methods."""
    return _insert(db.dialect.name, table)


def insert_missing(db: Connection, table: Table, rows: Sequence[Row]) -> None:
    if rows:
        db.execute(_merge(db.dialect.name, table, ()), rows)


def upsert(db: Connection, table: Table, rows: Sequence[Row]) -> None:
    """Insert rows, or overwrite the given columns of those whose primary key is taken."""
    if rows:
        db.execute(_merge(db.dialect.name, table, tuple(rows[0])), rows)


def batches(items: Iterable[T], size: int = 900) -> Iterator[list[T]]:
    """Slices that fit an IN list on any database."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _insert(dialect: str, table: Table) -> sqlite.Insert:
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


@cache  # Building the statement takes longer than running it.
def _merge(dialect: str, table: Table, overwritten: tuple[str, ...]) -> sqlite.Insert:
    insert, key = _insert(dialect, table), [column.name for column in table.primary_key]
    if changes := {name: insert.excluded[name] for name in overwritten if name not in key}:
        return insert.on_conflict_do_update(index_elements=key, set_=changes)
    return insert.on_conflict_do_nothing()
