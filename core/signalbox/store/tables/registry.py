"""Entries, their history, cycles, and the work that a committed change still owes."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text

from signalbox.store.tables.base import Instant, metadata

entries = Table(
    "entries",
    metadata,
    Column("uid", Text, primary_key=True),
    Column("entry_id", Text, nullable=False, unique=True),
    Column("subject", Text, nullable=False, unique=True),
    Column("group_id", Text, index=True),
    Column("version", Integer, nullable=False),
    Column("dimension", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("body", Text, nullable=False),  # The `Entry` as JSON, without its history.
    # What a registry file counted, for runs that this database may never have seen.
    Column("inherited_count", Integer),
    Column("inherited_until", Instant),
)

events = Table(
    "events",
    metadata,
    Column("uid", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("at", Instant, nullable=False),
    Column("actor", Text, nullable=False),
    Column("move", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("reason", Text),
)

decisions = Table(
    "decisions",
    metadata,
    Column("decision_id", Text, primary_key=True),
    Column("kind", Text, nullable=False, index=True),
    Column("at", Instant, nullable=False),
    Column("actor", Text, nullable=False),
    Column("details", Text, nullable=False),
    Column("pending", Boolean, nullable=False),  # Came from a file and is not applied yet.
)

outbox = Table(
    "outbox",
    metadata,
    Column("key", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("error", Text),
    Column("retry_at", Instant),
    Column("done_at", Instant),
    Index("outbox_waiting", "kind", "done_at"),
)

registry_files = Table(
    "registry_files",
    metadata,
    Column("name", Text, primary_key=True),
    Column("written", Text),  # The text that Signalbox last wrote or took in.
    Column("writing", Text),  # The text that it was about to write.
    Column("problem", Text),  # Why the file is left alone.
    Column("held_subject", Text),  # What it is about, which is not raised again meanwhile.
)

cycles = Table(
    "cycles",
    metadata,
    Column("cycle_id", Text, primary_key=True),
    Column("as_of", Instant, nullable=False),
    Column("finished_at", Instant, nullable=False, index=True),
    Column("summary", Text, nullable=False),
    Column("report", Text, nullable=False),
)

# Groups whose notes a cycle has taken on but not finished with, and when those notes are dated.
rechecks = Table(
    "rechecks",
    metadata,
    Column("group_id", Text, primary_key=True),
    Column("earliest", Instant, nullable=False),
    Column("latest", Instant, nullable=False),
)

# Single values, such as the span of windows examined so far.
state = Table(
    "state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
