"""Connections, transactions and locks, alike on SQLite and PostgreSQL."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from signalbox.errors import InvalidInputError, StoreError
from signalbox.paths import keep_private
from signalbox.store import migrations

DATABASE_FILE = "signalbox.db"
_BUSY_SECONDS = 60
_ADVICE = {
    "not a database": "It is damaged. Restore a backup, or move it away: the next run rebuilds it "
    "from the registry files and the signal folders.",
    "disk is full": "Free some space and run again; nothing committed was lost.",
    "readonly": "Give this user write access to its folder.",
}
_ADVICE["malformed"] = _ADVICE["not a database"]


class Store:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        """Open the database, creating or migrating it if need be. `folder` holds SQLite's files."""
        self.folder = folder
        self.url = _parse_url(url or URL.create("sqlite", database=str(folder / DATABASE_FILE)))
        self.is_postgres = self.url.get_backend_name() == "postgresql"
        self.engine = _postgres(self.url) if self.is_postgres else _sqlite(self.url)
        with self.read() as db:
            is_current = migrations.is_current(db)
        if not is_current:
            with self.write() as db:
                migrations.upgrade(db)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which blocks no writer."""
        with self._connect() as db:
            if self.is_postgres:
                db.execution_options(isolation_level="REPEATABLE READ")
            else:
                db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def write(self, *, concurrent: bool = False) -> Iterator[Connection]:
        """A transaction that runs alone, so it may read, decide and write. Keep it short.

        On PostgreSQL, `concurrent` ones run beside each other. They must only insert-or-ignore
        and upsert, in key order.
        """
        with self._connect() as db:
            if not self.is_postgres:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            elif concurrent:
                db.execute(select(func.pg_advisory_xact_lock_shared(_lock_key("write"))))
            else:
                db.execute(select(func.pg_advisory_xact_lock(_lock_key("write"))))
            yield db
            db.commit()

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[bool]:
        """Exclude every other process and thread that uses this store. Yields whether it is held.

        Not re-entrant. A process that dies lets go.
        """
        held = self._advisory_lock(name, wait) if self.is_postgres else self._file_lock(name, wait)
        with held as is_held:
            yield is_held

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as db:
                yield db
        except (IntegrityError, ProgrammingError):
            raise  # Our own mistake, which a traceback explains best.
        except DBAPIError as error:
            cause = str(error.orig).strip().splitlines()[0]
            advice = next((text for sign, text in _ADVICE.items() if sign in cause), "")
            place = self.url.set(query={}) if self.is_postgres else self.url.database
            raise StoreError(
                f"The database at {place} failed: {cause}. {advice}".strip()
            ) from error

    @contextmanager
    def _file_lock(self, name: str, wait: bool) -> Iterator[bool]:
        lock = FileLock(self.folder / f"{name}.lock")
        with suppress(Timeout):
            lock.acquire(blocking=wait)
        try:
            yield lock.is_locked
        finally:
            lock.release()

    @contextmanager
    def _advisory_lock(self, name: str, wait: bool) -> Iterator[bool]:
        take = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
        with self._connect() as db:
            db.execution_options(isolation_level="AUTOCOMMIT")
            try:
                yield db.scalar(select(take(_lock_key(name)))) is not False
            finally:
                db.invalidate()  # Closing the session lets go, even if the server restarted.


def _lock_key(name: str) -> int:
    return zlib.crc32(f"signalbox:{name}".encode())


def _parse_url(text: str | URL) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InvalidInputError("database_url is not a URL like postgresql://host/db") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise InvalidInputError(f"database_url must be PostgreSQL or SQLite, not {url.drivername}")
    return url


def _postgres(url: URL) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True, max_overflow=30, hide_parameters=True)
    except ModuleNotFoundError:
        raise StoreError("PostgreSQL needs Signalbox's `postgres` extra installed.") from None


def _sqlite(url: URL) -> Engine:
    # With no isolation level the driver begins nothing itself, so `write` can begin IMMEDIATE.
    options = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        if url.database and os.path.isfile(url.database):
            keep_private(url.database)  # SQLite gives its log the same mode.
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            # SQLite refuses at once, without waiting, when two processes switch to WAL together.
            with FileLock(f"{url.database}.lock"):
                connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA cache_size = -65536")

    return engine
