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
    Interrupted,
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
_KNOWN = (
    *_LINES,
    *"tool. system. permission. skill. subagent. hook. abort user_input. external_tool.".split(),
)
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
_RUNNING = re.compile(
    r"<[^<>]{0,200}(?:is still running|started in [^<>]*background)[^<>]{0,400}>\s*\Z"
)
_SHELL_ID = re.compile(r"(?:shell|session)Id: ([\w.-]+)")


class _Reader:
    def __init__(self) -> None:
        self.transcript = Transcript(AGENT)
        self._events = self.transcript.events
        self._calls: dict[str, Call] = {}
        self._running: dict[str, Call] = {}
        self._polled: dict[str, Call] = {}
        self._usage: Tokens | None = None
        self._tells_usage = False

    def take(self, record: Record) -> None:
        data, at = record_in(record.get("data")), base.time_in(record)
        event_id = text_in(record.get("id")) or stable_id(record)
        event_id = base.call_key(self.transcript.session_id, event_id)
        self.transcript.count(text_in(record.get("type")).startswith(_KNOWN))
        match record.get("type"):
            case "abort":
                self._events.append(Interrupted(event_id, at))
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
            case kind:
                self._about_the_session(kind, data)

    def _about_the_session(self, kind: object, data: Record) -> None:
        if kind == "session.start":
            self._begin(data, record_in(data.get("context")))
        elif kind == "session.usage_record":
            self._usage, self._tells_usage = _tokens(record_in(data.get("usage"))), True
        elif kind == "session.shutdown" and not self._tells_usage:
            self._totals(record_in(data.get("modelMetrics")))

    def _response(self, data: Record, event_id: str, at: datetime | None) -> None:
        if text := without_briefings(text_in(data.get("content"))).strip():
            self._events.append(AgentSaid(event_id, at, text, event_id))
        output = base.count_in(data.get("outputTokens"))
        tokens = self._usage or (None if output is None else Tokens(0, output))
        self._events.append(Responded(event_id, at, tokens))
        self._usage = None

    def _begin(self, data: Record, context: Record) -> None:
        transcript = self.transcript
        transcript.session_id = name_in(data.get("sessionId"))
        transcript.version = name_in(data.get("copilotVersion"))
        transcript.folder = text_in(context.get("cwd"))
        transcript.commit = name_in(context.get("headCommit"))
        transcript.branch = name_in(context.get("branch"))

    def _totals(self, by_model: Record) -> None:
        """Older versions tell their input only as a total, each time that they shut down."""
        used = [_tokens(record_in(record_in(its).get("usage"))) for its in by_model.values()]
        total = Tokens.total([self.transcript.other_tokens, *used])
        self.transcript.other_tokens = total._replace(output=0)

    def _call(self, data: Record, event_id: str, at: datetime | None) -> None:
        tool, given = name_in(data.get("toolName")), record_in(data.get("arguments"))
        kind, argument = _TOOLS.get(tool, (ToolKind.OTHER, ""))
        target = text_in(given.get(argument)) if argument else base.arguments_in(given)
        call_id, folder = text_in(data.get("toolCallId")), self.transcript.folder
        self._calls[call_id] = call = Call(call_id, event_id, at, tool, kind, target, folder)
        self._events.append(call)
        shell_id = str(given.get("shellId", given.get("sessionId")))
        if kind is ToolKind.SHELL:
            self._running[shell_id] = call
        elif tool.endswith(("_bash", "_powershell")) and shell_id in self._running:
            self._polled[call_id] = self._running[shell_id]

    def _result(self, data: Record, at: datetime | None) -> None:
        if not (call := self._calls.pop(text_in(data.get("toolCallId")), None)):
            return
        output = text_in(record_in(data.get("result")).get("content"))
        near_end = max(len(output) - 700, 0)
        if data.get("success") is False:
            call.finish(CallStatus.FAILED, text_in(record_in(data.get("error")).get("message")), at)
        elif ended := _EXIT.search(output, near_end):  # A command that failed is still a success.
            call.finish(CallStatus.SUCCEEDED, "", at)
            command = self._polled.get(call.call_id, call)
            earlier = command.output if command.status is CallStatus.CANCELLED else ""
            status = CallStatus.FAILED if int(ended[1]) else CallStatus.SUCCEEDED
            command.finish(status, earlier + output[: ended.start()], at)
        elif running := _RUNNING.search(output, near_end):
            call.finish(CallStatus.CANCELLED, "", at)
            command = self._polled.get(call.call_id, call)
            command.finish(CallStatus.CANCELLED, command.output + output[: running.start()], at)
            if named := _SHELL_ID.search(running[0]):
                self._running[named[1]] = command
        elif output or (data.get("success") is True and call.kind is not ToolKind.SHELL):
            call.finish(CallStatus.SUCCEEDED, output, at)

    def _permission(self, data: Record, at: datetime | None) -> None:
        result = record_in(data.get("result"))
        is_refusal = result.get("kind") == "denied-interactively-by-user"
        if is_refusal and (call := self._calls.pop(text_in(data.get("toolCallId")), None)):
            call.finish(CallStatus.REFUSED, text_in(result.get("feedback")), at)


def _tokens(usage: Record) -> Tokens:
    names = ("inputTokens", "outputTokens", "cacheWriteTokens", "cacheReadTokens")
    given, output, written, read = (base.count_in(usage.get(name)) or 0 for name in names)
    return Tokens(max(given - written - read, 0), output, written, read)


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
