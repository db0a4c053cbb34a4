"""What Signalbox knows about each file in the registry folder."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from signalbox.model.report import FileProblem
from signalbox.store.sql import upsert
from signalbox.store.tables.registry import registry_files


class FileState(NamedTuple):
    name: str
    written: str | None = None
    writing: str | None = None
    problem: str | None = None
    held_subject: str | None = None


def states(db: Connection, names: Iterable[str] | None = None) -> dict[str, FileState]:
    query = select(registry_files)
    if names is not None:
        query = query.where(registry_files.c.name.in_(names))
    return {row.name: FileState(*row) for row in db.execute(query)}


def save(db: Connection, changed: Iterable[FileState]) -> None:
    upsert(db, registry_files, [state._asdict() for state in changed])


def forget(db: Connection, name: str) -> None:
    db.execute(delete(registry_files).where(registry_files.c.name == name))


def problems(db: Connection) -> list[FileProblem]:
    query = select(registry_files.c.name, registry_files.c.problem).order_by("name")
    rows = db.execute(query.where(registry_files.c.problem.is_not(None)))
    return [FileProblem(name=name, problem=problem) for name, problem in rows]


def anything_in(dimension: str = "") -> str:
    """A held subject that stands for every pattern of a dimension, or of all dimensions."""
    return f"any:{dimension}"


def held_subjects(db: Connection) -> dict[str, str]:
    """Subjects that are not to be raised, each with the file that is in the way."""
    query = select(registry_files.c.held_subject, registry_files.c.name)
    rows = db.execute(query.where(registry_files.c.held_subject.is_not(None)))
    return {row.held_subject: row.name for row in rows}
