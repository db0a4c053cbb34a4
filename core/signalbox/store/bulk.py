"""Sends many rows straight to the driver."""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection

_LARGE_BATCH = 20_000
_LARGE_CACHE_KIB = 384 * 1024


@contextmanager
def room_for(db: Connection, rows: int) -> Iterator[None]:
    """Let SQLite keep all the pages that a large batch touches, or it writes each many times."""
    if db.dialect.name != "sqlite" or rows < _LARGE_BATCH:
        yield
        return
    usual = db.exec_driver_sql("PRAGMA cache_size").scalar_one()
    db.exec_driver_sql(f"PRAGMA cache_size = -{_LARGE_CACHE_KIB}")
    try:
        yield
    finally:
        db.exec_driver_sql(f"PRAGMA cache_size = {usual}")


def execute_many(db: Connection, sql: str, rows: list[tuple[Any, ...]]) -> None:
    """Run SQL with `?` marks once for each row, sorting the rows by their first value.

    Writers that take their locks in one order cannot deadlock.
    """
    if rows:
        rows.sort(key=itemgetter(0))
        db.exec_driver_sql(sql if db.dialect.name == "sqlite" else sql.replace("?", "%s"), rows)
