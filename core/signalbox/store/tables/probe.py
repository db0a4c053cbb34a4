"""What the latest probe of each routine found."""

from sqlalchemy import Column, Integer, Table, Text

from signalbox.store.tables.base import Instant, metadata

routines = Table(
    "routines",
    metadata,
    Column("file", Text, primary_key=True),
    Column("tools", Integer, nullable=False),
    Column("probed_at", Instant, nullable=False),
)

tool_findings = Table(
    "tool_findings",
    metadata,
    Column("file", Text, primary_key=True),
    Column("tool", Text, primary_key=True),
    Column("verdict", Text, nullable=False),
    Column("suggestion", Text),
    Column("reason", Text, nullable=False),
)

# Each server's last listing. What came and went since is the best clue to a rename.
tool_listings = Table(
    "tool_listings",
    metadata,
    Column("server", Text, primary_key=True),
    Column("tools", Text, nullable=False),
)

# Outlives the findings, so that one repair leads to the next catch.
stale_tools = Table(
    "stale_tools",
    metadata,
    Column("tool", Text, primary_key=True),
    Column("suggestion", Text),
)

# What has been probed, so that it can be probed again.
probed_paths = Table(
    "probed_paths",
    metadata,
    Column("path", Text, primary_key=True),
    Column("tools_file", Text),
)
