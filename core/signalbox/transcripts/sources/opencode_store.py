"""Reads OpenCode's database. A session in it goes by the path `opencode.db/SESSION_ID`.

It is opened read-only, and only the tables of sessions are read: others hold credentials.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from signalbox.transcripts.sources.base import Record, UnknownFormatError, decoded

# Each table of sessions with the one that grows as a session does. The newest format comes first,
# since an upgraded store keeps stale copies in the older tables.
_LAYOUTS = {"session_v2": "session_message", "session": "part"}
_READABLE = {*_LAYOUTS, *_LAYOUTS.values(), "message", "sqlite_master"}


def holds(path: Path) -> bool:
    """Whether the path names a session inside a database."""
    return path.name.startswith("ses_") and path.parent.is_file()


def sessions_in(database: Path) -> list[Path]:
    with _opened(database) as db:
        if not (tables := _session_tables(db)):
            raise UnknownFormatError("it is a database without OpenCode's tables of sessions")
        ids = {row["id"] for table in tables for row in db.execute(f"SELECT id FROM {table}")}
    return [database / name for name in sorted(ids)]


def stamp_of(path: Path) -> str:
    """Return a text that changes whenever the session does. Its rows change in place."""
    with _opened(path.parent) as db:
        table, _ = _session(db, path.name)
        query = f"SELECT count(*), max(time_updated) FROM {_LAYOUTS[table]} WHERE session_id = ?"
        return ":".join(map(str, db.execute(query, [path.name]).fetchone()))


def exported(path: Path, *, with_messages: bool = True) -> Record:
    """Return the session as `opencode export` would write it."""
    with _opened(path.parent) as db:
        table, row = _session(db, path.name)
        read = _messages_of_version_2 if table == "session_v2" else _messages_of_version_1
        messages = read(db, path.name) if with_messages else []
    info = row | {"parentID": row.get("parent_id"), "projectID": row.get("project_id")}
    return {"info": info, "messages": messages}


def _messages_of_version_2(db: sqlite3.Connection, session_id: str) -> list[Record]:
    query = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
    rows = db.execute(query, [session_id])
    return [decoded(data) | {"id": name, "type": kind} for name, kind, data in rows]


def _messages_of_version_1(db: sqlite3.Connection, session_id: str) -> list[Record]:
    parts = defaultdict(list)
    query = "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id"
    for message_id, data in db.execute(query, [session_id]):
        parts[message_id].append(decoded(data))
    query = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY 2, 1"
    return [
        {"info": {"id": name, "time": {"created": at}} | decoded(data), "parts": parts[name]}
        for name, at, data in db.execute(query, [session_id])
    ]


def _session(db: sqlite3.Connection, session_id: str) -> tuple[str, Record]:
    for table in _session_tables(db):
        if row := db.execute(f"SELECT * FROM {table} WHERE id = ?", [session_id]).fetchone():
            return table, dict(row)
    raise FileNotFoundError(2, "OpenCode has deleted this session")


def _session_tables(db: sqlite3.Connection) -> list[str]:
    present = {row["name"] for row in db.execute("SELECT name FROM sqlite_master")}
    return [table for table in _LAYOUTS if table in present]


@contextmanager
def _opened(database: Path) -> Iterator[sqlite3.Connection]:
    def authorise(action: int, table: str | None, *_: str | None) -> int:
        is_private = action == sqlite3.SQLITE_READ and table not in _READABLE
        return sqlite3.SQLITE_DENY if is_private else sqlite3.SQLITE_OK

    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.set_authorizer(authorise)
            yield db
    except sqlite3.Error as error:
        raise UnknownFormatError(f"it cannot be read as OpenCode's database: {error}") from error
