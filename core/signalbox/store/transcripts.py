"""How far each transcript has been read, and the tool failures found in them."""

from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select

from signalbox.model.recall import IndexedTranscript
from signalbox.store.sql import upsert
from signalbox.store.tables.recall import items, tool_failures, transcripts


class Bookmark(NamedTuple):
    transcript_id: str
    workspace: str
    path: str
    home: str
    indexed_at: datetime
    stamp: str | None = None
    watermark: int = 0
    fingerprint: str = ""
    forgotten: bool = False


def bookmark(db: Connection, transcript_id: str) -> Bookmark | None:
    row = db.execute(
        select(transcripts).where(transcripts.c.transcript_id == transcript_id)
    ).first()
    return Bookmark(**row._asdict()) if row else None


def save(db: Connection, mark: Bookmark) -> None:
    upsert(db, transcripts, [mark._asdict()])


def latest_of_home(db: Connection, home: str, limit: int) -> list[Bookmark]:
    query = select(transcripts).where(transcripts.c.home == home)
    rows = db.execute(query.order_by(transcripts.c.indexed_at.desc()).limit(limit))
    return [Bookmark(**row._asdict()) for row in rows]


def named(db: Connection, workspace: str, name: str) -> list[Bookmark]:
    """By id or path, or by the id of its session, which names its file or its subagents' folder."""
    query = select(transcripts).where(
        transcripts.c.workspace == workspace,
        transcripts.c.path.contains(name, autoescape=True) | (transcripts.c.transcript_id == name),
    )
    marks = [Bookmark(**row._asdict()) for row in db.execute(query)]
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


def add_failure(
    db: Connection, failure_id: str, run_id: str, note: str, unknown_tool: str | None
) -> bool:
    """Whether it is news: no copy of a failure already seen, nor a repeat within its run."""
    if db.scalar(select(tool_failures.c.run_id).where(tool_failures.c.failure_id == failure_id)):
        return False
    alike = (tool_failures.c.run_id == run_id) & (tool_failures.c.note == note)
    is_repeat = db.scalar(select(tool_failures.c.run_id).where(alike).limit(1))
    row = {"failure_id": failure_id, "run_id": run_id, "note": note, "unknown_tool": unknown_tool}
    db.execute(insert(tool_failures), row)
    return not is_repeat


def unknown_tools(db: Connection) -> list[str]:
    name = tool_failures.c.unknown_tool
    return sorted(db.scalars(select(name).where(name > "").distinct()))


def _names(mark: Bookmark) -> set[str]:
    path = PurePath(mark.path)
    sessions = {folder.parent.name for folder in path.parents if folder.name == "subagents"}
    return {mark.transcript_id, mark.path, path.stem, *sessions}
