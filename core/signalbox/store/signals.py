"""Reading stored signals."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Row,
    Select,
    Text,
    and_,
    case,
    cast,
    column,
    exists,
    false,
    func,
    literal_column,
    or_,
    select,
    type_coerce,
)
from sqlalchemy.dialects.postgresql import JSONB

from signalbox.model.signal import Signal, StoredSignal
from signalbox.store.tables.signals import runs, signals

KIND = func.coalesce(signals.c.subtype, signals.c.signal_type)
NEWEST_FIRST = (signals.c.occurred_at.desc(), signals.c.signal_id)
WITH_RUNS = signals.outerjoin(runs, runs.c.run_key == signals.c.run_key)
COLUMNS = (
    signals.c.signal_id,
    signals.c.run_key,
    signals.c.source,
    signals.c.received_at,
    signals.c.occurred_at,
    signals.c.body,
    func.coalesce(signals.c.skill, runs.c.skill).label("skill"),
)


def exist(db: Connection) -> bool:
    return db.scalar(select(signals.c.signal_id).limit(1)) is not None


def newest(
    db: Connection,
    *,
    kind: str | None = None,
    search: str = "",
    project: str | None = None,
    since: datetime | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[StoredSignal]:
    """`kind` is a type or a subtype. Each word of `search` must occur in one of its texts."""
    query = select(*COLUMNS).select_from(WITH_RUNS).where(*_matching(db, kind, search, since))
    if project is not None:
        query = query.where(body_field(db, "project") == project)
    return _fetch(db, query.order_by(*NEWEST_FIRST).limit(limit).offset(offset))


def count(
    db: Connection, *, kind: str | None, search: str, since: datetime | None, up_to: int
) -> int:
    found = select(signals.c.occurred_at).where(*_matching(db, kind, search, since))
    if search:
        found = found.select_from(WITH_RUNS)
    return db.scalar(select(func.count()).select_from(found.limit(up_to).subquery())) or 0


def of_run(db: Connection, run_key: str, limit: int) -> list[StoredSignal]:
    query = select(*COLUMNS).select_from(WITH_RUNS).where(signals.c.run_key == run_key)
    return _fetch(db, query.order_by(*NEWEST_FIRST).limit(limit))


def time_of_nth_newest(db: Connection, n: int) -> datetime | None:
    query = select(signals.c.occurred_at).order_by(signals.c.occurred_at.desc())
    moment: datetime | None = db.scalar(query.offset(n - 1).limit(1))
    return moment


def body_field(db: Connection, name: str) -> ColumnElement[str]:
    """A text field of the signal that has no column."""
    field: ColumnElement[str] = json_body(db)[name].as_string()
    return field


def json_body(db: Connection) -> ColumnElement[Any]:
    body = signals.c.body
    return type_coerce(body, JSON) if db.dialect.name == "sqlite" else cast(body, JSON)


def _fetch(db: Connection, query: Select[*tuple[Any, ...]]) -> list[StoredSignal]:
    return [stored(row) for row in db.execute(query)]


def stored(row: Row[*tuple[Any, ...]]) -> StoredSignal:
    """A row that has `COLUMNS`."""
    signal = Signal.model_validate_json(row.body)
    return StoredSignal(
        signal_id=row.signal_id,
        run_key=row.run_key,
        source=row.source,
        received_at=row.received_at,
        signal=signal.but(timestamp=row.occurred_at, skill_used=row.skill),
    )


def _matching(
    db: Connection, kind: str | None, search: str, since: datetime | None
) -> Iterator[ColumnElement[bool]]:
    if kind:
        yield or_(signals.c.signal_type == kind, signals.c.subtype == kind)
    if since:
        yield signals.c.occurred_at >= since
    if words := search.replace("\0", " ").split():
        yield and_(*(_mentions(db, word) for word in words[:20]))


def _mentions(db: Connection, word: str) -> ColumnElement[bool]:
    # SQLite folds the case of ASCII letters only, so other words are tried as they are often typed.
    forms = {word} if word.isascii() else {word, word.lower(), word.upper(), word.capitalize()}
    in_json = (json.dumps(form, ensure_ascii=False)[1:-1] for form in sorted(forms))
    in_body = (signals.c.body.icontains(form, autoescape=True) for form in in_json)
    # The first test is quick, and spares most rows the second, which leaves out fields' names.
    says = case((or_(*in_body), _has_text_with(db, sorted(forms))), else_=false())
    return or_(says, runs.c.skill.icontains(word, autoescape=True))


def _has_text_with(db: Connection, forms: list[str]) -> ColumnElement[bool]:
    if db.dialect.name == "sqlite":
        nodes = func.json_tree(signals.c.body).table_valued(column("atom", Text))
        text: ColumnElement[str] = nodes.c.atom
    else:
        scalars: ColumnElement[str] = literal_column(
            """'strict $.** ? (@.type() != "object" && @.type() != "array")'"""
        )
        found = func.jsonb_path_query(cast(signals.c.body, JSONB), scalars)
        nodes = found.table_valued("node").render_derived()
        text = nodes.c.node.op("#>>", return_type=Text)(literal_column("'{}'"))
    holds = or_(*(text.icontains(form, autoescape=True) for form in forms))
    return exists().select_from(nodes).where(holds).correlate(signals)
