"""What the observations in a group add up to."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select

from signalbox.model.group import Occurrence, Placement, Tier
from signalbox.model.observation import (
    CauseKind,
    Cost,
    EvidenceItem,
    Exposure,
    ObservedProblem,
    Remedy,
    StoredObservation,
)
from signalbox.model.window import Span
from signalbox.store import groups as stored_groups
from signalbox.store import observed_runs as stored_runs
from signalbox.store.sql import batches, upsert
from signalbox.store.tables.judge import judged
from signalbox.store.tables.notes import groups, notes, placements, separations, texts
from signalbox.store.tables.observations import observations, observed_runs, remedies
from signalbox.store.tables.registry import entries
from signalbox.store.tables.signals import runs

_o, _p = observations.c, placements.c
_EXAMPLES = 3


def of_group(db: Connection, group_id: str) -> list[StoredObservation]:
    """Oldest first, and each call or message once."""
    found = stored_runs.read(db, _o.text_id.in_(select(_p.text_id).where(_p.group_id == group_id)))
    return list({(one.workspace, one.seen.key): one for one in found}.values())


def findings(db: Connection, *conditions: ColumnElement[bool]) -> list[StoredObservation]:
    """Return all that has a wording, oldest first."""
    return stored_runs.read(db, _o.text_id > "", *conditions)


def moments_of(db: Connection, group_id: str) -> list[EvidenceItem]:
    """Return the group's calls and messages as evidence, oldest first."""
    return [_as_evidence(one) for one in of_group(db, group_id)]


def evidence_of(db: Connection, group_id: str) -> list[EvidenceItem]:
    """Return the group's findings and agents' notes, oldest first."""
    seen = moments_of(db, group_id)
    skill = func.coalesce(notes.c.skill, runs.c.skill)
    query = (
        select(runs.c.run_id, notes.c.occurred_at, _p.text, notes.c.signal_id, runs.c.agent, skill)
        .join_from(placements, notes, notes.c.text_id == _p.text_id)
        .join(runs, runs.c.run_key == notes.c.run_key)
        .where(_p.group_id == group_id)
    )
    noted = [
        EvidenceItem(run_id=run, timestamp=at, text=text, source_id=source, agent=agent, skill=used)
        for run, at, text, source, agent, used in db.execute(query)
    ]
    return sorted([*seen, *noted], key=lambda item: (item.timestamp, item.source_id))


def problem_of(db: Connection, group_id: str) -> ObservedProblem | None:
    if not (found := moments_of(db, group_id)):
        return None
    remedy, skills = remedy_of(db, group_id), {item.skill for item in found}
    # Best are those that show what worked, and then the latest.
    ranked = sorted(
        found, key=lambda e: (e.worked is not None and e.worked == remedy.worked, e.timestamp)
    )
    best_of_each_run = {item.run_id: place for place, item in enumerate(ranked)}
    return ObservedProblem(
        runs=len(best_of_each_run),
        hits=len(found),
        cost=Cost.total(item.cost for item in found if item.cost),
        last_seen=found[-1].timestamp,
        agents=tuple(sorted({item.agent for item in found if item.agent})),
        skill=next(iter(skills)) if len(skills) == 1 else None,
        examples=tuple(ranked[n] for n in sorted(best_of_each_run.values())[: -_EXAMPLES - 1 : -1]),
        skills=tuple(sorted(filter(None, skills))),
        facts=remedy,
        name=remedy.name,
        name_is_wrong=remedy.name_is_wrong,
        worked=remedy.worked,
        remedy=remedy.instruction,
        tip=remedy.tip if remedy.is_personal or not remedy.instruction else None,
        bypasses=tuple(dict.fromkeys(item.bypass for item in found if item.bypass))[:_EXAMPLES],
    )


def costs(db: Connection) -> dict[str, Cost]:
    """By group id."""
    sums = (func.sum(column) for column in (_o.calls, _o.tokens, _o.seconds))
    query = select(_p.group_id, *sums).join_from(observations, placements, _p.text_id == _o.text_id)
    return {
        group_id: Cost(calls=calls, tokens=tokens, seconds=round(seconds, 1))
        for group_id, calls, tokens, seconds in db.execute(query.group_by(_p.group_id))
    }


def exposure(db: Connection, group_id: str, after: datetime, until: datetime) -> Exposure:
    """Of the runs in (after, until], in the projects that have ever hit it."""
    in_group = _o.text_id.in_(select(_p.text_id).where(_p.group_id == group_id))
    hits = select(_o.workspace, _o.run_id).where(in_group, _o.at > after, _o.at <= until)
    hit = set(db.execute(hits).all())
    r, projects = observed_runs.c, db.scalars(select(_o.workspace).where(in_group).distinct()).all()
    query = select(r.workspace, r.run_id).where(r.first_at <= until)
    # One that began earlier had read its instructions by then, and may have done the work before.
    query = query.where(r.first_at > after, *([r.workspace.in_(projects)] if projects else []))
    if chances := remedy_of(db, group_id).chances:
        query = query.where(or_(*(r.used.contains(mark) for mark in chances)))
    return Exposure(len(hit), len(hit | set(db.execute(query).all())))


