"""The view under `skill_performance`, with times as they are stored."""

from sqlalchemy import Column, Double, MetaData, Table, Text

from signalbox.store.tables.skills import TOLD_BY_TRANSCRIPTS, skill_log

_LOG_ONLY = ("streams", *TOLD_BY_TRANSCRIPTS)

# Not on the shared metadata, since nothing may create, copy or fill it as a table.
skill_uses = Table(
    "skill_uses",
    MetaData(),
    *(Column(column.name, column.type) for column in skill_log.c if column.name not in _LOG_ONLY),
    Column("log_id", Text),
    Column("confidence", Double),
)
