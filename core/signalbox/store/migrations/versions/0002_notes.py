"""Create the notes tables."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "texts",
        sa.Column("text_id", sa.Text(), nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("first_seen", sa.BigInteger(), nullable=False),
        sa.Column("last_seen", sa.BigInteger(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("text_id"),
    )
    op.create_index("texts_by_time", "texts", ["dimension", "last_seen"])
    op.create_index("texts_pending", "texts", ["pending"])
    op.create_table(
        "notes",
        sa.Column("text_id", sa.Text(), nullable=False),
        sa.Column("signal_id", sa.Text(), nullable=False),
        sa.Column("run_key", sa.Text(), nullable=False),
        sa.Column("skill", sa.Text()),
        sa.Column("occurred_at", sa.BigInteger(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("text_id", "signal_id"),
    )
    op.create_index("notes_by_run", "notes", ["run_key"])
    op.create_index("notes_by_text", "notes", ["text_id", "occurred_at", "run_key"])
    op.create_index("notes_by_time", "notes", ["occurred_at"])
    op.create_index("notes_pending", "notes", ["pending", "occurred_at"])
    op.create_table(
        "vectors",
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("text_hash", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("model", "text_hash"),
    )
    op.create_table(
        "groups",
        sa.Column("group_id", sa.Text(), nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("cohesion", sa.Double()),
        sa.Column("review", sa.Text()),
        sa.Column("settled_by", sa.Text()),
        sa.PrimaryKeyConstraint("group_id"),
    )
    op.create_table(
        "placements",
        sa.Column("text_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("group_id", sa.Text(), nullable=False),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.Column("score", sa.Double()),
        sa.Column("nearest", sa.Text()),
        sa.PrimaryKeyConstraint("text_id", "part"),
    )
    op.create_index("placements_by_group", "placements", ["group_id", "text_id"])
    op.create_table(
        "separations",
        sa.Column("first", sa.Text(), nullable=False),
        sa.Column("second", sa.Text(), nullable=False),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("first", "second"),
    )
    op.create_index("separations_by_second", "separations", ["second"])
