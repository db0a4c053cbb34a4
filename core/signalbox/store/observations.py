"""What the observations in a group add up to."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import Connection, exists, func, or_, select

from signalbox.model.group import Occurrence
from signalbox.model.observation import (
    CauseKind,
    Cost,
    EvidenceItem,
    Exposure,
    ObservedProblem,
    Remedy,
    StoredObservation,
)
from signalbox.store import observed_runs as stored_runs
from signalbox.store.sql import batches, upsert
from signalbox.store.tables.judge import judged
from signalbox.store.tables.notes import groups, notes, placements, texts
from signalbox.store.tables.observations import observations, observed_runs, remedies
from signalbox.store.tables.signals import runs

_o, _p = observations.c, placements.c
_EXAMPLES = 3


def of_group(db: Connection, group_id: str) -> list[StoredObservation]:
    """Oldest first, and each call or message once."""
    found = stored_runs.read(db, _o.text_id.in_(select(_p.text_id).where(_p.group_id == group_id)))
    return list({(one.workspace, one.seen.key): one for one in found}.values())


def findings(db: Connection) -> list[StoredObservation]:
    return stored_runs.read(db, _o.text_id > "")


def evidence_of(db: Connection, group_id: str) -> list[EvidenceItem]:
    """Its observations, and the notes of any run that has none, oldest first."""
    seen = [_as_evidence(one) for one in of_group(db, group_id)]
    observed = {item.run_id for item in seen}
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
        if run not in observed
    ]
    return sorted([*seen, *noted], key=lambda item: (item.timestamp, item.source_id))


def problem_of(db: Connection, group_id: str) -> ObservedProblem | None:
    if not (found := [_as_evidence(one) for one in of_group(db, group_id)]):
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
        skill=skills.pop() if len(skills) == 1 else None,
        examples=tuple(ranked[n] for n in sorted(best_of_each_run.values())[: -_EXAMPLES - 1 : -1]),
        name=remedy.name,
        name_is_wrong=remedy.name_is_wrong,
        worked=remedy.worked,
        remedy=remedy.instruction,
        tip=None if remedy.instruction else remedy.tip,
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


def occurrences(db: Connection, until: datetime) -> dict[str, dict[str | None, list[Occurrence]]]:
    """Those of every observed group, by group id and project, in time order."""
    query = (
        select(_p.group_id, runs.c.project, notes.c.occurred_at, notes.c.run_key, runs.c.run_id)
        .join_from(groups, placements, _p.group_id == groups.c.group_id)
        .join(notes, notes.c.text_id == _p.text_id)
        .join(runs, runs.c.run_key == notes.c.run_key)
        .where(groups.c.observed)
    )
    found: dict[str, dict[str | None, list[Occurrence]]] = defaultdict(lambda: defaultdict(list))
    for group_id, project, at, run_key, run_id in sorted(db.execute(query), key=lambda r: r[2:]):
        if at <= until:
            found[group_id][project].append(Occurrence(at, run_key, None, run_id))
    return found


def placed(db: Connection) -> dict[str, tuple[str, str]]:
    """The group and tier of each finding's text."""
    query = select(_p.text_id, _p.group_id, _p.tier).where(_p.text_id.in_(select(_o.text_id)))
    return {text_id: (group_id, tier) for text_id, group_id, tier in db.execute(query)}


def any_to_examine(db: Connection) -> bool:
    """Whether a finding has come or changed group since the last cycle."""
    query = select(notes.c.text_id).where(notes.c.pending, notes.c.text_id.in_(select(_o.text_id)))
    return db.execute(query.limit(1)).first() is not None


def unplaced_texts(db: Connection, text_ids: Collection[str]) -> set[str]:
    query = select(texts.c.text_id).where(~exists().where(_p.text_id == texts.c.text_id))
    found = (db.scalars(query.where(texts.c.text_id.in_(batch))) for batch in batches(text_ids))
    return {text_id for ids in found for text_id in ids}


def has_reported_notes(db: Connection, group_id: str) -> bool:
    is_reported = exists().where(runs.c.run_key == notes.c.run_key, ~runs.c.observed)
    query = select(_p.part).join_from(placements, notes, notes.c.text_id == _p.text_id)
    return (
        db.execute(query.where(_p.group_id == group_id, is_reported).limit(1)).first() is not None
    )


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
