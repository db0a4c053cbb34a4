"""Making, checking and revoking agents' tokens."""

import hashlib
import re
import secrets
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from signalbox.errors import InvalidInputError, NotAllowedError, NotFoundError
from signalbox.home import Home
from signalbox.model.access import Grant, Scope, Token
from signalbox.model.actor import Actor, Role
from signalbox.model.decision import Decision
from signalbox.model.time import now
from signalbox.recall.search import workspace_of
from signalbox.registry.mirror.sync import in_step
from signalbox.store import decisions, tokens

_NAME = re.compile(r"\w[\w .@/-]{0,63}")
_REVOKED = "token_revoked"
_SPANNING = (Scope.JUDGE, Scope.METRICS)


def create_token(
    home: Home,
    name: str,
    *,
    scopes: Iterable[Scope],
    workspaces: Iterable[str] = (),
    per_minute: int = 600,
    lasts: timedelta | None = None,
    actor: Actor,
    at: datetime | None = None,
) -> tuple[Token, str]:
    """The token and its secret, which is stored nowhere and cannot be shown again."""
    actor.require(Role.ADMIN, "create a token")
    at = at or now()
    token = Token(
        token_id=secrets.token_hex(4),
        name=name.strip(),
        scopes=tuple(dict.fromkeys(scopes)),
        workspaces=tuple(dict.fromkeys(workspace.strip() for workspace in workspaces)),
        per_minute=per_minute,
        created_at=at,
        created_by=actor.name,
        expires_at=at + lasts if lasts else None,
    )
    _check(token)
    secret = f"sbx_{secrets.token_hex(24)}"
    with home.store.write() as db:
        if any(other.name == token.name and other.is_valid(at) for other in tokens.everything(db)):
            raise InvalidInputError(f"A token named {token.name} is in use. Choose another name.")
        tokens.add(db, token, _hash(secret))
    return token, secret


def revoke_token(home: Home, id_or_name: str, *, actor: Actor, at: datetime | None = None) -> Token:
    actor.require(Role.ADMIN, "revoke a token")
    with in_step(home), home.store.write() as db:
        found = [
            token for token in tokens.everything(db) if id_or_name in (token.token_id, token.name)
        ]
        if not found:
            # The argument is not repeated: it may be a secret, given by mistake.
            raise NotFoundError("No token has that id or name. `signalbox tokens list` shows them.")
        at = at or now()
        token = next((token for token in found if token.is_valid(at)), found[-1])
        if token.revoked_at is None:
            token = token.but(revoked_at=at)
            tokens.revoke(db, token.token_id, at)
            # The registry folder then has it too, and outlives a database that is lost.
            decisions.add(db, Decision.made(_REVOKED, {"token_id": token.token_id}, actor.name, at))
    return token


def revoke_again(home: Home) -> None:
    """After a restore, revoke each token that the registry says was revoked since the backup."""
    with home.store.write() as db:
        for decision in decisions.find(db, _REVOKED):
            tokens.revoke(db, str(decision.details.get("token_id")), decision.at)


def default_workspaces(home: Home, scopes: Collection[Scope]) -> list[str]:
    """Return the home's workspace, or no limit for scopes that mean nothing in a single one."""
    if not (spanning := [scope for scope in scopes if scope in _SPANNING]):
        return [workspace_of(home)]
    if len(spanning) < len(scopes):
        raise InvalidInputError(
            f"The scope `{spanning[0]}` takes a token for every workspace. Give --all-workspaces, "
            "or make a token for that scope alone."
        )
    return []


def list_tokens(home: Home, *, actor: Actor) -> list[Token]:
    actor.require(Role.ADMIN, "list tokens")
    with home.store.read() as db:
        return tokens.everything(db)


def valid_token(home: Home, secret: str, at: datetime | None = None) -> Token | None:
    """Never cached, so that a revocation holds at once on every server."""
    with home.store.read() as db:
        token = tokens.by_hash(db, _hash(secret))
    return token if token and token.is_valid(at or now()) else None


def require_still_valid(home: Home, grant: Grant) -> None:
    """For a call that waits, and so may outlast the token that it came with."""
    if not isinstance(grant, Token):
        return
    with home.store.read() as db:
        token = tokens.by_id(db, grant.token_id)
    if not (token and token.is_valid(now())):
        raise NotAllowedError(f"The token {grant.name} has expired or been revoked.")


def _check(token: Token) -> None:
    if not _NAME.fullmatch(token.name):
        raise InvalidInputError("A token's name has 1 to 64 letters, digits, spaces or . @ / - _")
    if not token.scopes:
        raise InvalidInputError(f"A token needs a scope: {', '.join(Scope)}.")
    if "" in token.workspaces:
        raise InvalidInputError("A workspace's name cannot be empty.")
    if not 1 <= token.per_minute <= 1_000_000:
        raise InvalidInputError("A token's rate must be 1 to 1,000,000 requests a minute.")


def _hash(secret: str) -> str:
    """The secret has 192 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
