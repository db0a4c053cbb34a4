"""Skill runs that came by other streams than signals, and daily totals of all skill runs.

The migration adds the views that join `skill_log` with `runs`, and the triggers that fill
`skill_stale_days`.
"""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text, text

from signalbox.store.tables.base import Instant, metadata

TOLD_BY_TRANSCRIPTS = ("uncached_tokens", "failed_calls", "stepped_in")
FROM_A_TRANSCRIPT = text("(coalesce(failed_calls, uncached_tokens) IS NOT NULL)")

skill_log = Table(
    "skill_log",
    metadata,
    Column("id", Text, primary_key=True),
    Column("timestamp", Instant, nullable=False),
    Column("skill_name", Text, nullable=False),
    Column("task_type", Text),
    Column("quality_score", Double),
    Column("token_cost", BigInteger),
    Column("duration_seconds", Double),
    Column("outcome", Text),
    Column("project", Text),
    Column("notes", Text),
    Column("agent_name", Text),
    Column("run_id", Text),
    Column("session_id", Text),
    Column("cache_read_tokens", BigInteger),
    Column("cache_creation_tokens", BigInteger),
    Column("run_key", Text),  # From its run id, or that of the run it shares a session with.
    Column("streams", Text, nullable=False),
    *(Column(name, BigInteger) for name in TOLD_BY_TRANSCRIPTS),
    Index("skill_log_by_time", "timestamp"),
    Index("skill_log_by_run", "run_key", "skill_name", unique=True),
    Index("skill_log_by_session", "session_id"),
    Index(
        "skill_log_observed",
        "skill_name",
        sqlite_where=FROM_A_TRANSCRIPT,
        postgresql_where=FROM_A_TRANSCRIPT,
    ),
)

# Which row each imported record or transcript run went into, so that none is taken in twice.
skill_arrivals = Table(
    "skill_arrivals",
    metadata,
    Column("arrival_key", Text, primary_key=True),
    Column("log_id", Text, nullable=False),
    Index("skill_arrivals_by_row", "log_id"),
)

skill_imports = Table(
    "skill_imports",
    metadata,
    Column("import_id", Integer, primary_key=True, autoincrement=False),
    Column("source", Text, nullable=False),
    Column("sheet", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("imported_at", Instant, nullable=False),
    Column("undone_at", Instant),
)

# `model.skill_import.ImportedRow` explains the columns.
skill_import_rows = Table(
    "skill_import_rows",
    metadata,
    Column("content_key", Text, primary_key=True),
    Column("import_id", Integer, primary_key=True, autoincrement=False),
    Column("row_key", Text),
    Column("sheet", Text, nullable=False),
    Column("at", Instant, nullable=False),
    Column("slot", Text, nullable=False),
    Column("run_json", Text, nullable=False),
    Column("overwritten_json", Text),
    Column("replaced_by", Integer),  # The import that corrected or removed it.
    Index("skill_import_rows_by_import", "import_id"),
)

skill_tallies = Table(
    "skill_tallies",
    metadata,
    Column("day", Integer, nullable=False),  # Since 1970, in UTC.
    Column("skill_name", Text, nullable=False),
    Column("task_type", Text),
    Column("project", Text),
    Column("uses", BigInteger, nullable=False),
    Column("rated", BigInteger, nullable=False),
    Column("quality_sum", Double),
    Column("quality_squares", Double),
    Column("costed", BigInteger, nullable=False),
    Column("cost_sum", Double),
    Column("timed", BigInteger, nullable=False),
    Column("duration_sum", Double),
    Column("judged", BigInteger, nullable=False),  # Runs whose outcome is known.
    Column("successes", BigInteger, nullable=False),
    Column("assessed", BigInteger, nullable=False),
    Column("confidence_sum", Double),
    Column("first_at", Instant, nullable=False),
    Column("last_at", Instant, nullable=False),
    Index("skill_tallies_by_day", "day"),
)
# It holds every column, so that adding up a skill's days never jumps about the table.
Index("skill_tallies_by_skill", *skill_tallies.c[1:], skill_tallies.c.day)

# Days whose tallies are out of date. With no unique key, concurrent writers never wait on it.
skill_stale_days = Table(
    "skill_stale_days",
    metadata,
    Column("day", Integer, nullable=False),
    Index("skill_stale_days_by_day", "day"),
)
