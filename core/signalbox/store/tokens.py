"""Agents' tokens."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, insert, select, update

from signalbox.model.access import Token
from signalbox.store.tables.access import tokens

_WITHOUT_HASH = select(*(column for column in tokens.c if column.name != "secret_hash"))


def add(db: Connection, token: Token, secret_hash: str) -> None:
    db.execute(insert(tokens).values(**token.model_dump(), secret_hash=secret_hash))


def by_hash(db: Connection, secret_hash: str) -> Token | None:
    return _one(db, tokens.c.secret_hash == secret_hash)


def by_id(db: Connection, token_id: str) -> Token | None:
    return _one(db, tokens.c.token_id == token_id)


def _one(db: Connection, matching: ColumnElement[bool]) -> Token | None:
    row = db.execute(_WITHOUT_HASH.where(matching)).mappings().first()
    return Token.model_validate(dict(row)) if row else None


def everything(db: Connection) -> list[Token]:
    rows = db.execute(_WITHOUT_HASH.order_by(tokens.c.created_at, tokens.c.token_id))
    return [Token.model_validate(dict(row)) for row in rows.mappings()]


def workspaces(db: Connection) -> frozenset[str]:
    """Return every workspace that a token is or was limited to."""
    return frozenset(name for names in db.scalars(select(tokens.c.workspaces)) for name in names)


def revoke(db: Connection, token_id: str, at: datetime) -> None:
    db.execute(update(tokens).where(tokens.c.token_id == token_id).values(revoked_at=at))
