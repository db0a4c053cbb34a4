"""Claude Code's transcripts: a line for each part of a message."""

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

AGENT = "claude-code"

_USAGE = [
    f"{kind}_tokens" for kind in ("input", "output", "cache_creation_input", "cache_read_input")
]
# Each tool's kind, and the argument that it acts on.
_TOOLS = {
    "Bash": (ToolKind.SHELL, "command"),
    "PowerShell": (ToolKind.SHELL, "command"),
    "Read": (ToolKind.READ, "file_path"),
    "Grep": (ToolKind.READ, "path"),
    "Glob": (ToolKind.READ, "path"),
    "Edit": (ToolKind.EDIT, "file_path"),
    "MultiEdit": (ToolKind.EDIT, "file_path"),
    "Write": (ToolKind.EDIT, "file_path"),
    "NotebookEdit": (ToolKind.EDIT, "notebook_path"),
}
_SIDE_LINES = ("summary", "file-history-snapshot", "queue-operation")
_LINES = frozenset(
    """
    user assistant system attachment progress last-prompt pr-link permission-mode mode ai-title
    custom-title agent-name agent-color agent-setting tag worktree-state bridge-session
    """.split()
).union(_SIDE_LINES)
_WRAPPER = re.compile(
    r"<(system-reminder|command-(?:name|message|args)|local-command-\w+|bash-(?:input|stdout|stderr)"
    r"|task-notification|teammate-message|ide_\w+|[\w-]+-hook)(?: [^<>]*)?>.*?(?:</\1>|\Z)",
    re.DOTALL,
)
# The agent's software ends a notice with a line that says where the task's output is.
_AFTER_A_NOTICE = re.compile(r"(?<=</task-notification>)\n.+")
_COMMAND = re.compile(r"<command-name>\s*/?([^<\s]{1,200})\s*</command-name>")
_ARGUMENTS = re.compile(r"<command-args>(.*?)(?:</command-args>|\Z)", re.DOTALL)
_INTERRUPTED = "[Request interrupted by user"
_NOT_TYPED = "Base directory for this skill:"
_REFUSED = re.compile(r"(?:Error: )?(?:The user doesn't want to|User (?:rejected|denied))")
_CANCELLED = re.compile(
    r"(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel|\[Request interrupted)"
)
# The other errors of a Stop hook are its reasons to keep the agent working, which it means.
_CRASHED = ("Failed with non-blocking", "Failed to run:", "JSON validation failed", "Hook script")
_CRASH_HEADING = "Failed with non-blocking status code:"
_LONGEST_FOLDER_NAME = 200  # Past this, the agent cuts the name and adds a hash.


