"""The sample sessions, written out as each agent would have recorded them."""

import json
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from signalbox.admin.demo.samples import SAMPLES
from signalbox.model.time import format_time

FOLDER = "transcripts"

_PROJECT = "/srv/shop"
_THINKING = timedelta(seconds=14)
_TOKENS_IN, _TOKENS_OUT, _TOKENS_CACHED = 400, 160, 110_000
_REFUSED = -1
_REFUSAL = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "To tell you how to proceed, the user said:\n"
)

Record = dict[str, object]


class _Call(NamedTuple):
    call_id: str
    command: str
    exit_code: int
    output: str
    asked_at: str
    answered_at: str


class _Session(NamedTuple):
    name: str
    started_at: str
    request: str
    skill: str | None
    calls: list[_Call]


def deliver(folder: Path, start: datetime, until: datetime) -> Path:
    """Write the sessions that had taken place by then, and give their folder."""
    script = tomllib.loads((SAMPLES / "sessions.toml").read_text(encoding="utf-8"))
    for number, planned in enumerate(script["sessions"], 1):
        agent, at = planned["agent"], start + timedelta(days=planned["day"])
        path = folder / FOLDER / agent / f"session-{number}.jsonl"
        if at > until or path.exists():
            continue
        session = _Session(path.stem, format_time(at), planned["ask"], planned.get("skill"), [])
        for command, code, output, seconds in (
            c for s in planned["steps"] for c in script["steps"][s]
        ):
            asked, at = at + _THINKING, at + _THINKING + timedelta(seconds=seconds)
            name = f"{session.name}-call-{len(session.calls)}"
            session.calls.append(
                _Call(name, command, code, output, format_time(asked), format_time(at))
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps(record) + "\n" for record in _FORMATS[agent](session))
        path.write_text("".join(lines), encoding="utf-8")
    return folder / FOLDER


def _claude_code(session: _Session) -> Iterator[Record]:
    def line(role: str, uuid: str, at: str, content: object, **more: object) -> Record:
        where = {"sessionId": session.name, "cwd": _PROJECT, "uuid": uuid, "timestamp": at}
        return {"type": role, **where, "message": {"role": role, "content": content, **more}}

    typed = f"<command-name>/{session.skill}</command-name>"
    typed += f"<command-args>{session.request}</command-args>"
    yield line(
        "user", session.name, session.started_at, typed if session.skill else session.request
    )
    usage = {"input_tokens": _TOKENS_IN, "output_tokens": _TOKENS_OUT}
    usage["cache_read_input_tokens"] = _TOKENS_CACHED
    for name, command, code, output, asked_at, answered_at in session.calls:
        use = {"type": "tool_use", "id": name, "name": "Bash", "input": {"command": command}}
        yield line("assistant", f"{name}-use", asked_at, [use], id=name, usage=usage)
        said = {0: "", _REFUSED: _REFUSAL}.get(code, f"Exit code {code}\n") + output
        result = {
            "type": "tool_result",
            "tool_use_id": name,
            "content": said,
            "is_error": code != 0,
        }
        yield line("user", f"{name}-result", answered_at, [result])


def _codex(session: _Session) -> Iterator[Record]:
    def line(kind: str, at: str, **payload: object) -> Record:
        return {"timestamp": at, "type": kind, "payload": payload}

    yield line("session_meta", session.started_at, id=session.name, cwd=_PROJECT)
    yield line("event_msg", session.started_at, type="user_message", message=session.request)
    for number, (name, command, code, output, asked_at, answered_at) in enumerate(session.calls, 1):
        call = {"name": "exec_command", "arguments": json.dumps({"cmd": command}), "call_id": name}
        yield line("response_item", asked_at, type="function_call", **call)
        said = f"Process exited with code {code}\nOutput:\n{output}"
        yield line(
            "response_item", answered_at, type="function_call_output", call_id=name, output=said
        )
        used = {"input_tokens": _TOKENS_IN + _TOKENS_CACHED, "output_tokens": _TOKENS_OUT}
        used["cached_input_tokens"] = _TOKENS_CACHED
        total = {kind: count * number for kind, count in used.items()}
        info = {"last_token_usage": used, "total_token_usage": total}
        yield line("event_msg", answered_at, type="token_count", info=info)


def _copilot(session: _Session) -> Iterator[Record]:
    def line(kind: str, at: str, **data: object) -> Record:
        return {"type": kind, "id": f"{session.name}-{kind}-{at}", "timestamp": at, "data": data}

    yield line(
        "session.start", session.started_at, sessionId=session.name, context={"cwd": _PROJECT}
    )
    yield line("user.message", session.started_at, content=session.request)
    for name, command, code, output, asked_at, answered_at in session.calls:
        call = {"toolCallId": name, "toolName": "bash", "arguments": {"command": command}}
        yield line("tool.execution_start", asked_at, **call)
        result = {"content": f"{output}\n<shellId: 0 completed with exit code {code}>"}
        yield line(
            "tool.execution_complete", answered_at, toolCallId=name, success=True, result=result
        )


_FORMATS = {"claude-code": _claude_code, "codex": _codex, "copilot": _copilot}
