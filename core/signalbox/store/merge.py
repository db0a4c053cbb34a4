"""Adding to a store what agents and people put into another. What the target holds stays."""

from collections.abc import Collection, Iterator

from sqlalchemy import Connection, func, select, update

from signalbox.model.recall import NewItem
from signalbox.store import items as notebook_items
from signalbox.store.sql import batches, insert_missing
from signalbox.store.tables.recall import items, notebooks, transcripts
from signalbox.store.tables.registry import entries
from signalbox.store.tables.signals import escalations, signals
from signalbox.store.tables.skills import skill_arrivals, skill_log
from signalbox.store.transcripts import TranscriptMark

_DECISION = ("claimed_by", "snoozed_until", "answer", "closed_by", "closed_at", "delivered_at")


def missing_signals(source: Connection, target: Connection) -> Iterator[list[str]]:
    """Yield them as JSON, in batches, without those that Signalbox wrote itself."""
    sent = select(signals.c.signal_id, signals.c.body).where(~signals.c.own)
    for batch in batches(source.execute(sent)):
        ids = [signal_id for signal_id, _ in batch]
        known = set(target.scalars(select(signals.c.signal_id).where(signals.c.signal_id.in_(ids))))
        yield [body for signal_id, body in batch if signal_id not in known]


def bookmarks(source: Connection) -> list[TranscriptMark]:
    return [TranscriptMark(**row._asdict()) for row in source.execute(select(transcripts))]


def count_entries(source: Connection) -> int:
    return source.scalar(select(func.count()).select_from(entries)) or 0


def add_decisions(source: Connection, target: Connection) -> None:
    """Answers, claims and snoozes, for the escalations that nobody has touched in the target."""
    for row in source.execute(select(escalations).where(escalations.c.version > 0)):
        is_untouched = (escalations.c.signal_id == row.signal_id) & (escalations.c.version == 0)
        decision = {name: getattr(row, name) for name in (*_DECISION, "version")}
        target.execute(update(escalations).where(is_untouched).values(decision))


def add_skill_runs(source: Connection, target: Connection) -> None:
    known = set(target.scalars(select(skill_arrivals.c.arrival_key)))
    arrivals = source.execute(select(skill_arrivals)).all()
    taken = {row.log_id for row in arrivals if row.arrival_key in known}
    rows = (row._asdict() for row in source.execute(select(skill_log)) if row.id not in taken)
    for batch in batches(rows):
        insert_missing(target, skill_log, batch)
    stored = set(target.scalars(select(skill_log.c.id)))
    insert_missing(target, skill_arrivals, [r._asdict() for r in arrivals if r.log_id in stored])


def add_notebooks(
    source: Connection, target: Connection, renamed: dict[str, str], but_threads: Collection[str]
) -> None:
    """`renamed` maps workspaces. Patterns follow the registry, and a feed is fetched again."""
    listed = source.execute(select(notebooks)).all()
    for row in listed:
        place = {"workspace": renamed.get(row.workspace, row.workspace), "fetched_at": None}
        insert_missing(target, notebooks, [row._asdict() | place])
    feeds = {(row.workspace, row.notebook_id) for row in listed if row.feed_url}
    places = select(items.c.workspace, items.c.notebook_id).where(items.c.workspace != "")
    for workspace, notebook_id in set(map(tuple, source.execute(places.distinct()))) - feeds:
        new_name = renamed.get(workspace, workspace)
        held = {item.text for item in _items_of(target, new_name, notebook_id)}
        found = _items_of(source, workspace, notebook_id)
        added = (item for item in found if item.text not in held and item.thread not in but_threads)
        notebook_items.put(target, new_name, notebook_id, added)


def _items_of(db: Connection, workspace: str, notebook_id: str) -> Iterator[NewItem]:
    query = select(*(items.c[name] for name in NewItem._fields)).order_by(items.c.number)
    query = query.where(items.c.workspace == workspace, items.c.notebook_id == notebook_id)
    return (NewItem(*row) for row in db.execute(query))
