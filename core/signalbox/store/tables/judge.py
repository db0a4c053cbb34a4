"""The judge's questions and answers, and people's decisions that wait for their notes."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text

from signalbox.store.tables.base import Instant, metadata

questions = Table(
    "questions",
    metadata,
    Column("question_id", Text, primary_key=True),
    Column("note_ids", Text, nullable=False),  # JSON
    Column("posed_at", Instant, nullable=False),
    Column("summaries", Text),  # JSON. Null until it is answered.
    Column("unmirrored", Boolean, nullable=False),  # Answered, and in no decision yet.
    Index("questions_unmirrored", "unmirrored"),
)

sightings = Table(
    "sightings",
    metadata,
    Column("text_id", Text, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("question_id", Text, primary_key=True),
    Column("label", Integer),
    Column("pending", Boolean, nullable=False),  # The groups do not reflect it yet.
    Index("sightings_pending", "pending"),
)

# Notes about which the judge has nothing more to be asked.
judged = Table(
    "judged",
    metadata,
    Column("text_id", Text, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
)

advice = Table(
    "advice",
    metadata,
    Column("advice_id", Text, primary_key=True),
    Column("group_id", Text, nullable=False),
    Column("other_id", Text),
    Column("note_ids", Text),  # JSON. Null when it is the whole group.
)

# Where a person put a note that this database has not seen yet.
pins = Table(
    "pins",
    metadata,
    Column("text_id", Text, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("group_id", Text, nullable=False),
)