class _Reader:
    def __init__(self) -> None:
        self.transcript = Transcript(AGENT)
        self._events = self.transcript.events
        self._open: dict[str, tuple[Call, SkillStarted | None]] = {}
        self._stop_crashes: dict[str, Call] = {}
        self._answered_early: dict[str, Call] = {}
        self._seen: set[str] = set()

    def take(self, record: Record) -> None:
        # A fork gives each copied line a new id. The old one tells that it is the same event.
        original = record_in(record.get("forkedFrom")).get("messageUuid")
        self._take(record | {"uuid": original} if original else record)
        if original:
            self.transcript.copied = len(self._events)

    def _take(self, record: Record) -> None:
        kind, message = text_in(record.get("type")), record_in(record.get("message"))
        self.transcript.count(
            kind in _LINES and (bool(message) or kind not in ("user", "assistant"))
        )
        self.transcript.version = self.transcript.version or name_in(record.get("version"))
        if kind == "attachment":
            self._attachment(record, record_in(record.get("attachment")))
        elif kind == "system" and record.get("subtype") == "stop_hook_summary":
            self._stop_summary(record)
        if kind not in ("user", "assistant") or not message:
            return
        transcript = self.transcript
        if not transcript.session_id:
            transcript.is_subagent = record.get("isSidechain") is True
            transcript.branch = name_in(record.get("gitBranch"))
        transcript.session_id = name_in(record.get("sessionId")) or transcript.session_id
        transcript.folder = transcript.folder or text_in(record.get("cwd"))
        uuid = text_in(record.get("uuid")) or stable_id(record.get("timestamp"), message)
        if uuid in self._seen:  # A resumed session may write its earlier lines again.
            return
        self._seen.add(uuid)
        if kind == "user":
            self._from_user(record, message.get("content"), uuid)
        elif not record.get("isApiErrorMessage") and message.get("model") != "<synthetic>":
            self._from_agent(record, message, uuid)

    def _from_agent(self, record: Record, message: Record, uuid: str) -> None:
        at, content = base.time_in(record), message.get("content")
        response_id = text_in(message.get("id")) or uuid
        if text := without_briefings(base.content_in(content)).strip():
            self._events.append(AgentSaid(uuid, at, text, response_id))
        for block in base.blocks_in(content):
            if block.get("type") == "tool_use":
                self._call(block, uuid, at, text_in(record.get("cwd")))
        usage = record_in(message.get("usage"))
        counts = [base.count_in(usage.get(name)) for name in _USAGE]
        tokens = None if counts.count(None) == len(counts) else Tokens(*(n or 0 for n in counts))
        skill = _skill_name(record.get("attributionSkill"))
        self._events.append(Responded(response_id, at, tokens, skill))

    def _call(self, block: Record, uuid: str, at: datetime | None, folder: str) -> None:
        tool, given = name_in(block.get("name")), record_in(block.get("input"))
        kind, argument = _TOOLS.get(tool, (ToolKind.OTHER, ""))
        target = text_in(given.get(argument)) if argument else base.arguments_in(given)
        call_id = text_in(block.get("id"))
        call = Call(call_id, f"{uuid}:{call_id}", at, tool, kind, target, folder)
        # Early versions of the Skill tool named the skill in `command`.
        skill = tool == "Skill" and _skill_name(given.get("skill") or given.get("command"))
        start = SkillStarted(call.key, at, skill) if skill else None
        if early := self._answered_early.pop(call_id, None):
            early.tool, early.kind, early.target, early.folder = tool, kind, target, folder
            self._events += [start] if start and early.status is CallStatus.SUCCEEDED else []
            return
        self._events += [call, start] if start else [call]
        self._open[call_id] = call, start

    def _from_user(self, record: Record, content: object, uuid: str) -> None:
        results = [block for block in base.blocks_in(content) if block.get("type") == "tool_result"]
        for result in results:
            self._result(record, result, uuid)
        is_machine = record.get("isMeta") or record.get("isCompactSummary")
        if not (results or is_machine or record.get("isSidechain") is True):
            self._typed(uuid, base.time_in(record), base.content_in(content).strip())

    def _result(self, record: Record, result: Record, uuid: str) -> None:
        call_id, at = text_in(result.get("tool_use_id")), base.time_in(record)
        call, start = self._open.pop(call_id, (None, None))
        if call is None:  # Its line was damaged or compacted away, or is yet to come.
            call = Call(call_id, "", at, "A tool", ToolKind.OTHER, "")
            self._answered_early[call_id] = call
            self._events.append(call)
        call.key = f"{uuid}:{call_id}"
        call.subagent_id = name_in(record_in(record.get("toolUseResult")).get("agentId"))
        output = base.content_in(result.get("content"))
        if not result.get("is_error"):
            call.finish(CallStatus.SUCCEEDED, output, at)
            return
        if start:
            self._events.remove(start)
        if _REFUSED.match(output):
            call.finish(CallStatus.REFUSED, output.partition("the user said:")[2].strip(), at)
        else:
            is_cancelled = _CANCELLED.match(output)
            call.finish(CallStatus.CANCELLED if is_cancelled else CallStatus.FAILED, output, at)

    def _typed(self, uuid: str, at: datetime | None, text: str) -> None:
        if text.startswith("<local-command-std"):
            self._drop_own_command()
        elif text.startswith(_INTERRUPTED):
            calls = (event for event in reversed(self._events) if isinstance(event, Call))
            last = next(calls, None) if "for tool use" in text[:50] else None
            if not last or last.status is not CallStatus.REFUSED:  # A refusal counts once.
                self._events.append(Interrupted(uuid, at))
        elif text.startswith("<command-") and (command := _COMMAND.search(text)):
            self._drop_own_command()
            arguments = _ARGUMENTS.search(text)
            said = f"/{command[1]} {arguments[1] if arguments else ''}".strip()
            self._events += [PersonSaid(uuid, at, said), SkillStarted(uuid, at, command[1], True)]
        elif not text.startswith(_NOT_TYPED) and (
            said := without_briefings(_WRAPPER.sub("", _AFTER_A_NOTICE.sub("", text))).strip()
        ):
            self._events.append(PersonSaid(uuid, at, said))

    def _drop_own_command(self) -> None:
        """A typed command that the model did not answer is the agent's own, as /clear is."""
        last = self._events[-1] if self._events else None
        if isinstance(last, SkillStarted) and last.is_typed:
            del self._events[-2:]

    def _attachment(self, record: Record, attachment: Record) -> None:
        if attachment.get("type") == "queued_command":
            self._queued(record, attachment)
        elif attachment.get("type") == "hook_non_blocking_error":
            event, error = name_in(attachment.get("hookEvent")), text_in(attachment.get("stderr"))
            crash = self._crash(record, event or "Hook", text_in(attachment.get("command")), error)
            if event.endswith("Stop"):
                self._stop_crashes[error.strip()] = crash

    def _stop_summary(self, record: Record) -> None:
        """Some versions write only this, and others repeat in it the crashes just before it."""
        commands = [text_in(run.get("command")) for run in base.blocks_in(record.get("hookInfos"))]
        errors = record.get("hookErrors")
        for number, error in enumerate(map(text_in, errors) if isinstance(errors, list) else ()):
            if crash := self._stop_crashes.get(error.strip()):
                crash.target = crash.target or _command_behind(error, commands)
            elif error.startswith(_CRASHED):
                self._crash(record, "Stop", _command_behind(error, commands), error, number)
        self._stop_crashes.clear()

    def _crash(self, record: Record, event: str, command: str, error: str, number: int = 0) -> Call:
        uuid, at = text_in(record.get("uuid")) or stable_id(record), base.time_in(record)
        key = f"{uuid}:{number}"
        crash = Call(uuid, key, at, event, ToolKind.HOOK, command, text_in(record.get("cwd")))
        crash.finish(CallStatus.FAILED, error.removeprefix(_CRASH_HEADING).strip(), at)
        self._events.append(crash)
        return crash

    def _queued(self, record: Record, attachment: Record) -> None:
        """What a person typed while the agent was working."""
        is_prompt = attachment.get("commandMode", "prompt") == "prompt"
        is_machine = attachment.get("isMeta") or record.get("isSidechain") is True
        if is_prompt and not is_machine:
            text = base.content_in(attachment.get("prompt")).strip()
            uuid = text_in(record.get("uuid")) or stable_id(record.get("timestamp"), text)
            self._typed(uuid, base.time_in(record), text)


