"""Notes and groups for people to look through. Each read is bounded, whatever is stored."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, exists, func, null, select

from signalbox.model.group import Placement, Tier
from signalbox.store.sql import batches
from signalbox.store.tables.notes import notes, placements, texts
from signalbox.store.tables.observations import observations
from signalbox.store.tables.signals import runs

MOST_COUNTED = 200
"""Counting stops here, so that a group of any size costs the same to show."""

_p = placements.c
_PLACED = texts.join(placements, _p.text_id == texts.c.text_id)
_SKILL = func.coalesce(notes.c.skill, runs.c.skill)
_NOTED = notes.join(runs, runs.c.run_key == notes.c.run_key)
_FINDINGS = select(observations.c.run_id.label("run_key"), null().label("skill")).distinct()


class GroupUsage(NamedTuple):
    runs: int
    has_more_runs: bool
    skills: tuple[str, ...]


def has_notes(db: Connection, dimension: str) -> bool:
    return (
        db.execute(select(texts.c.pending).where(texts.c.dimension == dimension).limit(1)).first()
        is not None
    )


def any_waiting(db: Connection) -> bool:
    return bool(db.scalar(select(exists().where(texts.c.pending == True))))  # noqa: E712


def newest(db: Connection, dimension: str, limit: int, search: str = "") -> list[Placement]:
    """Those that hold every word of the search, if there is one."""
    query = select(placements).select_from(_PLACED).where(texts.c.dimension == dimension)
    words = [
        _p.text.icontains(word, autoescape=True) for word in search.replace("\0", " ").split()[:20]
    ]
    return _placements(db, query.where(*words).order_by(texts.c.last_seen.desc()).limit(limit))


def in_group(db: Connection, group_id: str, limit: int, offset: int = 0) -> list[Placement]:
    query = select(placements).where(_p.group_id == group_id).order_by(_p.text_id, _p.part)
    return _placements(db, query.limit(limit).offset(offset))


def size_of(db: Connection, group_id: str) -> int:
    return db.scalar(select(func.count()).where(_p.group_id == group_id)) or 0


def usage_of_group(db: Connection, group_id: str) -> GroupUsage:
    placed = _NOTED.join(placements, _p.text_id == notes.c.text_id)
    found = _FINDINGS.where(observations.c.text_id == _p.text_id, _p.group_id == group_id)
    return _usage(db, _occurrences().select_from(placed).where(_p.group_id == group_id), found)


def usage_of_text(db: Connection, text_id: str) -> GroupUsage:
    noted = _occurrences().select_from(_NOTED).where(notes.c.text_id == text_id)
    return _usage(db, noted, _FINDINGS.where(observations.c.text_id == text_id))


def a_skill_of(db: Connection, text_ids: Iterable[str]) -> dict[str, str | None]:
    """For each text, the skill of one run that wrote it."""
    one = select(_SKILL).select_from(_NOTED).where(notes.c.text_id == texts.c.text_id).limit(1)
    query = select(texts.c.text_id, one.scalar_subquery())
    return {
        text_id: skill
        for batch in batches(text_ids)
        for text_id, skill in db.execute(query.where(texts.c.text_id.in_(batch)))
    }


def _occurrences() -> Select[*tuple[Any, ...]]:
    return select(notes.c.run_key, _SKILL.label("skill"))


def _usage(db: Connection, *queries: Select[*tuple[Any, ...]]) -> GroupUsage:
    rows = [row for query in queries for row in db.execute(query.limit(MOST_COUNTED))]
    skills = tuple(sorted({row.skill for row in rows if row.skill}))
    return GroupUsage(len({row.run_key for row in rows}), len(rows) >= MOST_COUNTED, skills)


def _placements(db: Connection, query: Select[*tuple[Any, ...]]) -> list[Placement]:
    return [
        Placement(text_id, part, text, group_id, Tier(tier), score, nearest)
        for text_id, part, text, group_id, tier, score, nearest in db.execute(query)
    ]
