"""Reads one record into canonical form, gives it its identity, and fills in what it left out."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta

import orjson

from signalbox.model.intake import Arrival
from signalbox.model.signal import ESCALATION, LESSON, OUTCOME, UNKNOWN_AGENT, run_key
from signalbox.model.time import format_time
from signalbox.privacy import mask_secrets
from signalbox.signals.fields import READERS, Leftovers, as_it_came
from signalbox.signals.kinds import TYPES
from signalbox.signals.layout import arrange
from signalbox.signals.refusal import RefusedError
from signalbox.signals.spelling import Fields
from signalbox.signals.times import read_time

# Changing what is hashed makes every stored signal new again: bump this, and migrate the ids.
_IDENTITY_VERSION = b"signalbox-1"
_READ_APART = frozenset({"signal_type", "subtype", "timestamp"})
_DAY = timedelta(days=1)
_JSON_NAMES = {list: "an array", str: "a string", bool: "true or false", type(None): "null"}


@dataclass(frozen=True, slots=True)
class Origin:
    """Where and when records were found. It fills their gaps, and never enters their identity."""

    source: str
    received_at: datetime
    time: datetime | None = None
    """The time in the file's name, else its mtime."""
    desk: str | None = None
    folder: str | None = None


def read_signal(record: object, origin: Origin) -> tuple[Arrival, list[str]]:
    """The parsed record ready to store, with warnings. Raises `RefusedError` for what is no signal."""
    if type(record) is not dict:
        raise RefusedError(
            f"not a signal: {_JSON_NAMES.get(type(record), 'a number')}, not an object"
        )
    left = Leftovers()
    said, time = _what_it_says(record, left)
    signal_type = said["signal_type"]
    is_dated = time is not None and not said.pop("timestamp_inferred", False)
    if is_dated:
        said["timestamp"] = time
    else:
        said.pop("timestamp_inferred", None)
    body = orjson.dumps(said, option=orjson.OPT_SORT_KEYS | orjson.OPT_UTC_Z)
    signal_id = hashlib.blake2b(body, digest_size=12, person=_IDENTITY_VERSION).hexdigest()

    time = time or origin.time or origin.received_at
    if time - origin.received_at > _DAY:
        left.warnings.append(f"dated {format_time(time)}, over a day ahead; it waits until then")
    agent = said.get("agent_name") or origin.desk
    if not is_dated or (agent and "agent_name" not in said):
        inferred: Fields = {} if is_dated else {"timestamp": time, "timestamp_inferred": True}
        inferred["agent_name"] = agent or UNKNOWN_AGENT
        body = orjson.dumps(said | inferred, option=orjson.OPT_UTC_Z)

    run_id = said.get("run_id") or f"anon-{signal_id[:16]}"
    scores = said.get("self_assessment")
    arrival = Arrival(
        signal_id,
        signal_type,
        said.get("subtype"),
        run_key(run_id, said.get("project")),
        run_id,
        time,
        not is_dated and signal_type == OUTCOME and "run_id" in said,
        agent or UNKNOWN_AGENT,
        said.get("skill_used"),
        scores.get("confidence") if scores else None,
        said.get("quality_rating") if signal_type == OUTCOME else None,
        said.get("patterns"),
        said.get("severity", "medium"),
        said.get("reason") or said.get("blocked_on", "") if signal_type == ESCALATION else "",
        origin.source,
        origin.folder,
        body.decode(),
    )
    return arrival, left.warnings


def _what_it_says(record: Fields, left: Leftovers) -> tuple[Fields, datetime | None]:
    (signal_type, subtype), fields = arrange(record)
    said: Fields = {"signal_type": signal_type}
    if subtype:
        said["subtype"] = subtype
    for name, value in fields.items():
        if value is None:
            continue
        if read := READERS.get(name):
            # An empty field says as much as a missing one. But 0 is a rating, and false an answer.
            if (value := read(name, value, left)) or value == 0:
                said[name] = value
        elif name not in _READ_APART:
            said[mask_secrets(name)] = as_it_came(value, name)

    time = read_time(stamp := fields.get("timestamp"))
    if time is None and stamp not in (None, ""):
        left.keep("timestamp", stamp, "must be a time such as 2026-04-03T09:00:00Z")
    if left.unread:
        said["unread"] = left.unread
    if signal_type not in TYPES:
        left.warnings.append(f"unknown signal_type {signal_type}: it is stored, but not analysed")
    elif signal_type == LESSON and "message" not in said:
        raise RefusedError("a lesson needs a message")
    return said, time
