"""Which transcripts have been read, and in what state their files were then."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from signalbox.model.observation import CauseKind
from signalbox.model.recall import IndexedTranscript
from signalbox.store import observed_runs
from signalbox.store.sql import batches, upsert
from signalbox.store.tables.observations import observations
from signalbox.store.tables.recall import items, transcripts


class TranscriptMark(NamedTuple):
    transcript_id: str
    workspace: str
    path: str
    home: str
    indexed_at: datetime
    stamp: str | None = None
    mined: str | None = None
    run_id: str | None = None
    forgotten: bool = False
    gap: str | None = None


def bookmarks(db: Connection, transcript_ids: Iterable[str]) -> dict[str, TranscriptMark]:
    return {
        row.transcript_id: TranscriptMark(**row._asdict())
        for batch in batches(transcript_ids)
        for row in db.execute(select(transcripts).where(transcripts.c.transcript_id.in_(batch)))
    }


def save(db: Connection, *marks: TranscriptMark) -> None:
    upsert(db, transcripts, [mark._asdict() for mark in marks])


def worth_a_look(db: Connection, home: str, latest: int) -> list[TranscriptMark]:
    """Those that were read last, and those that were read only in part. Oldest first."""
    t = transcripts.c
    ours = select(transcripts).where(t.home == home, ~t.forgotten)
    unfinished = ours.where(
        t.stamp.is_(None) | t.mined.is_(None) | ~t.mined.startswith(t.stamp + " ")
    )
    rows = {*db.execute(ours.order_by(t.indexed_at.desc()).limit(latest)), *db.execute(unfinished)}
    return sorted(
        (TranscriptMark(**row._asdict()) for row in rows), key=lambda m: (m.indexed_at, m.path)
    )


def named(db: Connection, workspace: str, name: str) -> list[TranscriptMark]:
    """By id or path, or by the id of its session, which names its file or its subagents' folder."""
    query = select(transcripts).where(
        transcripts.c.workspace == workspace,
        transcripts.c.path.contains(name, autoescape=True) | (transcripts.c.transcript_id == name),
    )
    marks = [TranscriptMark(**row._asdict()) for row in db.execute(query)]
    return [mark for mark in marks if name in _names(mark)]


def listed(db: Connection, workspace: str, containing: str, limit: int) -> list[IndexedTranscript]:
    """Newest first, of those whose path holds that text."""
    turns = select(func.count()).where(items.c.thread == transcripts.c.transcript_id)
    query = (
        select(transcripts.c.transcript_id, transcripts.c.path, transcripts.c.indexed_at)
        .add_columns(turns.scalar_subquery().label("turns"))
        .where(transcripts.c.workspace == workspace, ~transcripts.c.forgotten)
        .where(transcripts.c.path.icontains(containing, autoescape=True))
        .order_by(transcripts.c.indexed_at.desc())
    )
    return [IndexedTranscript(**row._asdict()) for row in db.execute(query.limit(limit))]


def turns_outside(db: Connection, mark: TranscriptMark, item_ids: Iterable[str]) -> set[str]:
    query = select(items.c.item_id).where(items.c.thread != mark.transcript_id)
    found = (db.scalars(query.where(items.c.item_id.in_(batch))) for batch in batches(item_ids))
    return {item_id for ids in found for item_id in ids}


def gaps(db: Connection, home: str) -> list[str]:
    t = transcripts.c
    return list(db.scalars(select(t.gap).where(t.home == home, t.gap.is_not(None))))


def of_run(db: Connection, home: str, run_id: str) -> list[TranscriptMark]:
    query = select(transcripts).where(transcripts.c.home == home, transcripts.c.run_id == run_id)
    return [TranscriptMark(**row._asdict()) for row in db.execute(query.order_by("path"))]


def read_by(db: Connection, home: str) -> list[TranscriptMark]:
    query = select(transcripts).where(transcripts.c.home == home)
    return [TranscriptMark(**row._asdict()) for row in db.execute(query)]


def unknown_tools(db: Connection) -> list[str]:
    is_unknown = observations.c.body.contains(f'"kind":"{CauseKind.NO_SUCH_TOOL}"')
    return sorted({stored.seen.name for stored in observed_runs.read(db, is_unknown)})


def _names(mark: TranscriptMark) -> set[str]:
    path = PurePath(mark.path)
    sessions = {folder.parent.name for folder in path.parents if folder.name == "subagents"}
    return {mark.transcript_id, mark.path, path.stem, *sessions}
