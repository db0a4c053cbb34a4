"""Notebooks, their items, and how far each transcript has been read.

Triggers keep the word index, which is `items_fts` on SQLite and `items_search` on PostgreSQL.
"""

from array import array
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.types import TypeEngine

from signalbox.store.tables.base import Instant, metadata


class Embedding(TypeDecorator[bytes]):
    """The bytes of 32-bit floats, which PostgreSQL holds as a pgvector."""

    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if dialect.name != "postgresql":
            return dialect.type_descriptor(LargeBinary())
        from pgvector.sqlalchemy import VECTOR

        return dialect.type_descriptor(VECTOR())

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> Any:
        is_plain = value is None or dialect.name != "postgresql"
        return value if is_plain else array("f", value or b"").tolist()

    def process_result_value(self, value: Any, dialect: Dialect) -> bytes | None:
        is_plain = value is None or dialect.name != "postgresql"
        return value if is_plain else array("f", value).tobytes()


# Topics and feeds. The two built-in notebooks have no row.
notebooks = Table(
    "notebooks",
    metadata,
    Column("workspace", Text, primary_key=True),
    Column("notebook_id", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("feed_url", Text),
    Column("fetched_at", Instant),
    Column("problem", Text),
)

items = Table(
    "items",
    metadata,
    # The word index's key. On SQLite only a plain INTEGER key is the row's own id.
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("item_id", Text, nullable=False, unique=True),  # A pattern's is its entry's uid.
    Column("workspace", Text, nullable=False),  # Empty for patterns, which all workspaces share.
    Column("notebook_id", Text, nullable=False),
    Column("thread", Text),
    Column("position", Integer),
    Column("source", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("pending", Boolean, nullable=False),  # Has no vector yet.
    Column("text", Text, nullable=False),
    Column("vector", Embedding),
    Column("index_text", Text),  # Indexed in place of `text`, where that has unspaced words.
    Index("items_by_notebook", "workspace", "notebook_id", "at"),
    Index("items_by_thread", "thread", "position"),
    Index("items_pending", "pending"),
)

# Items that a person removed, and that a feed or a resumed transcript would bring back.
forgotten_items = Table("forgotten_items", metadata, Column("item_id", Text, primary_key=True))

# Each entry as it was when `patterns` last took it in, so that changes are found by one join.
indexed_entries = Table(
    "indexed_entries",
    metadata,
    Column("uid", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

transcripts = Table(
    "transcripts",
    metadata,
    Column("transcript_id", Text, primary_key=True),  # The thread of its items.
    Column("workspace", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("home", Text, nullable=False),  # Who read it: the path means nothing to other machines.
    Column("stamp", Text),  # The files' sizes and times when their turns were last indexed.
    Column("mined", Text),  # The same, when their findings and skill runs were last stored.
    Column("run_id", Text),
    Column("indexed_at", Instant, nullable=False),
    Column("forgotten", Boolean, nullable=False),
    Column("gap", Text),  # Counts of what its reader did not understand, if that was much.
    Index("transcripts_by_run", "run_id"),
    Index("transcripts_by_home", "home", "indexed_at"),
    Index("transcripts_by_workspace", "workspace", "indexed_at"),
)
