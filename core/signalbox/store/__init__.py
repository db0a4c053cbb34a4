"""The only SQL. Each module is plain functions over a connection from `Store`."""

from sqlalchemy import Connection

from signalbox.store.database import Store

__all__ = ["Connection", "Store"]
