"""Create the judge tables."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "questions",
        sa.Column("question_id", sa.Text(), nullable=False),
        sa.Column("note_ids", sa.Text(), nullable=False),
        sa.Column("posed_at", sa.BigInteger(), nullable=False),
        sa.Column("summaries", sa.Text()),
        sa.Column("unmirrored", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("question_id"),
    )
    op.create_index("questions_unmirrored", "questions", ["unmirrored"])
    op.create_table(
        "sightings",
        sa.Column("text_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("question_id", sa.Text(), nullable=False),
        sa.Column("label", sa.Integer()),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("text_id", "part", "question_id"),
    )
    op.create_index("sightings_pending", "sightings", ["pending"])
    op.create_table(
        "judged",
        sa.Column("text_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("text_id", "part"),
    )
    op.create_table(
        "advice",
        sa.Column("advice_id", sa.Text(), nullable=False),
        sa.Column("group_id", sa.Text(), nullable=False),
        sa.Column("other_id", sa.Text()),
        sa.Column("note_ids", sa.Text()),
        sa.PrimaryKeyConstraint("advice_id"),
    )
    op.create_table(
        "pins",
        sa.Column("text_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("group_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("text_id", "part"),
    )
