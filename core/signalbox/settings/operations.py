"""`[notifications]` and `[retention]`."""

import json
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from signalbox.model.base import Value
from signalbox.model.time import Duration, format_duration

SHORTEST_RETENTION = timedelta(days=30)
"""Slow burners are counted over this long."""


def _urls(value: object) -> object:
    """Spaces or lines part them, since one URL may hold commas."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return [url.rstrip(",") for url in value.split() if url.strip(",")]


def _words(value: object) -> object:
    if not isinstance(value, str):
        return value
    return json.loads(value) if value.startswith("[") else value.lower().replace(",", " ").split()


class Notifications(Value):
    urls: Annotated[tuple[SecretStr, ...], NoDecode, BeforeValidator(_urls)] = ()
    """Apprise URLs. Each is a credential."""
    urls_file: str | None = None
    """A file of more of them, one a line, relative to the home."""
    escalations: Literal["critical", "high", "medium", "low", "off"] = "high"
    """The lowest severity that counts as urgent."""
    digests: Annotated[tuple[Literal["day", "week"], ...], NoDecode, BeforeValidator(_words)] = ()
    digest_hour: int = Field(default=7, ge=0, le=23)
    """In UTC. A digest's day ends then, and its week ends then on Monday."""


class Retention(Value):
    keep: Duration | None = None
    """How long signals are kept. Without it, for ever."""

    @field_validator("keep")
    @classmethod
    def _leaves_enough(cls, keep: timedelta | None) -> timedelta | None:
        if keep and keep < SHORTEST_RETENTION:
            shortest = format_duration(SHORTEST_RETENTION)
            raise ValueError(f"it must be at least {shortest}, which detection looks back over")
        return keep


class OperationsSettings(BaseModel):
    notifications: Notifications = Notifications()
    retention: Retention = Retention()
