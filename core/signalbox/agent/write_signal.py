"""An agent writes a signal. This opens no database, so it is quick and cannot find one locked."""

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, cast
from uuid import uuid4

from signalbox.agent import desk, outgoing, protocol, sessions, spool
from signalbox.agent.raw_settings import RawSettings
from signalbox.errors import InvalidInputError
from signalbox.paths import SETTINGS_FILE, STATE_FOLDER, make_state_folder
from signalbox.paths.worktrees import local_twin
from signalbox.privacy import mask_secrets_in


class WrittenSignal(NamedTuple):
    path: Path
    signal: dict[str, Any]
    warnings: list[str]


def write_signal(
    home: Path, kind: str, fields: Mapping[str, Any], desk_name: str | None = None
) -> WrittenSignal:
    """Complete a signal of one of `desk.TYPE_OF_KIND`'s kinds, and leave it on a desk."""
    given = {name: value for name, value in fields.items() if value not in (None, "", [], {})}
    _check(kind, given)
    name = desk_name or given.get("agent_name") or os.environ.get("SIGNALBOX_DESK") or "agent"
    # A run's id is scoped to its project, so an outcome must name the one that the run named.
    rated = desk.find_work(home, str(given["run_id"])) if kind == "outcome" else None
    stamps = {
        "signal_type": desk.TYPE_OF_KIND[kind],
        "subtype": None if kind == "outcome" else kind,
        "run_id": str(uuid4()),
        "timestamp": datetime.now(UTC).isoformat().replace("+00:00", "Z"),
        "agent_name": name,
        "project": rated.get("project") if rated else _settings(home).get("project") or home.name,
        **sessions.origin(str(home)),
        "reason": given.get("summary") if desk.TYPE_OF_KIND[kind] == "escalation" else None,
    }
    signal = {k: v for k, v in stamps.items() if v} | given
    return leave_on_desk(home, signal | (protocol.required_fields(signal) | signal), name)


def leave_on_desk(home: Path, signal: Mapping[str, Any], desk_name: str) -> WrittenSignal:
    """Write a complete signal to a desk, and to the team's server if there is one."""
    masked = cast("dict[str, Any]", mask_secrets_in(dict(signal)))
    try:
        path = desk.leave_signal(desk.desk_folder(home, desk_name), masked, datetime.now(UTC))
    except OSError:
        # A sandbox may let the agent write in its worktree alone. The home reads that desk too.
        if (nearer := Path(local_twin(str(home)))) == home:
            raise
        return leave_on_desk(nearer, masked, desk_name)
    forward(home, "signals", [masked])
    asks = masked.get("signal_type") == "escalation" and {"session_id", "run_id"} <= masked.keys()
    if asks and _settings(home).get("remote", "url"):
        # The answer will be given on that server, where the hook has to fetch it.
        spool.await_answer(
            make_state_folder(home), str(masked["session_id"]), str(masked["run_id"])
        )
    return WrittenSignal(path, masked, send_forwarded(home))


def forward(home: Path, route: str, records: Sequence[object]) -> None:
    """Queue records for one of `outgoing.ROUTES`, if a team's server is configured. No network."""
    if records and (settings := _settings(home)).get("remote", "url"):
        make_state_folder(home)
        outgoing.queue(_outgoing(home), route, records, settings.get_list("privacy", "names"))


def send_forwarded(home: Path) -> list[str]:
    settings = _settings(home)
    url = settings.get("remote", "url")
    return outgoing.send(_outgoing(home), url, settings.get("remote", "token")) if url else []


def count_unsent(home: Path) -> int:
    return len(outgoing.waiting(_outgoing(home)))


def _outgoing(home: Path) -> Path:
    return home / STATE_FOLDER / "outgoing"


def _settings(home: Path) -> RawSettings:
    try:
        return RawSettings(str(home))
    except ValueError as error:
        raise InvalidInputError(f"{home / SETTINGS_FILE} is not valid TOML: {error}") from None


def _check(kind: str, given: Mapping[str, Any]) -> None:
    if kind not in desk.TYPE_OF_KIND:
        raise InvalidInputError(f"A signal is one of {', '.join(desk.TYPE_OF_KIND)}, not {kind!r}.")
    if kind == "outcome" and not {"run_id", "quality_rating"} <= given.keys():
        raise InvalidInputError("An outcome needs the id of the run that it rates, and a rating.")
    if kind != "outcome" and "quality_rating" in given:
        raise InvalidInputError("Only an outcome has a rating. Score your own work as confidence.")
    if desk.TYPE_OF_KIND[kind] == "escalation" and not {"summary", "reason"} & given.keys():
        raise InvalidInputError(f"A {kind} signal needs a sentence on what a person is to decide.")
