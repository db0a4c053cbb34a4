"""Agents' tokens, and what each one allows."""

from datetime import datetime
from enum import StrEnum

from signalbox.errors import NotAllowedError
from signalbox.model.actor import Actor, Role
from signalbox.model.base import Value
from signalbox.model.time import Time


class Scope(StrEnum):
    """No scope approves a proposal or changes an entry's status."""

    WRITE = "write"
    READ = "read"
    RECALL = "recall"
    NOTES = "notes"
    JUDGE = "judge"
    METRICS = "metrics"


class Grant(Value):
    """What a caller of the HTTP API or of an MCP tool may do."""

    name: str
    scopes: tuple[Scope, ...]
    workspaces: tuple[str, ...] = ()
    """Empty for all of them."""

    @property
    def actor(self) -> Actor:
        """Below reviewer, so that the library itself refuses an agent what only people may do."""
        return Actor(self.name, Role.OPERATOR)

    @property
    def is_local(self) -> bool:
        """Whether the caller shares this machine and its home, and so needed no token."""
        return self is LOCAL_AGENT

    def require(self, scope: Scope) -> None:
        if scope not in self.scopes:
            raise NotAllowedError(f"The token {self.name} lacks the scope `{scope}`.")

    def covers(self, workspace: str | None) -> bool:
        """None stands for what spans all workspaces or belongs to none."""
        return not self.workspaces or workspace in self.workspaces

    def require_workspace(self, workspace: str | None) -> None:
        if not self.covers(workspace):
            wanted = "every workspace" if workspace is None else f"the workspace {workspace!r}"
            raise NotAllowedError(
                f"This takes a token for {wanted}. {self.name} is for {', '.join(self.workspaces)}."
            )

    def choose_workspace(self, asked: str | None) -> str | None:
        """The one asked for, else the token's only one, else None for no restriction."""
        chosen = asked or (self.workspaces[0] if len(self.workspaces) == 1 else None)
        if chosen is None and self.workspaces:
            raise NotAllowedError(
                f"Name one of this token's workspaces: {', '.join(self.workspaces)}."
            )
        self.require_workspace(chosen)
        return chosen


LOCAL_AGENT = Grant(name="local agent", scopes=tuple(Scope))


class Token(Grant):
    token_id: str
    per_minute: int
    created_at: Time
    created_by: str
    expires_at: Time | None = None
    revoked_at: Time | None = None

    def is_valid(self, at: datetime) -> bool:
        return self.revoked_at is None and (self.expires_at is None or at < self.expires_at)
