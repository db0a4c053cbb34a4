"""What was found in transcripts."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, false

from signalbox.store.tables.base import Instant, metadata

# Clean ones too, since without them there is no rate.
observed_runs = Table(
    "observed_runs",
    metadata,
    Column("workspace", Text, primary_key=True),
    Column("run_id", Text, primary_key=True),
    Column("part_id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("session_id", Text, nullable=False),
    Column("first_at", Instant, nullable=False),
    Column("last_at", Instant, nullable=False),
    Column("calls", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("used", Text, nullable=False),  # Marks, with spaces between.
    *(
        Column(name, BigInteger, nullable=False, server_default="0")
        for name in ("stepped_in", "input_tokens", "output_tokens", "cache_creation", "cache_read")
    ),
    Column("title", Text, nullable=False, server_default=""),
    Column("skills", Text, nullable=False, server_default=""),  # One a line.
    Index("observed_runs_by_time", "last_at"),
)

observations = Table(
    "observations",
    metadata,
    Column("workspace", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("text_id", Text, primary_key=True),  # Its fingerprint. Empty for a message.
    Column("run_id", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("calls", Integer, nullable=False),
    Column("tokens", BigInteger, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("asked", Boolean, nullable=False, server_default=false()),  # A model has read it.
    Column("body", Text, nullable=False),  # The `Observation` as JSON.
    Index("observations_by_text", "text_id", "at"),
    Index("observations_by_run", "run_id"),
    Index("observations_by_time", "workspace", "at"),
)

remedies = Table(
    "remedies",
    metadata,
    Column("group_id", Text, primary_key=True),
    Column("body", Text),  # The `Remedy` as JSON.
    Column("written", Text),  # A model's instruction, which outranks the one in `body`.
)
