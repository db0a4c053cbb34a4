"""Gemini CLI's chats: a header and then messages, or in older versions one document."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from signalbox.agent.brief_text import without_briefings
from signalbox.transcripts.events import (
    AgentSaid,
    Call,
    CallStatus,
    Event,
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

AGENT = "gemini"

_TOOLS = {
    "run_shell_command": (ToolKind.SHELL, "command"),
    "read_file": (ToolKind.READ, "file_path"),
    "list_directory": (ToolKind.READ, "dir_path"),
    "grep_search": (ToolKind.READ, "dir_path"),
    "glob": (ToolKind.READ, "dir_path"),
    "replace": (ToolKind.EDIT, "file_path"),
    "write_file": (ToolKind.EDIT, "file_path"),
}
_MESSAGES = ("user", "gemini", "info", "warning", "error")
_NOT_TYPED = ("/", "?", "<session_context>", "<hook_context>")
_WRAPPER = re.compile(r"</?untrusted_context>")
_HEADING = re.compile(r"(?s)\A(?:Command: .*?\nDirectory: [^\n]*\n)?Output: ")
# Only the closing lines are the agent's own. A command's output may hold "Exit Code:" too.
_FOOTING = re.compile(
    r"(?:\n(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*){1,5}\Z"
)
_EXIT = re.compile(r"\nExit Code: -?[1-9]")


def _recognises(record: Record) -> bool:
    return {"sessionId", "projectHash"} <= record.keys()


def _read(records: Iterable[Record]) -> Transcript:
    header, messages = _replayed(records)
    transcript = Transcript(
        AGENT,
        session_id=name_in(header.get("sessionId")),
        own_id=name_in(header.get("sessionId")),
        is_subagent=header.get("kind") == "subagent",
        folder_hash=name_in(header.get("projectHash")),
    )
    for message in messages:
        transcript.count(message.get("type") in _MESSAGES)
        transcript.events += _events_of(message, transcript)
    return transcript


def _replayed(records: Iterable[Record]) -> tuple[Record, list[Record]]:
    """Return the header and the messages as they stand after every update and rewind."""
    header: Record = {}
    messages: dict[str, Record] = {}
    for number, record in enumerate(records):
        if "$rewindTo" in record:
            ids = list(messages)
            if (target := text_in(record["$rewindTo"])) in messages:
                messages = {name: messages[name] for name in ids[: ids.index(target)]}
        elif "$set" in record or _recognises(record):
            header |= (update := record_in(record.get("$set")) or record)
            if "messages" in update:
                messages = {text_in(m.get("id")): m for m in base.blocks_in(update["messages"])}
        else:
            messages[text_in(record.get("id")) or str(number)] = record
    return header, list(messages.values())


def _events_of(message: Record, transcript: Transcript) -> Iterator[Event]:
    event_id = base.call_key(transcript.own_id, text_in(message.get("id")))
    blocks = message.get("displayContent") or message.get("content")
    at, text = base.time_in(message), without_briefings(base.content_in(blocks)).strip()
    match message.get("type"):
        case "user" if text and not transcript.is_subagent and not text.startswith(_NOT_TYPED):
            yield PersonSaid(event_id, at, text)
        case "info" if text.startswith("Request cancelled"):
            yield Interrupted(event_id, at)
        case "gemini":
            yield from [AgentSaid(event_id, at, text, event_id)] if text else []
            for made in base.blocks_in(message.get("toolCalls")):
                yield (call := _call(made, transcript.own_id, at))
                skill = name_in(record_in(made.get("args")).get("name"))
                if call.tool == "activate_skill" and skill:
                    yield SkillStarted(call.key, at, skill)
            yield Responded(event_id, at, _tokens(record_in(message.get("tokens"))))
        case _:
            pass


def _call(made: Record, session_id: str, at: datetime | None) -> Call:
    tool, given = name_in(made.get("name")), record_in(made.get("args"))
    kind, argument = _TOOLS.get(tool, (ToolKind.OTHER, ""))
    path = given.get(argument) or given.get("absolute_path") or given.get("path")
    target = text_in(path) if argument else base.arguments_in(given)
    folder = text_in(given.get("dir_path")) if kind is ToolKind.SHELL else ""
    call_id = text_in(made.get("id"))
    call = Call(call_id, base.call_key(session_id, call_id), at, tool, kind, target, folder)
    answers = (
        record_in(each.get("functionResponse")) for each in base.blocks_in(made.get("result"))
    )
    response = record_in(next(answers, {}).get("response"))
    said = _WRAPPER.sub("", text_in(response.get("error") or response.get("output"))).strip()
    ended_at, status = base.time_in(made), made.get("status")
    if "User denied execution" in said[:200]:
        call.finish(CallStatus.REFUSED, "", ended_at)
    elif status == "error" or "denied by policy" in said[:200]:
        call.finish(CallStatus.FAILED, said or text_in(made.get("resultDisplay")), ended_at)
    elif status == "cancelled":
        call.finish(CallStatus.CANCELLED, "", ended_at)
    elif status == "success" and kind is not ToolKind.SHELL:
        call.finish(CallStatus.SUCCEEDED, said, ended_at)
    elif status == "success" and said:  # So is a command that failed.
        footing = _FOOTING.search(said, max(len(said) - 1000, 0))
        output = _HEADING.sub("", said[: footing.start()] if footing else said)
        has_failed = footing and _EXIT.search(footing[0])
        call.finish(CallStatus.FAILED if has_failed else CallStatus.SUCCEEDED, output, ended_at)
    return call


def _tokens(used: Record) -> Tokens | None:
    told = map(used.get, ("input", "cached", "output", "thoughts"))
    given, cached, output, thoughts = (base.count_in(count) or 0 for count in told)
    return Tokens(max(given - cached, 0), output + thoughts, cache_read=cached) if used else None


def _complete(transcript: Transcript, path: Path) -> None:
    """A chat names neither its project nor its parent: the folders above it do."""
    if transcript.is_subagent and path.parent.name != "chats":
        transcript.session_id = path.parent.name
    for chats in (folder for folder in path.parents if folder.name == "chats"):
        with suppress(OSError, UnicodeError):
            transcript.folder = (chats.parent / ".project_root").read_text("utf-8").strip()
    for call in transcript.calls:
        call.folder = os.path.join(transcript.folder, call.folder).rstrip("/")


def _stored_near(_: Sequence[Path]) -> Iterator[Path]:
    return Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser().glob(".gemini/tmp/*/chats")


def _is_among_projects(path: Path, named: Path) -> bool:
    return any(chats.name == "chats" and named in chats.parent.parents for chats in path.parents)


SOURCE = Source(
    AGENT, "Gemini CLI", _recognises, _read, _stored_near, _is_among_projects, _complete
)
