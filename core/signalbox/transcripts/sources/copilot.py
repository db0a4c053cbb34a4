"""Copilot CLI's session events: lines of `{type, data}`."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from signalbox.agent.brief_text import without_briefings
from signalbox.model.base import stable_id
from signalbox.transcripts.events import (
    AgentSaid,
    Call,
    CallStatus,
    PersonSaid,
    Responded,
    SkillStarted,
    Tokens,
    ToolKind,
    Transcript,
)
from signalbox.transcripts.sources import base
from signalbox.transcripts.sources.base import Record, Source, name_in, record_in, text_in

AGENT = "copilot"

_LINES = ("session.", "user.message", "assistant.", "tool.execution_")
# Each tool's kind, and the argument that it acts on.
_TOOLS = {
    "bash": (ToolKind.SHELL, "command"),
    "powershell": (ToolKind.SHELL, "command"),
    "view": (ToolKind.READ, "path"),
    "grep": (ToolKind.READ, "path"),
    "glob": (ToolKind.READ, "path"),
    "edit": (ToolKind.EDIT, "path"),
    "create": (ToolKind.EDIT, "path"),
}
_EXIT = re.compile(r"<[^<>]{0,80}(?:completed|exited) with exit code (-?\d{1,10})>\s*\Z")
_RUNNING = re.compile(r"<[^<>]{0,200}is still running[^<>]{0,400}>\s*\Z")


class _Reader:
    def __init__(self) -> None:
        self.transcript = Transcript(AGENT)
        self._events = self.transcript.events
        self._calls: dict[str, Call] = {}

    def take(self, record: Record) -> None:
        data, at = record_in(record.get("data")), base.time_in(record)
        event_id = text_in(record.get("id")) or stable_id(record)
        event_id = base.call_key(self.transcript.session_id, event_id)
        match record.get("type"):
            case "session.start":
                self.transcript.session_id = name_in(data.get("sessionId"))
                self.transcript.folder = text_in(record_in(data.get("context")).get("cwd"))
            case "user.message" if data.get("source") in (None, "user"):
                if text := without_briefings(text_in(data.get("content"))).strip():
                    self._events.append(PersonSaid(event_id, at, text))
            case "assistant.message":
                self._response(data, event_id, at)
            case "skill.invoked" if skill := name_in(data.get("name")):
                self._events.append(SkillStarted(event_id, at, skill))
            case "tool.execution_start":
                self._call(data, event_id, at)
            case "tool.execution_complete":
                self._result(data, at)
            case "permission.completed":
                self._permission(data, at)
            case _:
                pass

    def _response(self, data: Record, event_id: str, at: datetime | None) -> None:
        if text := without_briefings(text_in(data.get("content"))).strip():
            self._events.append(AgentSaid(event_id, at, text, event_id))
        # Input is stored only as a total at shutdown, which belongs to no one call or skill.
        output = base.count_in(data.get("outputTokens"))
        self._events.append(Responded(event_id, at, None if output is None else Tokens(0, output)))

    def _call(self, data: Record, event_id: str, at: datetime | None) -> None:
        tool, given = name_in(data.get("toolName")), record_in(data.get("arguments"))
        kind, argument = _TOOLS.get(tool, (ToolKind.OTHER, ""))
        target = text_in(given.get(argument)) if argument else base.arguments_in(given)
        call_id, folder = text_in(data.get("toolCallId")), self.transcript.folder
        self._calls[call_id] = call = Call(call_id, event_id, at, tool, kind, target, folder)
        self._events.append(call)

    def _result(self, data: Record, at: datetime | None) -> None:
        if not (call := self._calls.pop(text_in(data.get("toolCallId")), None)):
            return
        output = text_in(record_in(data.get("result")).get("content"))
        near_end = max(len(output) - 700, 0)
        if data.get("success") is False:
            call.finish(CallStatus.FAILED, text_in(record_in(data.get("error")).get("message")), at)
        elif ended := _EXIT.search(output, near_end):  # A command that failed is still a success.
            status = CallStatus.FAILED if int(ended[1]) else CallStatus.SUCCEEDED
            call.finish(status, output[: ended.start()], at)
        elif not _RUNNING.search(output, near_end):
            call.finish(CallStatus.SUCCEEDED, output, at)

    def _permission(self, data: Record, at: datetime | None) -> None:
        result = record_in(data.get("result"))
        is_refusal = result.get("kind") == "denied-interactively-by-user"
        if is_refusal and (call := self._calls.pop(text_in(data.get("toolCallId")), None)):
            call.finish(CallStatus.REFUSED, text_in(result.get("feedback")), at)


def _recognises(record: Record) -> bool:
    return text_in(record.get("type")).startswith(_LINES) and "data" in record


def _read(records: Iterable[Record]) -> Transcript:
    reader = _Reader()
    for record in records:
        reader.take(record)
    return reader.transcript


def _stored_near(_: Sequence[Path]) -> Iterator[Path]:
    store = Path(os.environ.get("COPILOT_HOME") or "~/.copilot").expanduser()
    return store.glob("session-state/*/events.jsonl")


def _is_among_projects(path: Path, named: Path) -> bool:
    return path.parent.parent.name == "session-state" and named in path.parent.parents


SOURCE = Source(AGENT, "Copilot", _recognises, _read, _stored_near, _is_among_projects)
