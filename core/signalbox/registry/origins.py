"""Works out who wrote the summary of a group or an entry, and the notes behind it."""

from signalbox.model.entry import Entry
from signalbox.model.group import Group, Tier
from signalbox.privacy import Origin, origin_of_finding
from signalbox.privacy.origins import is_short_name
from signalbox.registry import lifecycle
from signalbox.store import Connection, groups, observations


def origins_of_findings(db: Connection, group_id: str) -> dict[str, Origin]:
    """Return the origin of each wording of the group's findings, by its text id."""
    found = {
        (one.seen.text_id, one.seen.kind, one.seen.note, one.seen.name)
        for one in observations.of_group(db, group_id)
    }
    origins: dict[str, Origin] = {}
    for text_id, *finding in found:
        if origins.get(text_id, Origin.OURS) is Origin.OURS:
            origins[text_id] = origin_of_finding(*finding)
    return origins


def origin_of_group(db: Connection, group: Group) -> Origin | None:
    """Return the origin of its summary, or None if its findings are not in this database."""
    origins = set(origins_of_findings(db, group.group_id).values())
    if not origins:
        return None if group.observed else Origin.AGENT
    if Origin.PERSON in origins and (group.review or not group.settled_by):
        return Origin.PERSON
    # A model that words a problem may repeat what it was shown.
    if Origin.TOOL in origins or group.settled_by is Tier.JUDGE:
        return Origin.TOOL
    return Origin.REVIEWER if Origin.PERSON in origins else Origin.OURS


def origin_of_entry(db: Connection, entry: Entry) -> Origin | None:
    """Return the origin of its summary, or None if that cannot be told yet."""
    if origin := lifecycle.origin_of_new_name(entry):
        return origin
    if entry.group_id:
        group = groups.get(db, [entry.group_id]).get(entry.group_id)
        return origin_of_group(db, group) if group else None
    # A health rule's or the probe's wording, around names that agents and routines chose.
    names = (*entry.evidence.affected_skills, entry.subject.removeprefix("tool:"))
    is_ours = all(is_short_name(name) and " " not in name for name in names)
    return Origin.OURS if is_ours else Origin.AGENT
