"""Table definitions, one file an area. Each area has a migration that a test holds it to."""

import importlib
import pkgutil

from sqlalchemy import MetaData

from signalbox.store.tables.base import metadata


def all_tables() -> MetaData:
    for area in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{area.name}")
    return metadata
