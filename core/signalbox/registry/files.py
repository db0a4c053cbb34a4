"""Entries and decisions as the YAML files that people read, commit and edit."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from signalbox.errors import InvalidInputError
from signalbox.model.entry import Entry, Status
from signalbox.privacy import public_run_id, was_masked
from signalbox.registry.lifecycle import is_lawful

FORMAT = 1
HEADER = (
    "# Signalbox keeps this file. You may edit status, pattern_summary and owner, and add a\n"
    "# `reason:` line for the change. Everything else is rewritten.\n"
)
_SANITISED = " (sanitised)"
_ENTRY_ID = re.compile(r"pat-\d{4}-\d\d-\d\d-\d{3,}")
_CONFLICT_MARK = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)
_STATUSES = {re.sub(r"\W", "", status): status for status in Status}

Sanitiser = Callable[[str], str]
M = TypeVar("M", bound=BaseModel)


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


def write_entry(entry: Entry, sanitise: Sanitiser) -> str:
    def clean(text: str | None) -> str | None:
        return text and sanitise(text)

    evidence, resolution = entry.evidence, entry.resolution
    examples = dict.fromkeys(map(sanitise, entry.examples))
    public = entry.but(
        pattern_summary=sanitise(entry.pattern_summary),
        action_taken=sanitise(entry.action_taken),
        examples=tuple(text + _SANITISED * was_masked(text) for text in examples),
        evidence=evidence.but(
            affected_skills=tuple(map(sanitise, evidence.affected_skills)),
            threshold_skills=tuple(map(clean, evidence.threshold_skills)),
            representative_run_ids=tuple(map(public_run_id, evidence.representative_run_ids)),
        ),
        resolution=resolution.but(resolved_by=clean(resolution.resolved_by)),
        history=tuple(
            e.but(actor=sanitise(e.actor), reason=clean(e.reason)) for e in entry.history
        ),
    )
    # Verification's progress moves with the clock, and would fill git with noise.
    return HEADER + write(public.model_dump(mode="json", exclude={"verification"}))


def read_entry(text: str) -> EntryFile:
    fields = _fields(text)
    reason = fields.pop("reason", None)
    stated = _STATUSES.get(re.sub(r"[\W_]", "", str(fields.get("status")).lower()))
    if stated is None:
        raise InvalidInputError(f"`status` must be one of {', '.join(Status)}")
    entry = _validated(Entry, fields | {"status": stated})
    if not _ENTRY_ID.fullmatch(entry.entry_id) or not entry.uid.isalnum():
        raise InvalidInputError("its `entry_id` or `uid` is not in the form that Signalbox writes")
    if not is_lawful(entry.history):
        raise InvalidInputError("its `history` holds a move that the lifecycle does not allow")
    examples = tuple(text.removesuffix(_SANITISED) for text in entry.examples)
    recorded = entry.but(status=entry.history[-1].status, examples=examples)
    return EntryFile(recorded, stated, reason and str(reason))


def salvage(text: str) -> Salvaged | None:
    subject = re.search(r"^subject: *['\"]?([^\s'\"]+)", text, re.MULTILINE)
    dimension = re.search(r"^dimension: *(\w+)", text, re.MULTILINE)
    if not (subject and dimension):
        return None
    block = re.search(r"^examples:\n((?:(?!\w+:).*\n?)*)", text, re.MULTILINE)
    lines = re.findall(r"^ *- +(.+)", block[1] if block else "", re.MULTILINE)
    examples = [_scalar(line).removesuffix(_SANITISED) for line in lines]
    return Salvaged(subject[1], dimension[1], examples)


def write(fields: dict[str, Any]) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    # One value a line, however long, keeps diffs small and lets `salvage` read a damaged file.
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 1_000_000}
    text: str = yaml.dump({"format": FORMAT, **fields}, Dumper=dumper, **options)
    return text


def read(model: type[M], text: str) -> M:
    return _validated(model, _fields(text))


def _scalar(line: str) -> str:
    try:
        return str(yaml.safe_load(line))
    except (yaml.YAMLError, ValueError):
        return line


def _fields(text: str) -> dict[str, Any]:
    if _CONFLICT_MARK.search(text):
        raise InvalidInputError("it holds merge-conflict marks")
    try:
        fields = yaml.load(text, Loader=_Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(fields, dict):
        raise InvalidInputError("it does not hold a mapping of fields")
    if (found := str(fields.pop("format", FORMAT))) != str(FORMAT):
        raise InvalidInputError(f"it has format {found}, and this Signalbox reads format {FORMAT}")
    return fields


def _validated(model: type[M], fields: dict[str, Any]) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInputError(f"`{'.'.join(map(str, first['loc']))}`: {first['msg']}") from None


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML would let the later of two `status` lines win, silently."""
        keys = [str(key.value) for key, _ in node.value]
        if repeated := next((key for key in keys if keys.count(key) > 1), None):
            raise ValueError(f"`{repeated}` is given twice")
        return super().construct_mapping(node, deep)
