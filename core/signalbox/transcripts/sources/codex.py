"""Codex CLI's rollouts: lines of `{type, payload}`."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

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

AGENT = "codex"

_LINES = ("session_meta", "response_item", "event_msg", "turn_context")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REFUSED = re.compile(
    r".{0,80}(?:command|patch) rejected by user|.{0,80}Rejected\(\"rejected by user"
)
_FAILED = re.compile(r"apply_patch verification failed|\w+ failed\b|unsupported call|failed to ")
_OTHER_LINES = ("compacted", "world_state", "token_usage_record", "inter_agent_communication")
_OTHER_PAYLOADS = re.compile(
    r"message|reasoning|additional_tools|compaction|item_started|error|ghost_snapshot"
    r"|(?:task|turn|thread|context|web_search|tool_search|patch_apply|exec_command|agent|collab"
    r"|image|view_image|mcp|guardian|entered|exited)_\w+"
)
_OTHER_ITEMS = re.compile(r"Reasoning|Plan|WebSearch|Image\w+|\w+Compaction|Collab\w+|SubAgent\w+")
_LONGEST_SCRIPT = 2_000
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
        self._script: Call | None = None
        self._said: set[str] = set()
        self._is_a_review = False

    def take(self, record: Record) -> None:
        payload, at = record_in(record.get("payload")), base.time_in(record)
        kind, is_known = record.get("type"), True
        if kind == "event_msg":
            is_known = self._event(payload, at)
        elif kind == "response_item":
            is_known = self._response_item(payload, at)
        elif kind == "turn_context":
            self._folder = text_in(payload.get("cwd")) or self._folder
        elif kind == "session_meta" and not self._own_id:  # A fork goes on to replay its parent's.
            self._begin(payload)
        self.transcript.count(is_known and kind in (*_LINES, *_OTHER_LINES))

    def _event(self, payload: Record, at: datetime | None) -> bool:
        """Take in something that Codex showed, and return whether its type is known."""
        match kind := text_in(payload.get("type")):
            case "user_message" | "agent_message":
                self._message(text_in(payload.get("message")), at, kind == "user_message")
            case "item_completed":
                return self._item(record_in(payload.get("item")), at)
            case "turn_aborted" if payload.get("reason") in (None, "interrupted"):
                self._events.append(Interrupted(stable_id(self._own_id, at), at))
            case "token_count":
                self._usage(record_in(payload.get("info")), at)
            case "mcp_tool_call_end":
                self._mcp_result(payload, at)
            case _:
                return bool(_OTHER_PAYLOADS.fullmatch(kind))
        return True

    def _response_item(self, payload: Record, at: datetime | None) -> bool:
        """Take in something that the model saw or wrote, and return whether its type is known."""
        match kind := text_in(payload.get("type")):
            case "function_call" | "custom_tool_call":
                self._call(payload, at)
            case "function_call_output" | "custom_tool_call_output":
                self._result(payload, at)
            case "message" if payload.get("role") == "user":
                if named := _SKILL_NAMED.match(text := base.content_in(payload.get("content"))):
                    self._start(stable_id(at, text), at, named[1].strip())
            case _:
                return bool(_OTHER_PAYLOADS.fullmatch(kind))
        return True

    def _begin(self, meta: Record) -> None:
        transcript, git = self.transcript, record_in(meta.get("git"))
        subagent = record_in(meta.get("source")).get("subagent")
        spawned = record_in(record_in(subagent).get("thread_spawn"))
        self._own_id, self._folder = name_in(meta.get("id")), text_in(meta.get("cwd"))
        self._is_a_review = record_in(subagent).get("other") == "guardian"
        # Newer versions name the topmost session, and all name the one just above.
        above = [
            meta.get("session_id"),
            meta.get("parent_thread_id"),
            spawned.get("parent_thread_id"),
        ]
        parents = [name for name in map(name_in, above) if name not in ("", self._own_id)]
        transcript.is_subagent = bool(subagent or meta.get("parent_thread_id"))
        transcript.session_id = parents[0] if parents and transcript.is_subagent else self._own_id
        transcript.own_id, transcript.folder = self._own_id, self._folder
        transcript.version = name_in(meta.get("cli_version"))
        transcript.repository_url = text_in(git.get("repository_url"))
        transcript.commit, transcript.branch = map(name_in, map(git.get, ("commit_hash", "branch")))

    def _message(self, said: str, at: datetime | None, is_typed: bool) -> None:
        text = without_briefings(said).strip()
        # Messages have no id, and a fork replays them under new times.
        before = next((e.key for e in reversed(self._events) if isinstance(e, Call)), self._own_id)
        event_id = stable_id(before, text, length=32)
        if not text or self._is_a_review or event_id in self._said:
            return
        self._said.add(event_id)  # Some versions tell a message both as an event and as an item.
        if not is_typed:
            self._events.append(AgentSaid(event_id, at, text, event_id))
        elif not self.transcript.is_subagent:
            self._events.append(PersonSaid(event_id, at, text))
            self._skills.clear()

    def _item(self, item: Record, at: datetime | None) -> bool:
        """Take in a finished step of a turn, and return whether its type is known."""
        output = text_in(item.get("aggregated_output") or item.get("stderr"))
        has_failed = item.get("status") == "failed"
        match item.get("type"):
            case "UserMessage" | "AgentMessage" as kind:
                self._message(base.content_in(item.get("content")), at, kind == "UserMessage")
                return True
            case "CommandExecution":
                call = self._call_of(
                    item, "exec_command", ToolKind.SHELL, _command(item.get("command")), at
                )
                call.folder = _folder(text_in(item.get("cwd"))) or call.folder
                has_failed = has_failed or bool(item.get("exit_code"))
            case "FileChange":
                path = text_in(next(iter(record_in(item.get("changes"))), ""))
                call = self._call_of(item, "apply_patch", ToolKind.EDIT, path, at)
            case "McpToolCall":
                tool = "__".join(["mcp", name_in(item.get("server")), name_in(item.get("tool"))])
                given = base.arguments_in(record_in(item.get("arguments")))
                call = self._call_of(item, tool, ToolKind.OTHER, given, at)
                error, result = record_in(item.get("error")), record_in(item.get("result"))
                output = text_in(error.get("message")) or base.content_in(result.get("content"))
            case kind:
                return bool(_OTHER_ITEMS.fullmatch(text_in(kind)))
        if item.get("status") == "declined":
            call.finish(CallStatus.REFUSED, "", at)
        elif has_failed or item.get("status") == "completed" or item.get("exit_code") == 0:
            call.finish(CallStatus.FAILED if has_failed else CallStatus.SUCCEEDED, output, at)
        return True

    def _call_of(
        self, item: Record, tool: str, kind: ToolKind, target: str, at: datetime | None
    ) -> Call:
        """Return the call that the item ends. One that a script made is known only by its item."""
        call_id = text_in(item.get("id"))
        if call := self._calls.get(call_id):
            return call
        began = self._script.at if self._script else at
        if self._script:  # It completes whatever happens, so its own calls stand for it.
            self._events.remove(self._script)
            self._script = None
        key = base.call_key(self._own_id, call_id)
        return self._add(Call(call_id, key, began, tool, kind, target, self._folder))

    def _usage(self, info: Record, at: datetime | None) -> None:
        if last := record_in(info.get("last_token_usage")):
            names = ("input", "output", "cache_write_input", "cached_input")
            given, output, *cached = (base.count_in(last.get(f"{n}_tokens")) or 0 for n in names)
            tokens = Tokens(max(given - sum(cached), 0), output, *cached)
            # The same totals again are a repeat, which comes with news of rate limits.
            self._events.append(Responded(str(info.get("total_token_usage") or at), at, tokens))

    def _call(self, payload: Record, at: datetime | None) -> None:
        call_id, given = text_in(payload.get("call_id")), base.decoded(payload.get("arguments"))
        tool = "__".join(
            filter(None, (name_in(payload.get(part)) for part in ("namespace", "name")))
        )
        kind, target, folder = ToolKind.OTHER, base.arguments_in(given), self._folder
        if command := _command(given.get("cmd") or given.get("command")):
            kind, target, folder = ToolKind.SHELL, command, text_in(given.get("workdir")) or folder
        elif tool == "exec":
            target = text_in(payload.get("input"))[:_LONGEST_SCRIPT]
        elif patched := base.PATCHED.search(text_in(payload.get("input") or given.get("input"))):
            kind, target = ToolKind.EDIT, patched[1]
        elif tool == "write_stdin" and (
            running := self._processes.get(str(given.get("session_id")))
        ):
            kind, target, folder = ToolKind.SHELL, running.target, running.folder
        key = base.call_key(self._own_id, call_id)
        call = self._add(Call(call_id, key, at, tool, kind, target, folder))
        self._script = call if tool == "exec" and kind is ToolKind.OTHER else None

    def _add(self, call: Call) -> Call:
        self._calls[call.call_id] = call
        self._events.append(call)
        if call.kind is ToolKind.SHELL and (read := _SKILL_READ.match(call.target)):
            self._start(call.key, call.at, read[1])
        return call

    def _start(self, event_id: str, at: datetime | None, skill: str) -> None:
        if skill.strip() and skill not in self._skills:  # A long skill is read in several pieces.
            self._skills.add(skill)
            self._events.append(SkillStarted(event_id, at, skill))

    def _result(self, payload: Record, at: datetime | None) -> None:
        call = self._calls.get(text_in(payload.get("call_id")))
        if not call or call.status is not CallStatus.UNFINISHED:
            return
        said = base.content_in(payload.get("output"))
        heading, _, output = said.partition("\nOutput:\n")
        if said.startswith('{"output"') and (older := base.decoded(said)):
            heading = f"Exit code: {record_in(older.get('metadata')).get('exit_code')}"
            output = text_in(older.get("output"))
        if ended := _EXIT.search(heading, 0, 300):
            call.finish(CallStatus.FAILED if int(ended[1]) else CallStatus.SUCCEEDED, output, at)
        elif running := _RUNNING.search(heading, 0, 300):
            self._processes[running[1]] = call
            call.finish(CallStatus.CANCELLED, output, at)
        elif _REFUSED.match(said):
            call.finish(CallStatus.REFUSED, "", at)
        elif said.startswith(("aborted", "write_stdin failed", "Script running")):
            call.finish(CallStatus.CANCELLED, "", at)
        elif _FAILED.match(said):
            call.finish(CallStatus.FAILED, output or said, at)
        elif call.kind is not ToolKind.SHELL and "tools.exec_command" not in call.target:
            call.finish(CallStatus.SUCCEEDED, said, at)  # Only an exit code says so of a command.

    def _mcp_result(self, payload: Record, at: datetime | None) -> None:
        result = record_in(payload.get("result"))
        answer = record_in(result.get("Ok"))
        is_failure = "Err" in result or answer.get("isError") is True
        if is_failure and (call := self._calls.get(text_in(payload.get("call_id")))):
            said = text_in(result.get("Err")) or base.content_in(answer.get("content"))
            call.finish(CallStatus.FAILED, said, at)


def _command(value: object) -> str:
    """Older versions give a list, which is nearly always `bash -lc COMMAND`."""
    if not isinstance(value, list):
        return text_in(value)
    words = [text_in(word) for word in value]
    is_a_script = len(words) > 2 and words[-2].lower() in ("-lc", "-c", "-command")
    is_a_shell = is_a_script and re.search(r"(?:sh|powershell)(?:\.exe)?$", words[0])
    return words[-1] if is_a_shell else shlex.join(words)


def _folder(url: str) -> str:
    if not url.startswith("file:"):
        return url
    return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(url.removeprefix("file://")))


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
