"""Sends many rows straight to the driver."""

from operator import itemgetter
from typing import Any

from sqlalchemy import Connection


def execute_many(db: Connection, sql: str, rows: list[tuple[Any, ...]]) -> None:
    """Run SQL with `?` marks once for each row, sorting the rows by their first value.

    Writers that take their locks in one order cannot deadlock.
    """
    if rows:
        rows.sort(key=itemgetter(0))
        db.exec_driver_sql(sql if db.dialect.name == "sqlite" else sql.replace("?", "%s"), rows)
