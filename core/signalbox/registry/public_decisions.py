"""Decisions as the registry folder may hold them."""

import re
from typing import Any

from signalbox.home import Home
from signalbox.model.decision import Decision
from signalbox.privacy import Audience, Origin
from signalbox.registry.files import public_actor
from signalbox.registry.origins import origin_of_group, origins_of_findings
from signalbox.store import Connection, groups

# The other fields are ids and numbers, by which a decision is applied again.
_PROSE = {"summary", "summaries", "examples", "samples", "claims", "reason", "message"}
# A pulled decision may be about findings that this database has never seen.
_WORDINGS = {
    Origin.PERSON: re.compile("People say: "),
    Origin.TOOL: re.compile("(?:A command|`[^`]+`) fails: |A hook keeps rejecting work: "),
}


def public_decision(home: Home, db: Connection, decision: Decision) -> Decision:
    def public(value: Any, is_prose: bool) -> Any:
        if isinstance(value, list):
            return [public(item, is_prose) for item in value]
        if isinstance(value, dict):
            fields = _public_group(home, db, value) if "note_ids" in value else value
            return {name: public(item, is_prose or name in _PROSE) for name, item in fields.items()}
        return home.sanitise(value) if is_prose and isinstance(value, str) else value

    return decision.but(
        actor=public_actor(decision.actor, home.settings.privacy.names),
        details=public(decision.details, is_prose=False),
    )


def _public_group(home: Home, db: Connection, pinned: dict[str, Any]) -> dict[str, Any]:
    """A group of findings keeps only its wording. The ids of its notes hold it together."""
    group_id, summary = str(pinned.get("group_id")), str(pinned.get("summary"))
    group = groups.get(db, [group_id]).get(group_id)
    if group and origins_of_findings(db, group_id):
        origin = origin_of_group(db, group.but(review=pinned.get("review")))
    else:
        origin = next((o for o, wording in _WORDINGS.items() if wording.match(summary)), None)
    if origin is Origin.PERSON and not pinned.get("review"):
        origin = Origin.REVIEWER
    if origin is None and not (group and group.observed):
        return pinned
    wording = home.text_for(Audience.COMMITTED_FILE, origin or Origin.TOOL, summary)
    return pinned | {"summary": wording or "[quoted]", "examples": {}}
