"""The files that intake has read, and the records that it rejected."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, delete, func, select

from signalbox.model.intake import Bookmark, Rejection, SourceFile
from signalbox.store.sql import batches, upsert
from signalbox.store.tables.signals import rejected, source_files

Fingerprint = tuple[int, int, int]
"""A file's size, mtime and ctime."""

_KEPT_WITHOUT_A_FILE = 1000
_SELECT_REJECTIONS = select(*(rejected.c[name] for name in Rejection._fields))


def fingerprints(db: Connection) -> dict[str, Fingerprint]:
    rows = db.exec_driver_sql("SELECT path, size, mtime_ns, ctime_ns FROM source_files")
    return {row[0]: row[1:] for row in rows}


def bookmark(db: Connection, path: str) -> Bookmark | None:
    columns = source_files.c.read_to, source_files.c.lines_read, source_files.c.checksum
    row = db.execute(select(*columns).where(source_files.c.path == path)).first()
    return Bookmark(*row) if row else None


def save_files(db: Connection, files: Sequence[SourceFile]) -> None:
    rows = [(*file[:-1], *file.bookmark) for file in sorted(files)]
    names = source_files.columns.keys()
    upsert(db, source_files, [dict(zip(names, row, strict=True)) for row in rows])


def forget_files(db: Connection, paths: Collection[str]) -> None:
    """Forget files that are gone, and what was rejected in them. Their signals stay."""
    for batch in batches(sorted(paths)):
        db.execute(delete(source_files).where(source_files.c.path.in_(batch)))
    clear_rejections(db, paths)


def clear_rejections(db: Connection, paths: Collection[str]) -> None:
    for batch in batches(sorted(paths)):
        db.execute(delete(rejected).where(rejected.c.path.in_(batch)))


def dismiss_rejections(db: Connection, rejected_ids: Collection[str]) -> int:
    """Those of a file stay, since they are what has it read again when the rules change."""
    without_a_file = delete(rejected).where(rejected.c.path.is_(None))
    return sum(
        db.execute(without_a_file.where(rejected.c.rejected_id.in_(batch))).rowcount
        for batch in batches(rejected_ids)
    )


def save_rejections(db: Connection, rejections: Sequence[Rejection]) -> None:
    distinct = {rejection.rejected_id: rejection._asdict() for rejection in sorted(rejections)}
    upsert(db, rejected, list(distinct.values()))


def trim_rejections(db: Connection) -> None:
    """No repaired file clears what came by HTTP or a pipe, so only the latest of those are kept."""
    older = (
        select(rejected.c.rejected_id)
        .where(rejected.c.path.is_(None))
        .order_by(rejected.c.rejected_at.desc(), rejected.c.line)
        .offset(_KEPT_WITHOUT_A_FILE)
    )
    db.execute(delete(rejected).where(rejected.c.rejected_id.in_(older)))


def rejections(db: Connection, limit: int | None = None) -> list[Rejection]:
    """The latest first, and those of one read in the order of their files and lines."""
    order = rejected.c.rejected_at.desc(), rejected.c.path, rejected.c.line
    return [Rejection(*row) for row in db.execute(_SELECT_REJECTIONS.order_by(*order).limit(limit))]


def count_rejections(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(rejected)).scalar_one()
