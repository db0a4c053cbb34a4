"""Entries as the files that people read, commit and edit."""

import re
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

import yaml
from pydantic import BaseModel

from signalbox.errors import InvalidInputError
from signalbox.model.entry import Entry, Event, Status
from signalbox.model.group import text_id
from signalbox.model.words import shortened
from signalbox.privacy import Audience, Origin, mask_secrets, public_run_id, text_for, was_masked
from signalbox.privacy.origins import holds_only_names
from signalbox.registry import file_format
from signalbox.registry.lifecycle import RENAMED, TOOK_IN, is_lawful

HEADER = (
    "# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a\n"
    "# `reason:` line for the change. Everything else is rewritten.\n"
)
_EDITABLE = ("status", "pattern_summary", "owner", "reason")
_SANITISED = " (sanitised)"
_ENTRY_ID = re.compile(r"pat-\d{4}-\d\d-\d\d-\d{3,}")
_STATUSES = {re.sub(r"\W", "", status): status for status in Status}
# What tells an item of a list from the others, such as an event in a history.
_IDENTIFYING = ("at", "move", "proposal_id")


class EntryFile(NamedTuple):
    entry: Entry
    """As its history leaves it."""
    status: Status
    """What the `status` line says, which differs after an edit."""
    reason: str | None


class Salvaged(NamedTuple):
    """What can be told of an entry from a file that does not parse."""

    subject: str
    dimension: str
    examples: list[str]


def write_entry(entry: Entry, names: tuple[str, ...] = (), replacing: str | None = None) -> str:
    """Keeps whatever the file that it is `replacing` has in fields unknown to this release."""

    def clean(text: str, origin: Origin = Origin.AGENT) -> str:
        return shortened(text_for(Audience.COMMITTED_FILE, origin, text, names))

    def reason_of(event: Event) -> str | None:
        """A renaming and a merge quote an earlier summary, which may have been a tool's words."""
        said, colon, summary = (event.reason or "").partition(": ")
        if said.startswith(TOOK_IN) or (said + colon == RENAMED and entry.observed):
            return said + colon + clean(summary, Origin.TOOL)
        return event.reason and clean(event.reason, Origin.REVIEWER)

    evidence, resolution = entry.evidence, entry.resolution
    entry = _with_fingerprints(entry, names) if entry.observed else entry
    examples = dict.fromkeys(map(clean, entry.examples))
    resolved_by = resolution.resolved_by and public_actor(resolution.resolved_by, names)
    public = entry.but(
        pattern_summary=clean(entry.pattern_summary, entry.summary_origin) or "[quoted]",
        action_taken=clean(entry.action_taken),
        examples=tuple(text + _SANITISED if was_masked(text) else text for text in examples),
        evidence=evidence.but(
            affected_skills=tuple(map(clean, evidence.affected_skills)),
            threshold_skills=tuple(skill and clean(skill) for skill in evidence.threshold_skills),
            representative_run_ids=tuple(map(public_run_id, evidence.representative_run_ids)),
        ),
        resolution=resolution.but(resolved_by=resolved_by),
        history=tuple(
            e.but(actor=public_actor(e.actor, names), reason=reason_of(e)) for e in entry.history
        ),
    )
    fields = _as_fields(public, public.model_dump(mode="json"), _fields_of(entry, replacing))
    # These differ from clone to clone and move with the clock, so they would fill git with noise.
    del fields["verification"], fields["stopped"]
    return HEADER + file_format.write(fields)


def _with_fingerprints(entry: Entry, names: tuple[str, ...]) -> Entry:
    """Put a hash in place of each example that is more than our wording around public names."""
    kept = [
        text
        for text in entry.examples
        if entry.origin is Origin.OURS
        and holds_only_names(text)
        and text_for(Audience.COMMITTED_FILE, Origin.OURS, text, names) == text
    ]
    hidden = (text_id(entry.dimension, text) for text in entry.examples if text not in kept)
    return entry.but(examples=tuple(kept), fingerprints=entry.fingerprints or tuple(sorted(hidden)))


def public_actor(actor: str, names: Collection[str]) -> str:
    """Who decided is named as a commit's author is, unless `privacy.names` lists exactly that."""
    is_listed = actor.casefold() in (name.strip().casefold() for name in names)
    return "[name]" if is_listed else mask_secrets(actor)


def read_entry(text: str) -> EntryFile:
    fields = file_format.read_fields(text)
    _refuse_misspellings(fields)
    reason = fields.pop("reason", None)
    stated = _STATUSES.get(re.sub(r"[\W_]", "", str(fields.get("status")).lower()))
    if stated is None:
        raise InvalidInputError(f"`status` must be one of {', '.join(Status)}")
    entry = file_format.validated(Entry, fields | {"status": stated})
    if not _ENTRY_ID.fullmatch(entry.entry_id) or not entry.uid.isalnum():
        raise InvalidInputError("its `entry_id` or `uid` is not in the form that Signalbox writes")
    if not is_lawful(entry.history):
        raise InvalidInputError("its `history` holds a move that the lifecycle does not allow")
    examples = tuple(text.removesuffix(_SANITISED) for text in entry.examples)
    recorded = entry.but(status=entry.history[-1].status, examples=examples)
    return EntryFile(recorded, stated, reason and mask_secrets(str(reason)))


def salvage(text: str) -> Salvaged | None:
    """Return what a file is about, if it is YAML although it is no valid entry."""
    with suppress(yaml.YAMLError, ValueError, RecursionError, LookupError, TypeError):
        fields = yaml.safe_load(text)
        examples = [str(each).removesuffix(_SANITISED) for each in fields["examples"]]
        return Salvaged(str(fields["subject"]), str(fields["dimension"]), examples)
    return None


def _refuse_misspellings(fields: dict[str, Any]) -> None:
    """Kept as an unknown field, an edit under `onwer` would be lost without a word."""
    for name in map(str, fields.keys() - {*Entry.model_fields, *_EDITABLE}):
        for meant in get_close_matches(name.lower(), _EDITABLE, n=1, cutoff=0.8):
            if len(name) <= len(meant):
                raise InvalidInputError(f"`{name}` is no field. Is `{meant}` meant?")


def _fields_of(entry: Entry, text: str | None) -> dict[str, Any]:
    """What a file has for this entry, apart from the reason for an edit, which is spent."""
    for side in reversed(file_format.sides(text)) if text else ():
        with suppress(InvalidInputError):
            if str((fields := file_format.read_fields(side)).get("uid")) == entry.uid:
                _refuse_misspellings(fields)
                return {name: value for name, value in fields.items() if name != "reason"}
    return {}


def _as_fields(value: object, dumped: Any, before: Any) -> Any:
    """Return a dumped value, with those fields of `before` that this release does not know."""
    if isinstance(value, tuple):
        earlier = {_identity(item): item for item in before} if isinstance(before, list) else {}
        return [
            _as_fields(item, fields, earlier.get(_identity(fields)))
            for item, fields in zip(value, dumped, strict=True)
        ]
    if not isinstance(value, BaseModel):
        return dumped
    known, before = type(value).model_fields, before if isinstance(before, dict) else {}
    return {
        name: _as_fields(getattr(value, name), dumped[name], before.get(name)) for name in known
    } | {name: item for name, item in before.items() if name not in known}


def _identity(item: object) -> str:
    return str([item.get(name) for name in _IDENTIFYING]) if isinstance(item, dict) else ""