def _command_behind(error: str, commands: list[str]) -> str:
    """Return the only command, or the one whose program and path the error names most."""
    said = set(re.findall(r"[\w-]+", error))

    def named(command: str) -> int:
        parts = [word for n, word in enumerate(command.split()) if n == 0 or "/" in word]
        return len(said.intersection(re.findall(r"[\w-]+", " ".join(parts))))

    scores = {command: named(command) for command in commands}
    best = [command for command, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else ""


def _skill_name(value: object) -> str:
    return name_in(value).lstrip("/").strip()


def _recognises(record: Record) -> bool:
    kind = record.get("type")
    is_message = kind in ("user", "assistant") and "content" in record_in(record.get("message"))
    return is_message or kind in _SIDE_LINES or {"type", "sessionId"} <= record.keys()


def _read(records: Iterable[Record]) -> Transcript:
    reader = _Reader()
    for record in records:
        reader.take(record)
    return reader.transcript


def folder_name(project: Path) -> str:
    """Return the name of the folder in which a project's transcripts are kept."""
    return re.sub(r"[^a-zA-Z0-9]", "-", str(project))[:_LONGEST_FOLDER_NAME]


def _stored_near(folders: Sequence[Path]) -> Iterator[Path]:
    store = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"
    beginnings = tuple(folder_name(folder).lower() for folder in folders)
    return (kept for kept in store.glob("*") if kept.name.lower().startswith(beginnings))


def _is_among_projects(path: Path, named: Path) -> bool:
    below = (folder for folder in path.parents if named in folder.parents)
    # Its store also has a list of every prompt that was ever typed.
    is_history = path.name == "history.jsonl" and path != named
    return is_history or any(re.match(r"-\w|[A-Za-z]--", folder.name) for folder in below)


SOURCE = Source(AGENT, "Claude Code", _recognises, _read, _stored_near, _is_among_projects)
