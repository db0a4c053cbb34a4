"""Gives a signal its identity, then fills in what it left out."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from signalbox.model.escalation import queued_cause
from signalbox.model.intake import Arrival, RunDetails
from signalbox.model.signal import OUTCOME, UNKNOWN_AGENT, run_key
from signalbox.model.time import format_time
from signalbox.signals.parse.aliases import Fields
from signalbox.signals.parse.canonical import canonical
from signalbox.signals.parse.identity import as_json, signal_id_of
from signalbox.signals.parse.scores import read_seconds

_DAY = timedelta(days=1)
_NOTHING: Fields = {}
_NO_DETAILS = RunDetails()
_DETAILS = frozenset(RunDetails._fields)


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
    """A parsed record ready to store, with warnings. What is no signal raises `RefusedError`."""
    said, warnings = canonical(record)
    time = said.get("timestamp")
    # An exported signal may carry a time that was inferred, which it never said itself.
    if is_undated := (said.pop("timestamp_inferred", False) or not time):
        said.pop("timestamp", None)
        time = time or origin.time or origin.received_at
    body = as_json(said)
    signal_id = signal_id_of(body)

    agent = said.get("agent_name") or origin.desk or UNKNOWN_AGENT
    if is_undated or (origin.desk and "agent_name" not in said):
        inferred = {"timestamp": time, "timestamp_inferred": is_undated, "agent_name": agent}
        body = as_json(said | inferred)
    if time - origin.received_at > _DAY:
        warnings.append(f"dated {format_time(time)}, over a day ahead; it waits until then")

    signal_type, run_id = said["signal_type"], said.get("run_id") or f"anon-{signal_id[:16]}"
    is_outcome, usage = signal_type == OUTCOME, said.get("usage", _NOTHING)
    has_tokens = "tokens_in" in usage or "tokens_out" in usage
    arrival = Arrival(
        signal_id,
        signal_type,
        said.get("subtype"),
        run_key(run_id, said.get("project")),
        run_id,
        time,
        is_undated and is_outcome and "run_id" in said,
        agent,
        said.get("skill_used"),
        said.get("self_assessment", _NOTHING).get("confidence"),
        said.get("quality_rating") if is_outcome else None,
        said.get("continuation", _NOTHING).get("recovery_rating") if is_outcome else None,
        usage.get("tokens_in", 0) + usage.get("tokens_out", 0) if has_tokens else None,
        _NO_DETAILS if _DETAILS.isdisjoint(said) and _DETAILS.isdisjoint(usage) else _details(said),
        said.get("patterns"),
        said.get("severity", "medium"),
        queued_cause(signal_type, said.get("reason"), said.get("blocked_on")),
        origin.source,
        origin.folder,
        body.decode(),
    )
    return arrival, warnings


def _details(said: Fields) -> RunDetails:
    usage, task_type = said.get("usage", _NOTHING), said.get("task_type")
    return RunDetails(
        said.get("project"),
        said.get("session_id", "")[:200] or None,  # PostgreSQL cannot index a long value.
        usage.get("model"),
        (task_type.strip() or None) if isinstance(task_type, str) else None,
        read_seconds(said.get("duration_seconds", usage.get("duration_seconds"))),
    )
