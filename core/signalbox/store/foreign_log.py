"""Reads a performance log out of someone else's SQLite database, without changing it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from signalbox.errors import InvalidInputError

SQLITE_MARK = b"SQLite format 3\0"
DEFAULT_TABLE = "skill_performance"


def read_table(path: Path, table: str | None = None) -> list[dict[str, object]]:
    """The rows of the named table or view, by default `skill_performance`."""
    wanted = table or DEFAULT_TABLE
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            listing = db.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
            names = [name for (name,) in listing]
            if wanted.lower() not in map(str.lower, names):
                raise InvalidInputError(
                    f"it has no table named {wanted}. Choose with --table among: {', '.join(names)}"
                )
            quoted = wanted.replace('"', '""')
            rows = db.execute(f'SELECT * FROM "{quoted}"')
            columns = [column[0] for column in rows.description]
            return [dict(zip(columns, row, strict=True)) for row in rows]
    except sqlite3.Error as error:
        raise InvalidInputError(f"it cannot be read as a SQLite database: {error}") from None