def span_of(db: Connection, group_id: str) -> Span:
    """Return when a group that has findings was first and last hit."""
    query = select(func.min(_o.at), func.max(_o.at)).where(_o.text_id == _p.text_id)
    return Span(*db.execute(query.where(_p.group_id == group_id)).one())


def newest_run(db: Connection) -> datetime | None:
    newest: datetime | None = db.scalar(select(func.max(observed_runs.c.last_at)))
    return newest


def occurrences(db: Connection, until: datetime) -> dict[str, dict[str, list[Occurrence]]]:
    """Return those of every group of findings, by group id and workspace, in time order."""
    query = (
        select(_p.group_id, _o.workspace, _o.at, _o.run_id)
        .join_from(observations, placements, _p.text_id == _o.text_id)
        .join(groups, groups.c.group_id == _p.group_id)
        .where(groups.c.observed, _o.at <= until)
    )
    found: dict[str, dict[str, list[Occurrence]]] = defaultdict(lambda: defaultdict(list))
    for group_id, workspace, at, run_id in sorted(db.execute(query), key=lambda row: row[2:]):
        found[group_id][workspace].append(Occurrence(at, run_id, None, run_id))
    return found


def placed(db: Connection) -> dict[str, Placement]:
    """Return the placement of each finding, and of all else in a group of findings, by text id."""
    ours = select(groups.c.group_id).where(groups.c.observed)
    query = select(placements).where(_p.text_id.in_(select(_o.text_id)) | _p.group_id.in_(ours))
    return {
        row.text_id: Placement(**{**row._mapping, "tier": Tier(row.tier)})
        for row in db.execute(query)
    }


def held_groups(db: Connection) -> set[str]:
    """Return the groups that have an entry or a decision, which regrouping leaves as they are."""
    registered = select(entries.c.group_id).where(entries.c.group_id.is_not(None))
    is_held = groups.c.settled_by.is_not(None) | groups.c.group_id.in_(registered)
    return set(db.scalars(select(groups.c.group_id).where(is_held)))


def confirmed_requests(db: Connection) -> set[str]:
    """Return the groups of the entries that were made of requests, here or in another clone."""
    is_a_request = entries.c.body.contains('"is_a_request":true')
    return set(db.scalars(select(entries.c.group_id).where(is_a_request, entries.c.group_id > "")))


def kept_apart_from(db: Connection, group_id: str) -> set[str]:
    s = separations.c
    pairs = db.execute(
        select(s.first, s.second).where((s.first == group_id) | (s.second == group_id))
    )
    return {other for pair in pairs for other in pair} - {group_id}


def save_wordings(db: Connection, by_text: Mapping[str, Sequence[StoredObservation]]) -> None:
    """Record each fingerprint's wording and dates, given its findings in time order."""
    rows = [
        {
            "text_id": text_id,
            "dimension": found[0].seen.kind.dimension,
            "text": found[-1].seen.note,
            "first_seen": found[0].seen.at,
            "last_seen": found[-1].seen.at,
            "pending": False,
        }
        for text_id, found in by_text.items()
    ]
    upsert(db, texts, rows)


def unplace(db: Connection, text_ids: Collection[str]) -> None:
    """Delete wordings that no finding has any more, and the groups that this leaves empty."""
    is_noted = select(notes.c.text_id).where(notes.c.text_id.in_(bindparam("ids", expanding=True)))
    for batch in batches(text_ids):
        unused = set(batch).difference(db.scalars(is_noted, {"ids": batch}))
        left = db.scalars(select(_p.group_id).where(_p.text_id.in_(unused))).all()
        for table in (placements, texts):
            db.execute(delete(table).where(table.c.text_id.in_(unused)))
        stored_groups.delete_if_empty(db, left)


def has_reported_notes(db: Connection, group_id: str) -> bool:
    query = select(_p.part).join_from(placements, notes, notes.c.text_id == _p.text_id)
    return db.execute(query.where(_p.group_id == group_id).limit(1)).first() is not None


def remedy_of(db: Connection, group_id: str) -> Remedy:
    row = db.execute(select(remedies).where(remedies.c.group_id == group_id)).first()
    remedy = Remedy.model_validate_json(row.body) if row and row.body else Remedy()
    return remedy.but(instruction=row.written) if row and row.written else remedy


def save_remedies(db: Connection, by_group: Mapping[str, Remedy]) -> None:
    rows = [{"group_id": name, "body": one.model_dump_json()} for name, one in by_group.items()]
    upsert(db, remedies, rows)


def save_written_remedy(db: Connection, group_id: str, instruction: str | None) -> None:
    upsert(db, remedies, [{"group_id": group_id, "written": instruction}])


def judged_texts(db: Connection) -> set[str]:
    return set(db.scalars(select(judged.c.text_id).where(judged.c.text_id.in_(select(_o.text_id)))))


def _as_evidence(stored: StoredObservation) -> EvidenceItem:
    seen = stored.seen
    shared = ("source_id", "skill", "call", "output", "worked", "bypass", "cost", "trace_id")
    return EvidenceItem(
        run_id=stored.run_id,
        timestamp=seen.at,
        text=seen.note,
        agent=stored.agent,
        is_a_request=seen.kind is CauseKind.CORRECTION,
        **{name: getattr(seen, name) for name in shared},
    )
