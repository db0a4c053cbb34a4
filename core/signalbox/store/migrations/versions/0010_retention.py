"""Create the retention tables."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "pruned",
        sa.Column("signal_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("signal_id"),
        sqlite_with_rowid=False,
    )
