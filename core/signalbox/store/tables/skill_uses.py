"""The view under `skill_performance`, with times as they are stored."""

from sqlalchemy import Column, Double, MetaData, Table, Text

from signalbox.store.tables.skills import skill_log

# Not on the shared metadata, since nothing may create, copy or fill it as a table.
skill_uses = Table(
    "skill_uses",
    MetaData(),
    *(Column(column.name, column.type) for column in skill_log.c if column.name != "streams"),
    Column("log_id", Text),
    Column("confidence", Double),
)
