"""What retention leaves behind."""

from sqlalchemy import Column, Table, Text

from signalbox.store.tables.base import metadata

# The ids of deleted signals, whose files may be read again.
pruned = Table(
    "pruned", metadata, Column("signal_id", Text, primary_key=True), sqlite_with_rowid=False
)
