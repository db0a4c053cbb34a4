"""Codex CLI's rollouts: lines of `{type, payload}`."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import orjson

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

AGENT = "codex"

_LINES = ("session_meta", "response_item", "event_msg", "turn_context")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REFUSED = re.compile(
    r".{0,80}(?:command|patch) rejected by user|.{0,80}Rejected\(\"rejected by user"
)
_FAILED = re.compile(r"apply_patch verification failed|\w+ failed\b|unsupported call|failed to ")
_PATCHED = re.compile(r"^\*\*\* \w+ File: (.+)", re.MULTILINE)
_SKILL_NAMED = re.compile(r"<skill>\s*<name>([^<]{1,200})</name>")
_SKILL_READ = re.compile(r"(?:cat|sed -n|head|nl|Get-Content) [^|;&>]*?/([\w.-]+)/SKILL\.md")


class _Reader:
    def __init__(self) -> None:
        self.transcript = Transcript(AGENT)
        self._events = self.transcript.events
        self._own_id = self._folder = ""
        self._calls: dict[str, Call] = {}
        self._processes: dict[str, Call] = {}
        self._skills: set[str] = set()

    def take(self, record: Record) -> None:
        payload, at = record_in(record.get("payload")), base.time_in(record)
        match record.get("type"), payload.get("type"):
            case "session_meta", _ if not self._own_id:  # A fork goes on to replay its parent's.
                self._begin(payload)
            case "turn_context", _:
                self._folder = text_in(payload.get("cwd")) or self._folder
            case "event_msg", "user_message" | "agent_message":
                self._message(payload, at)
            case "event_msg", "token_count":
                self._usage(record_in(payload.get("info")), at)
            case "event_msg", "mcp_tool_call_end":
                self._mcp_result(payload, at)
            case "response_item", "function_call" | "custom_tool_call":
                self._call(payload, at)
            case "response_item", "function_call_output" | "custom_tool_call_output":
                self._result(payload, at)
            case "response_item", "message" if payload.get("role") == "user":
                if named := _SKILL_NAMED.match(text := base.content_in(payload.get("content"))):
                    self._start(stable_id(at, text), at, named[1].strip())

    def _begin(self, meta: Record) -> None:
        subagent = record_in(meta.get("source")).get("subagent")
        spawned = record_in(record_in(subagent).get("thread_spawn"))
        self._own_id, self._folder = name_in(meta.get("id")), text_in(meta.get("cwd"))
        self.transcript.session_id = name_in(spawned.get("parent_thread_id")) or self._own_id
        self.transcript.is_subagent, self.transcript.folder = bool(subagent), self._folder

    def _message(self, payload: Record, at: datetime | None) -> None:
        text = without_briefings(text_in(payload.get("message"))).strip()
        # Messages have no id, and a fork replays them under new times.
        before = next((e.key for e in reversed(self._events) if isinstance(e, Call)), self._own_id)
        event_id = stable_id(before, text, length=32)
        if text and payload["type"] == "agent_message":
            self._events.append(AgentSaid(event_id, at, text, event_id))
        elif text and not self.transcript.is_subagent:
            self._events.append(PersonSaid(event_id, at, text))
            self._skills.clear()

    def _usage(self, info: Record, at: datetime | None) -> None:
        if last := record_in(info.get("last_token_usage")):
            names = ("input_tokens", "cached_input_tokens", "output_tokens")
            given, cached, output = (base.count_in(last.get(name)) or 0 for name in names)
            tokens = Tokens(max(given - cached, 0), output, cache_read=cached)
            # The same totals again are a repeat, which comes with news of rate limits.
            self._events.append(Responded(str(info.get("total_token_usage") or at), at, tokens))

    def _call(self, payload: Record, at: datetime | None) -> None:
        call_id, given = text_in(payload.get("call_id")), _decoded(payload.get("arguments"))
        tool = "__".join(
            filter(None, (name_in(payload.get(part)) for part in ("namespace", "name")))
        )
        kind, target, folder = ToolKind.OTHER, base.arguments_in(given), self._folder
        if command := _command(given.get("cmd") or given.get("command")):
            kind, target, folder = ToolKind.SHELL, command, text_in(given.get("workdir")) or folder
        elif patched := _PATCHED.search(text_in(payload.get("input") or given.get("input"))):
            kind, target = ToolKind.EDIT, patched[1]
        elif tool == "write_stdin" and (
            running := self._processes.get(str(given.get("session_id")))
        ):
            kind, target, folder = ToolKind.SHELL, running.target, running.folder
        key = base.call_key(self._own_id, call_id)
        self._calls[call_id] = call = Call(call_id, key, at, tool, kind, target, folder)
        self._events.append(call)
        if command and (read := _SKILL_READ.match(command)):
            self._start(key, at, read[1])

    def _start(self, event_id: str, at: datetime | None, skill: str) -> None:
        if skill.strip() and skill not in self._skills:  # A long skill is read in several pieces.
            self._skills.add(skill)
            self._events.append(SkillStarted(event_id, at, skill))

    def _result(self, payload: Record, at: datetime | None) -> None:
        if not (call := self._calls.pop(text_in(payload.get("call_id")), None)):
            return
        said = base.content_in(payload.get("output"))
        heading, _, output = said.partition("\nOutput:\n")
        if said.startswith('{"output"') and (older := _decoded(said)):
            heading = f"Exit code: {record_in(older.get('metadata')).get('exit_code')}"
            output = text_in(older.get("output"))
        if ended := _EXIT.search(heading, 0, 300):
            call.finish(CallStatus.FAILED if int(ended[1]) else CallStatus.SUCCEEDED, output, at)
        elif running := _RUNNING.search(heading, 0, 300):
            self._processes[running[1]] = call
        elif _REFUSED.match(said):
            call.finish(CallStatus.REFUSED, "", at)
        elif not said.startswith(("aborted", "write_stdin failed")):
            call.finish(
                CallStatus.FAILED if _FAILED.match(said) else CallStatus.SUCCEEDED, said, at
            )

    def _mcp_result(self, payload: Record, at: datetime | None) -> None:
        result = record_in(payload.get("result"))
        answer = record_in(result.get("Ok"))
        is_failure = "Err" in result or answer.get("isError") is True
        if is_failure and (call := self._calls.pop(text_in(payload.get("call_id")), None)):
            said = text_in(result.get("Err")) or base.content_in(answer.get("content"))
            call.finish(CallStatus.FAILED, said, at)


def _decoded(value: object) -> Record:
    with suppress(orjson.JSONDecodeError):
        return record_in(orjson.loads(value) if isinstance(value, str) else value)
    return {}


def _command(value: object) -> str:
    """Older versions give a list, which is nearly always `bash -lc COMMAND`."""
    if not isinstance(value, list):
        return text_in(value)
    words = [text_in(word) for word in value]
    return words[2] if words[1:2] in (["-lc"], ["-c"]) and len(words) == 3 else shlex.join(words)


def _recognises(record: Record) -> bool:
    return record.get("type") in _LINES and "payload" in record


def _read(records: Iterable[Record]) -> Transcript:
    reader = _Reader()
    for record in records:
        reader.take(record)
    return reader.transcript


def _stored_near(_: Sequence[Path]) -> list[Path]:
    store = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
    return [store / "sessions", store / "archived_sessions"]


def _is_among_projects(path: Path, named: Path) -> bool:
    layout = r"/(?:sessions/\d{4}/\d\d/\d\d|archived_sessions)/rollout-[^/]*$"
    return path != named and re.search(layout, path.as_posix()) is not None


SOURCE = Source(AGENT, "Codex", _recognises, _read, _stored_near, _is_among_projects)
