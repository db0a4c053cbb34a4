"""A decision that belongs to no entry: a correction to groups, a rejected theme, a closed alert."""

import json
from datetime import datetime
from typing import Self

from pydantic import Field, JsonValue

from signalbox.model.base import Value, stable_id
from signalbox.model.time import Time


class Decision(Value):
    """Never changed once made. `registry.public_decisions` masks it for the registry folder."""

    decision_id: str = Field(pattern=r"^[\w-]+$")  # It names a file.
    kind: str
    at: Time
    actor: str
    details: dict[str, JsonValue]

    @classmethod
    def made(cls, kind: str, details: dict[str, JsonValue], actor: str, at: datetime) -> Self:
        decision_id = stable_id(kind, at.isoformat(), json.dumps(details, sort_keys=True))
        return cls(decision_id=decision_id, kind=kind, at=at, actor=actor, details=details)
