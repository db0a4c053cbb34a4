"""Create the probe tables."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "routines",
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("tools", sa.Integer(), nullable=False),
        sa.Column("probed_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("file"),
    )
    op.create_table(
        "tool_findings",
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("suggestion", sa.Text()),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("file", "tool"),
    )
    op.create_table(
        "tool_listings",
        sa.Column("server", sa.Text(), nullable=False),
        sa.Column("tools", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("server"),
    )
    op.create_table(
        "stale_tools",
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("suggestion", sa.Text()),
        sa.PrimaryKeyConstraint("tool"),
    )
    op.create_table(
        "probed_paths",
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("tools_file", sa.Text()),
        sa.PrimaryKeyConstraint("path"),
    )
