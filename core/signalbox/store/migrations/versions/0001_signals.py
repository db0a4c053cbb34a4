"""Create the signals tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "signals",
        sa.Column("signal_id", sa.Text(), nullable=False),
        sa.Column("signal_type", sa.Text(), nullable=False),
        sa.Column("subtype", sa.Text()),
        sa.Column("run_key", sa.Text(), nullable=False),
        sa.Column("occurred_at", sa.BigInteger(), nullable=False),
        sa.Column("received_at", sa.BigInteger(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("skill", sa.Text()),
        sa.Column("confidence", sa.Double()),
        sa.Column("quality", sa.Double()),
        sa.Column("own", sa.Boolean(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("folder", sa.Text()),
        sa.Column("follows_run", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("dismissed_by", sa.Text()),
        sa.Column("dismissed_at", sa.BigInteger()),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("signal_id"),
    )
    op.create_index("signals_by_arrival", "signals", ["received_at"])
    op.create_index("signals_by_run", "signals", ["run_key"])
    op.create_index("signals_by_time", "signals", ["occurred_at"])
    op.create_index(
        "signals_following_runs",
        "signals",
        ["run_key"],
        sqlite_where=sa.text("follows_run"),
        postgresql_where=sa.text("follows_run"),
    )
    op.create_table(
        "runs",
        sa.Column("run_key", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text()),
        sa.Column("agent_at", sa.BigInteger()),
        sa.Column("first_at", sa.BigInteger()),
        sa.Column("last_at", sa.BigInteger()),
        sa.Column("done_at", sa.BigInteger()),
        sa.Column("named_skill", sa.Text()),
        sa.Column("named_skill_at", sa.BigInteger()),
        sa.Column("agent_skill", sa.Text()),
        sa.Column(
            "skill", sa.Text(), sa.Computed("coalesce(named_skill, agent_skill)", persisted=True)
        ),
        sa.Column("confidence", sa.Double()),
        sa.Column("confidence_at", sa.BigInteger()),
        sa.Column("quality", sa.Double()),
        sa.Column("quality_at", sa.BigInteger()),
        sa.Column("recovery", sa.Double()),
        sa.Column("tokens", sa.BigInteger()),
        sa.Column("tokens_at", sa.BigInteger()),
        sa.Column("project", sa.Text()),
        sa.Column("session_id", sa.Text()),
        sa.Column("model", sa.Text()),
        sa.Column("task_type", sa.Text()),
        sa.Column("duration_seconds", sa.Double()),
        sa.PrimaryKeyConstraint("run_key"),
    )
    op.create_index(
        "runs_by_session",
        "runs",
        ["session_id"],
        sqlite_where=sa.text("session_id IS NOT NULL"),
        postgresql_where=sa.text("session_id IS NOT NULL"),
    )
    op.create_index("runs_by_time", "runs", ["last_at"])
    op.create_table(
        "escalations",
        sa.Column("signal_id", sa.Text(), nullable=False),
        sa.Column("run_key", sa.Text(), nullable=False),
        sa.Column("raised_at", sa.BigInteger(), nullable=False),
        sa.Column("urgency", sa.Text(), nullable=False),
        sa.Column("subtype", sa.Text()),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), server_default="0", nullable=False),
        sa.Column("claimed_by", sa.Text()),
        sa.Column("snoozed_until", sa.BigInteger()),
        sa.Column("answer", sa.Text()),
        sa.Column("closed_by", sa.Text()),
        sa.Column("closed_at", sa.BigInteger()),
        sa.Column("delivered_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("signal_id"),
    )
    op.create_index("escalations_by_closing", "escalations", ["closed_at", "raised_at"])
    op.create_index("escalations_by_run", "escalations", ["run_key"])
    op.create_table(
        "source_files",
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("mtime_ns", sa.BigInteger(), nullable=False),
        sa.Column("ctime_ns", sa.BigInteger(), nullable=False),
        sa.Column("read_to", sa.BigInteger(), nullable=False),
        sa.Column("lines_read", sa.BigInteger(), nullable=False),
        sa.Column("checksum", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("path"),
    )
    op.create_table(
        "rejected",
        sa.Column("rejected_id", sa.Text(), nullable=False),
        sa.Column("path", sa.Text()),
        sa.Column("line", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("excerpt", sa.Text(), nullable=False),
        sa.Column("rejected_at", sa.BigInteger(), nullable=False),
        sa.Column("rules", sa.Text()),
        sa.PrimaryKeyConstraint("rejected_id"),
    )
    op.create_index("rejected_by_path", "rejected", ["path"])
