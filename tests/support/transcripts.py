"""Builders of Claude Code transcripts and of registry entries to recall. Model-written."""

import itertools
import json
from datetime import timedelta

from signalbox.mining.findings import Miner, Setting
from signalbox.mining.rules import rules_of
from signalbox.model.entry import Evidence, Severity
from signalbox.store import observed_runs
from signalbox.transcripts.reader import parse_transcript
from tests.support.signals import at

_numbers = itertools.count(1)


def long(text):
    """Padded to the length that is indexed, with words that no search finds."""
    return text + " And so it is." * 12


def line(kind, content, second=0, session="s1", message=None, **fields):
    return {
        "parentUuid": None,
        "type": kind,
        "uuid": f"uuid-{next(_numbers)}",
        "sessionId": session,
        "timestamp": (at(0) + timedelta(seconds=second)).isoformat(),
        "message": {"role": kind, "content": content} | (message or {}),
    } | fields


def human(text, **fields):
    return line("user", text, **fields)


def typed(command, arguments="", **fields):
    name = f"<command-message>{command}</command-message>\n<command-name>/{command}</command-name>"
    return human(f"{name}\n<command-args>{arguments}</command-args>", **fields)


def assistant(said, message_id=None, tokens=(0, 0, 0, 0), **fields):
    kinds = ("input", "output", "cache_creation_input", "cache_read_input")
    usage = {f"{kind}_tokens": count for kind, count in zip(kinds, tokens, strict=True)}
    block = {"type": "text", "text": said} if isinstance(said, str) else said
    message = {"id": message_id or f"msg-{next(_numbers)}", "usage": usage}
    return line("assistant", [block], message=message, **fields)


def call(tool, call_id="call", **given):
    return {"type": "tool_use", "id": call_id, "name": tool, "input": given}


def result(output, call_id="call", is_error=True, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": output}
    return line("user", [block | {"is_error": is_error}], **fields)


def exchange(question, answer, **fields):
    return [human(question, **fields), assistant(long(answer), **fields)]


def failing(output, tool="Bash", **fields):
    return [assistant(call(tool), **fields), result(output, **fields)]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def parsed(records):
    return parse_transcript(jsonl(records).splitlines()).events


def ran(command, output="", failed=False, tool="Bash", **fields):
    """A call and its result. For a tool other than Bash, `command` is its path."""
    call_id, argument = f"call-{next(_numbers)}", "command" if tool == "Bash" else "file_path"
    said = f"Exit code 1\n{output}" if failed and tool == "Bash" else output
    return [
        assistant(call(tool, call_id, **{argument: command}), cwd="/app", **fields),
        result(said, call_id, failed, cwd="/app", **fields),
    ]


def found_in(*calls):
    """The findings of one transcript."""
    transcript = parse_transcript(jsonl(record for one in calls for record in one).splitlines())
    setting = Setting(rules_of(), transcript.folder, {}, at(0))
    return [seen for seen in Miner(transcript, setting).findings() if seen.note]


def write_sessions(box, *sessions, day=0, folder="projects"):
    """A transcript for each list of calls, each a few seconds long."""
    for calls in sessions:
        name = f"session-{next(_numbers)}"
        records = [
            human("Tidy the parser", cwd="/app"),
            *(record for one in calls for record in one),
        ]
        for second, record in enumerate(records):
            moment = at(day) + timedelta(seconds=10 * second)
            records[second] = record | {
                "sessionId": name,
                "uuid": f"{name}-{second}",
                "timestamp": moment.isoformat(),
            }
        box.write(f"{folder}/{name}.jsonl", jsonl(records))
    return box.path / folder


def register(home, summary, severity="MEDIUM", day=0, subject=None, examples=()):
    from signalbox.recall.refresh import refresh_patterns
    from signalbox.registry import writes

    with home.store.write() as db:
        entry = writes.register(
            home,
            db,
            subject=subject or f"group:{next(_numbers)}",
            dimension="tsg_gap",
            summary=summary,
            severity=Severity(severity),
            evidence=Evidence(
                signal_count=3, time_window="7d", first_seen=at(0), last_seen=at(day)
            ),
            examples=examples,
            at=at(day),
        )
    refresh_patterns(home)
    return entry


def stored_findings(home):
    with home.store.read() as db:
        return [one.seen for one in observed_runs.read(db) if one.seen.note]


def told(wish):
    """The calls of a session in which a person says this after the agent has begun."""
    return [ran("ls"), [human(wish)]]


NO_LINT = 'npm error Missing script: "lint"'
STUMBLES = [ran("npm run lint", NO_LINT, failed=True), ran("npm run check")]
CLEAN = [ran("npm run check")]
WISHES = ["Always use pnpm, never npm.", "No, use pnpm and not npm", "Don't use npm, use pnpm"]


def refused(command, reason=""):
    said = "The user doesn't want to proceed with this tool use. The tool use was rejected."
    said += f" To tell you how to proceed, the user said:\n{reason}" if reason else ""
    asking, answer = ran(command)
    answer["message"]["content"][0] |= {"content": said, "is_error": True}
    return [asking, answer]
