"""Create the recall tables."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "notebooks",
        sa.Column("workspace", sa.Text(), nullable=False),
        sa.Column("notebook_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("feed_url", sa.Text()),
        sa.Column("fetched_at", sa.BigInteger()),
        sa.Column("problem", sa.Text()),
        sa.PrimaryKeyConstraint("workspace", "notebook_id"),
    )
    op.create_table(
        "items",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("item_id", sa.Text(), nullable=False),
        sa.Column("workspace", sa.Text(), nullable=False),
        sa.Column("notebook_id", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text()),
        sa.Column("position", sa.Integer()),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("item_id"),
    )
    op.create_index("items_by_notebook", "items", ["workspace", "notebook_id", "at"])
    op.create_index("items_by_thread", "items", ["thread", "position"])
    op.create_index("items_pending", "items", ["pending"])
    op.create_table(
        "forgotten_items",
        sa.Column("item_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("item_id"),
    )
    op.create_table(
        "indexed_entries",
        sa.Column("uid", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("uid"),
    )
    op.create_table(
        "transcripts",
        sa.Column("transcript_id", sa.Text(), nullable=False),
        sa.Column("workspace", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("home", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text()),
        sa.Column("watermark", sa.BigInteger(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("indexed_at", sa.BigInteger(), nullable=False),
        sa.Column("forgotten", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("transcript_id"),
    )
    op.create_index("transcripts_by_home", "transcripts", ["home", "indexed_at"])
    op.create_index("transcripts_by_workspace", "transcripts", ["workspace", "indexed_at"])
    op.create_table(
        "tool_failures",
        sa.Column("failure_id", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("unknown_tool", sa.Text()),
        sa.PrimaryKeyConstraint("failure_id"),
    )
    op.create_index("tool_failures_by_run", "tool_failures", ["run_id"])
    op.create_index("tool_failures_by_tool", "tool_failures", ["unknown_tool"])
    _extras()


def _extras() -> None:
    for statement in _POSTGRES if op.get_bind().dialect.name == "postgresql" else _SQLITE:
        op.get_bind().exec_driver_sql(statement)


# The workspace is indexed as one more word, so that a search never scans another's matches.
_ADD = """INSERT INTO items_fts (rowid, scope, text)
    VALUES (new.number, 'w' || hex(new.workspace) || '0', new.text);"""
_DROP = """INSERT INTO items_fts (items_fts, rowid, scope, text)
    VALUES ('delete', old.number, 'w' || hex(old.workspace) || '0', old.text);"""
_SQLITE = (
    """CREATE VIRTUAL TABLE items_fts USING fts5(
        scope, text, content='', columnsize=0, tokenize='porter unicode61')""",
    f"CREATE TRIGGER items_added AFTER INSERT ON items BEGIN {_ADD} END",
    f"CREATE TRIGGER items_removed AFTER DELETE ON items BEGIN {_DROP} END",
    f"CREATE TRIGGER items_changed AFTER UPDATE OF text ON items BEGIN {_DROP} {_ADD} END",
)

# Punctuation goes first, or PostgreSQL would keep a path or a file name as one word.
_POSTGRES = (
    "CREATE EXTENSION IF NOT EXISTS vector",
    "ALTER TABLE items DROP COLUMN vector, ADD COLUMN vector vector",
    """CREATE TABLE items_search (
        number integer PRIMARY KEY, workspace text NOT NULL, words tsvector NOT NULL)""",
    "CREATE INDEX items_search_words ON items_search USING gin (words)",
    """CREATE FUNCTION index_item_words() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        DELETE FROM items_search WHERE number = old.number;
        IF tg_op <> 'DELETE' THEN
            INSERT INTO items_search VALUES (new.number, new.workspace, strip(
                to_tsvector('english', regexp_replace(new.text, '[[:punct:]]+', ' ', 'g'))));
        END IF;
        RETURN NULL;
    END $$""",
    """CREATE TRIGGER items_changed AFTER INSERT OR DELETE OR UPDATE OF text ON items
        FOR EACH ROW EXECUTE FUNCTION index_item_words()""",
)
