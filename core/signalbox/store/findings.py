"""The evidence that drafts are written from: a group's runs, and lessons."""

import json
from collections import Counter
from datetime import datetime

from sqlalchemy import Connection, func, select

from signalbox.model.dimension import IMPROVISATION, WHAT_WORKED
from signalbox.model.proposal import Findings
from signalbox.model.signal import LESSON
from signalbox.store.tables.notes import notes, placements, texts
from signalbox.store.tables.signals import runs, signals

_MOST_TEXTS = 12


def of_group(db: Connection, group_id: str, as_of: datetime) -> Findings:
    placed = placements.join(notes, notes.c.text_id == placements.c.text_id)
    theirs = (placements.c.group_id == group_id, notes.c.occurred_at <= as_of)

    skill = func.coalesce(notes.c.skill, runs.c.skill)
    each_run = select(notes.c.run_key, skill, runs.c.quality).distinct().where(*theirs)
    rows = db.execute(each_run.select_from(placed.join(runs, runs.c.run_key == notes.c.run_key)))
    per_skill: Counter[str | None] = Counter()
    ratings = {}
    for run_key, name, quality in rows:
        per_skill[name] += 1
        if quality is not None:
            ratings[run_key] = quality

    quotes = select(placements.c.text).select_from(placed).where(*theirs)
    quotes = quotes.group_by(placements.c.text).order_by(func.count().desc(), placements.c.text)
    run_keys = select(notes.c.run_key).select_from(placed).where(*theirs).correlate(None)

    def also_noted(dimension: str) -> tuple[str, ...]:
        query = (
            select(texts.c.text)
            .join(notes, notes.c.text_id == texts.c.text_id)
            .where(notes.c.run_key.in_(run_keys), notes.c.occurred_at <= as_of)
            .where(texts.c.dimension == dimension)
            .group_by(texts.c.text)
            .order_by(func.count().desc(), texts.c.text)
        )
        return tuple(db.scalars(query.limit(_MOST_TEXTS)))

    return Findings(
        runs_by_skill=tuple(sorted(per_skill.items(), key=lambda n: (-n[1], not n[0], n[0] or ""))),
        rated_runs=len(ratings),
        mean_quality=sum(ratings.values()) / len(ratings) if ratings else None,
        quotes=tuple(db.scalars(quotes.limit(_MOST_TEXTS))),
        improvised=also_noted(IMPROVISATION),
        worked=also_noted(WHAT_WORKED),
    )


def lessons(db: Connection, since: datetime, until: datetime) -> list[str]:
    """The messages of the lessons in (since, until], oldest first."""
    query = select(signals.c.body).where(
        signals.c.occurred_at > since,
        signals.c.occurred_at <= until,
        signals.c.signal_type == LESSON,
    )
    bodies = db.scalars(query.order_by(signals.c.occurred_at, signals.c.signal_id))
    return [message for body in bodies if (message := json.loads(body).get("message"))]
