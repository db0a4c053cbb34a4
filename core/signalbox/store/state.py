"""Single named values."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from signalbox.store.sql import upsert
from signalbox.store.tables.registry import state


def get(db: Connection, name: str) -> str | None:
    value: str | None = db.scalar(select(state.c.value).where(state.c.name == name))
    return value


def put(db: Connection, name: str, value: str) -> None:
    put_all(db, {name: value})


def put_all(db: Connection, by_name: Mapping[str, str]) -> None:
    upsert(db, state, [{"name": name, "value": value} for name, value in by_name.items()])
