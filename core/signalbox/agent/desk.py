"""A desk: the folder in which one agent leaves its signals and keeps its journal.

This runs inside an agent's turn, so it uses the standard library alone.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from signalbox.agent import protocol
from signalbox.paths import DESKS_FOLDER
from signalbox.textfiles import write_atomically

TYPE_OF_KIND = {
    "hands-up": "escalation",
    "blocked": "escalation",
    "done": "execution",
    "checkpoint": "execution",
    "partnership": "partnership",
    "outcome": "outcome",
}
_LATEST_FILES = 200
_NOT_JOURNALLED = {"signal_type", "subtype", "schema_version", "timestamp", "agent_name", "summary"}


def desk_folder(home: Path, name: str) -> Path:
    """Whatever the name holds, the folder is directly under `desks/`."""
    safe = re.sub(r"[^\w.-]+", "-", name)[:80].strip(".-")
    return home / DESKS_FOLDER / (safe or "agent")


def leave_signal(desk: Path, signal: Mapping[str, Any], at: datetime) -> Path:
    """Write the signal whole, under a name that no other has, and note it in the journal."""
    folder = desk / ".signals"
    draft = folder / f".{os.urandom(8).hex()}.tmp"
    text = json.dumps(protocol.laid_out(signal), indent=2, ensure_ascii=False)
    write_atomically(draft, _encoded(text + "\n"))
    try:
        path = _publish(draft, at.astimezone(UTC))
    finally:
        draft.unlink(missing_ok=True)
    # One write to a file opened for appending, so that two agents' entries never interleave.
    with (desk / "journal.md").open("ab", buffering=0) as journal:
        journal.write(_encoded(_journal_entry(signal, at)))
    return path


def find_work(home: Path, run_id: str) -> dict[str, Any] | None:
    """A run's own signal, if it is among the latest on the desks."""
    files = sorted(home.glob(f"{DESKS_FOLDER}/*/.signals/*.json"), key=os.path.getmtime)
    for path in reversed(files[-_LATEST_FILES:]):
        with suppress(OSError, ValueError, AttributeError):
            signal = json.loads(path.read_bytes())
            if str(signal.get("run_id")) == run_id and "quality_rating" not in signal:
                return dict(signal)
    return None


def _publish(draft: Path, at: datetime) -> Path:
    while True:
        path = draft.with_name(f"{at:%Y-%m-%dT%H-%M-%S.%f}Z.json")
        try:
            os.link(draft, path)  # Unlike a rename, this never replaces a file.
        except FileExistsError:
            at += timedelta.resolution
            continue
        except OSError:  # Some file systems have no links.
            return draft.rename(path.with_suffix(f".{draft.stem[1:9]}.json"))
        return path


def _journal_entry(signal: Mapping[str, Any], at: datetime) -> str:
    kind = signal.get("subtype") or signal.get("signal_type")
    summary = _one_line(signal.get("summary") or signal.get("reason") or "")
    details = {name: value for name, value in signal.items() if name not in _NOT_JOURNALLED}
    heading = f"## {at:%Y-%m-%d} — [signal:{_one_line(kind)}] {summary}".rstrip()
    return "\n".join(["", heading, "", *_bullets(details), ""])


def _bullets(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _bullets(value)
        else:
            for item in value if isinstance(value, list) else [value]:
                yield f"- {_one_line(name)}: {_one_line(item)}"


def _one_line(value: object) -> str:
    return " ".join(str(value).split())


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # An argument can hold a lone surrogate.
