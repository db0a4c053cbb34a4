"""OpenCode's sessions, as it exports them: one document of `{info, messages}`.

`opencode_store.py` gives the rows of its database the same shape.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from signalbox.agent.brief_text import without_briefings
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
from signalbox.transcripts.sources import base, opencode_store
from signalbox.transcripts.sources.base import Record, Source, name_in, record_in, text_in

AGENT = "opencode"

_TOOLS = {
    "bash": (ToolKind.SHELL, "command"),
    "shell": (ToolKind.SHELL, "command"),
    "read": (ToolKind.READ, "filePath"),
    "grep": (ToolKind.READ, "path"),
    "glob": (ToolKind.READ, "path"),
    "edit": (ToolKind.EDIT, "filePath"),
    "write": (ToolKind.EDIT, "filePath"),
}
_OTHER_MESSAGES = frozenset(
    "synthetic system skill compaction shell idle agent-switched model-switched".split()
)
_OTHER_PARTS = frozenset(
    "step-start step-finish reasoning patch snapshot file agent subtask retry compaction".split()
)
_REFUSED = "The user rejected permission"
_EXIT_NOTE = re.compile(r"\s*Exited with code -?\d+\Z")


class _Reader:
    def __init__(self, info: Record) -> None:
        own, parent = name_in(info.get("id")), name_in(info.get("parentID"))
        self.transcript = Transcript(
            AGENT,
            session_id=parent or own,
            own_id=own,
            is_subagent=bool(parent),
            folder=text_in(
                info.get("directory") or record_in(info.get("location")).get("directory")
            ),
            # A project is named after its repository's first commit.
            commit=name_in(info.get("projectID")).removeprefix("global"),
            version=name_in(info.get("version")),
        )
        self._events = self.transcript.events

    def take(self, message: Record) -> None:
        """Version 1 has `{info, parts}`. Version 2 has `content` in the message itself."""
        info = record_in(message.get("info")) or message
        role, at = text_in(info.get("role") or info.get("type")), _time(info, "created")
        parts = base.blocks_in(message.get("parts") or message.get("content"))
        self.transcript.count(role in ("user", "assistant", *_OTHER_MESSAGES))
        for kind in (text_in(part.get("type")) for part in parts):
            self.transcript.count(kind in ("text", "tool", *_OTHER_PARTS))
        texts = (p for p in parts if p.get("type") == "text" and not p.get("synthetic"))
        text = without_briefings(text_in(message.get("text")) or base.content_in([*texts])).strip()
        event_id = base.call_key(self.transcript.own_id, text_in(info.get("id")))
        if role == "user" and text and not self.transcript.is_subagent:
            self._events.append(PersonSaid(event_id, at, text))
        elif role == "assistant":
            self._events += [AgentSaid(event_id, at, text, event_id)] if text else []
            for part in parts:
                if part.get("type") == "tool":
                    self._call(part, at)
            self._events.append(Responded(event_id, at, _tokens(record_in(info.get("tokens")))))
            error = record_in(info.get("error"))
            if error.get("name") == "MessageAbortedError" or error.get("type") == "aborted":
                self._events.append(Interrupted(event_id, at))

    def _call(self, part: Record, at: datetime | None) -> None:
        state, tool = record_in(part.get("state")), name_in(part.get("tool") or part.get("name"))
        given, call_id = (
            record_in(state.get("input")),
            text_in(part.get("callID") or part.get("id")),
        )
        kind, argument = _TOOLS.get(tool, (ToolKind.OTHER, ""))
        target = text_in(given.get(argument) or given.get("path"))
        if patched := base.PATCHED.search(text_in(given.get("patchText"))):
            kind, target = ToolKind.EDIT, patched[1]
        elif not argument:
            target = base.arguments_in(given)
        at = _time(state, "start") or _time(part, "created") or at
        folder = text_in(given.get("workdir")) or self.transcript.folder
        key = base.call_key(self.transcript.own_id, call_id)
        self._events.append(call := Call(call_id, key, at, tool, kind, target, folder))
        _finish(call, state, _time(state, "end") or _time(part, "completed"))
        if tool == "skill" and call.status is CallStatus.SUCCEEDED:
            skill = name_in(given.get("name") or given.get("id"))
            self._events += [SkillStarted(key, at, skill)] if skill else []


def _finish(call: Call, state: Record, at: datetime | None) -> None:
    error, about = record_in(state.get("error")), record_in(state.get("metadata"))
    said = text_in(error.get("message") or state.get("error"))
    output = _EXIT_NOTE.sub("", base.content_in(state.get("output") or state.get("content")))
    if _REFUSED in said or error.get("type") == "permission.rejected":
        call.finish(CallStatus.REFUSED, said.partition("the following feedback:")[2].strip(), at)
    elif "Tool execution aborted" in said or error.get("type") == "aborted":
        call.finish(CallStatus.CANCELLED, "", at)
    elif state.get("status") == "error":
        call.finish(CallStatus.FAILED, said, at)
    elif state.get("status") == "completed" and call.kind is not ToolKind.SHELL:
        call.finish(
            CallStatus.FAILED if call.tool == "invalid" else CallStatus.SUCCEEDED, output, at
        )
    elif type(code := about.get("exit")) is int:  # A command that failed is still "completed".
        call.finish(CallStatus.FAILED if code else CallStatus.SUCCEEDED, output, at)
    elif "exit" in about or about.get("timeout") or about.get("status") == "running":
        call.finish(CallStatus.CANCELLED, output, at)


def _tokens(used: Record) -> Tokens | None:
    cache = record_in(used.get("cache"))
    told = (*map(used.get, ("input", "output", "reasoning")), cache.get("write"), cache.get("read"))
    given, output, reasoning, written, read = (base.count_in(count) or 0 for count in told)
    return Tokens(given, output + reasoning, written, read) if used else None


def _time(holder: Record, name: str) -> datetime | None:
    return base.time_from_milliseconds(record_in(holder.get("time")).get(name))


def _recognises(record: Record) -> bool:
    return "id" in record_in(record.get("info")) and isinstance(record.get("messages"), list)


def _read(records: Iterable[Record]) -> Transcript:
    document = next(filter(_recognises, records))
    reader = _Reader(document["info"])
    for message in base.blocks_in(document["messages"]):
        reader.take(message)
    return reader.transcript


def _stored_near(_: Sequence[Path]) -> Iterator[Path]:
    store = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "opencode"
    if chosen := os.environ.get("OPENCODE_DB"):
        return iter([store / chosen])
    return store.glob("opencode*.db")


def _is_among_projects(path: Path, _: Path) -> bool:
    return opencode_store.holds(path)


SOURCE = Source(AGENT, "OpenCode", _recognises, _read, _stored_near, _is_among_projects)
