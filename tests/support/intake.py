"""Looks at what intake stored."""

import json

from sqlalchemy import select

from signalbox.store.tables.notes import notes, texts
from signalbox.store.tables.signals import escalations, runs, signals

TABLES = (signals, runs, texts, notes, escalations)


def rows(home, table):
    with home.store.read() as db:
        return db.execute(select(table).order_by(*table.primary_key)).all()


def contents(home):
    """Everything but the times of arrival, which an undated signal's body holds too."""
    return {
        table.name: [
            row._asdict() | {"received_at": None, "body": None} for row in rows(home, table)
        ]
        for table in TABLES
    }


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)
