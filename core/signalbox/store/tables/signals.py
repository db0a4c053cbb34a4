"""What intake writes about signals and runs."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Computed,
    Double,
    Index,
    Integer,
    Table,
    Text,
    text,
)

from signalbox.store.tables.base import Instant, metadata

signals = Table(
    "signals",
    metadata,
    Column("signal_id", Text, primary_key=True),  # The versioned hash of what it says.
    Column("signal_type", Text, nullable=False),
    Column("subtype", Text),
    Column("run_key", Text, nullable=False),
    Column("occurred_at", Instant, nullable=False),  # Outranks the timestamp in `body`.
    Column("received_at", Instant, nullable=False),
    Column("agent", Text, nullable=False),
    Column("skill", Text),  # Only if it names one itself. Otherwise its run's applies.
    Column("confidence", Double),
    Column("quality", Double),
    Column("own", Boolean, nullable=False),  # Written by Signalbox: never a run or volume.
    Column("source", Text, nullable=False),
    Column("folder", Text),  # The `.signals/` folder that it was found in.
    Column(
        "follows_run", Boolean, nullable=False, server_default=text("false")
    ),  # An undated outcome.
    Column("dismissed_by", Text),  # Who took it off the Inbox's list for review.
    Column("dismissed_at", Instant),
    Column("body", Text, nullable=False),  # The `Signal` as JSON.
    Index("signals_by_time", "occurred_at"),
    Index("signals_by_arrival", "received_at"),
    Index("signals_by_run", "run_key"),
    Index(
        "signals_following_runs",
        "run_key",
        sqlite_where=text("follows_run"),
        postgresql_where=text("follows_run"),
    ),
)

# Each run's latest word on each matter. A `*_at` column dates the value beside it, so that the
# order of arrival does not matter.
runs = Table(
    "runs",
    metadata,
    Column("run_key", Text, primary_key=True),  # The id, scoped to its project if need be.
    Column("run_id", Text, nullable=False),  # As given, or made up.
    Column("agent", Text),  # Who did the work, never who rated it.
    Column("agent_at", Instant),
    Column("first_at", Instant),  # Of its execution and escalation signals.
    Column("last_at", Instant),
    Column("done_at", Instant),  # Of its latest signal of subtype `done`.
    Column("named_skill", Text),
    Column("named_skill_at", Instant),
    Column("agent_skill", Text),  # The agent's name in lower case, when `skill_from` says so.
    Column("skill", Text, Computed("coalesce(named_skill, agent_skill)", persisted=True)),
    Column("confidence", Double),  # From execution signals.
    Column("confidence_at", Instant),
    Column("quality", Double),  # From outcomes that later work has not superseded.
    Column("quality_at", Instant),
    Column("recovery", Double),  # An outcome's `continuation.recovery_rating`.
    Column("tokens", BigInteger),  # In and out together.
    Column("tokens_at", Instant),
    # These rarely differ within a run. When they do, the greatest stands.
    Column("project", Text),
    Column("session_id", Text),
    Column("model", Text),
    Column("task_type", Text),
    Column("duration_seconds", Double),
    Index("runs_by_time", "last_at"),
    Index(
        "runs_by_session",
        "session_id",
        sqlite_where=text("session_id IS NOT NULL"),
        postgresql_where=text("session_id IS NOT NULL"),
    ),
)

# One row for each escalation signal, made at intake. People fill in the rest.
escalations = Table(
    "escalations",
    metadata,
    Column("signal_id", Text, primary_key=True),
    Column("run_key", Text, nullable=False),
    Column("raised_at", Instant, nullable=False),
    Column("urgency", Text, nullable=False),  # `medium` when not given.
    Column("subtype", Text),
    Column("cause", Text, nullable=False),  # Its reason, else what it is blocked on, else empty.
    Column("version", Integer, nullable=False, server_default="0"),
    Column("claimed_by", Text),
    Column("snoozed_until", Instant),
    Column("answer", Text),
    Column("closed_by", Text),
    Column("closed_at", Instant),
    Column("delivered_at", Instant),  # When the answer reached the agent.
    Index("escalations_by_run", "run_key"),
    Index("escalations_by_closing", "closed_at", "raised_at"),
)

# Files that have been read: how to tell that one is unchanged, and where a grown one resumes.
source_files = Table(
    "source_files",
    metadata,
    Column("path", Text, primary_key=True),
    Column("size", BigInteger, nullable=False),
    Column("mtime_ns", BigInteger, nullable=False),
    Column("ctime_ns", BigInteger, nullable=False),
    Column("read_to", BigInteger, nullable=False),
    Column("lines_read", BigInteger, nullable=False),
    Column("checksum", BigInteger, nullable=False),
)

rejected = Table(
    "rejected",
    metadata,
    Column("rejected_id", Text, primary_key=True),
    Column("path", Text),  # Null when it did not come from a file.
    Column("line", BigInteger, nullable=False, server_default="0"),
    Column("source", Text, nullable=False),  # With its line, as people see it.
    Column("reason", Text, nullable=False),
    Column("excerpt", Text, nullable=False),
    Column("rejected_at", Instant, nullable=False),
    Column("rules", Text),  # The release and limits that refused it. Others may take it.
    Index("rejected_by_path", "path"),
)
