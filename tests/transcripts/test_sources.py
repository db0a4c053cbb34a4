import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signalbox.transcripts.events import CallStatus, PersonSaid, Responded, SkillStarted
from signalbox.transcripts.reader import parse_transcript
from signalbox.transcripts.skill_runs import skill_uses_of, total_tokens
from signalbox.transcripts.sources.base import UnknownFormatError
from signalbox.transcripts.turns import turns_of
from tests.support.other_agents import codex, codex_ran, copilot, copilot_ran
from tests.support.transcripts import exchange, jsonl, long


def read(records):
    return parse_transcript(jsonl(records).splitlines())


def outcomes(records):
    return [(call.target, call.status, call.output.strip()) for call in read(records).calls]


def output(call_id, text):
    return "response_item", {"type": "function_call_output", "call_id": call_id, "output": text}


def asking(call_id, name, **arguments):
    said = {"name": name, "call_id": call_id, "arguments": json.dumps(arguments)}
    return "response_item", {"type": "function_call"} | said


@pytest.mark.parametrize(("agent", "ran"), [(codex, codex_ran), (copilot, copilot_ran)])
def test_a_commands_exit_code_decides_whether_it_failed(agent, ran):
    records = agent(*ran("make", "No rule", 2), *ran("echo", "Process exited with code 1"))
    assert outcomes(records) == [
        ("make", CallStatus.FAILED, "No rule"),
        ("echo", CallStatus.SUCCEEDED, "Process exited with code 1"),
    ]
    assert (read(records).agent, read(records).folder) == (agent.__name__, "/app")


def test_a_codex_command_that_ends_later_fails_under_its_own_name():
    records = codex(
        asking("a", "exec_command", cmd="make all"),
        output("a", "Wall time: 30 seconds\nProcess running with session ID 7\nOutput:\n"),
        asking("b", "write_stdin", session_id=7),
        output("b", "Wall time: 2 seconds\nProcess exited with code 2\nOutput:\nNo rule"),
    )
    assert outcomes(records) == [
        ("make all", CallStatus.CANCELLED, ""),
        ("make all", CallStatus.FAILED, "No rule"),
    ]


def test_codex_tells_refusals_older_shells_and_mcp_errors():
    older = json.dumps({"output": "No rule", "metadata": {"exit_code": 2}})
    ended = {"type": "mcp_tool_call_end", "call_id": "c", "result": {"Err": "Server is down"}}
    records = codex(
        *[asking("a", "exec_command", cmd="rm -r x"), output("a", "exec command rejected by user")],
        *[asking("b", "shell", command=["bash", "-lc", "make"]), output("b", older)],
        *[asking("c", "find", q="x"), ("event_msg", ended), output("c", "Server is down")],
    )
    assert outcomes(records) == [
        ("rm -r x", CallStatus.REFUSED, ""),
        ("make", CallStatus.FAILED, "No rule"),
        ("q: x", CallStatus.FAILED, "Server is down"),
    ]


def test_codex_counts_cached_input_apart_and_a_repeated_count_once():
    usage = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 5}
    info = {"last_token_usage": usage, "total_token_usage": usage}
    events = read(codex(*[("event_msg", {"type": "token_count", "info": info})] * 2)).events
    assert total_tokens(e for e in events if isinstance(e, Responded)) == (40, 5, 0, 60)


def test_only_the_person_asks_in_codex_and_a_skill_starts_once():
    injected = {"type": "message", "role": "user", "content": [{"text": "# AGENTS.md"}]}
    records = codex(
        ("event_msg", {"type": "user_message", "message": "Ship it"}),
        ("response_item", injected),
        *codex_ran("sed -n 1,200p .agents/skills/deploy/SKILL.md"),
        *codex_ran("sed -n 200,400p .agents/skills/deploy/SKILL.md"),
        ("event_msg", {"type": "agent_message", "message": long("Shipped.")}),
    )
    events = read(records).events
    assert [turn.text for turn in turns_of(events)] == [f"Q: Ship it\n\nA: {long('Shipped.')}"]
    assert [use.skill for use in skill_uses_of(events)] == ["deploy"]


def test_copilot_tells_refusals_injections_and_skills():
    denial = {"kind": "denied-interactively-by-user", "feedback": "Not on Fridays"}
    start, end = copilot_ran("deploy", "Denied", 1)
    records = copilot(
        ("user.message", {"content": "Ship it"}),
        ("user.message", {"content": "The skill's text", "source": "skill-deploy"}),
        ("skill.invoked", {"name": "deploy"}),
        *[start, ("permission.completed", start[1] | {"result": denial}), end],
    )
    said, skill, _ = read(records).events
    assert (type(said), said.text, type(skill), skill.skill) == (
        PersonSaid,
        "Ship it",
        SkillStarted,
        "deploy",
    )
    assert outcomes(records) == [("deploy", CallStatus.REFUSED, "Not on Fridays")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"speaker": "robot"}\n', "no known format"),
        (b"Dear diary\n", "not JSON Lines"),
        (jsonl(exchange("Why?", "So.")).decode().encode("utf-16"), "UTF-8"),
    ],
)
def test_what_is_no_transcript_is_refused_with_the_cause(content, cause):
    with pytest.raises(UnknownFormatError, match=cause):
        parse_transcript(content.splitlines(keepends=True))


@given(st.data(), st.sampled_from([(codex, codex_ran), (copilot, copilot_ran)]))
def test_no_field_of_any_type_costs_the_next_call(data, source):
    agent, ran = source
    records = agent(*ran("make", "No rule", 2), *ran("make all"))
    for record in records[1:3]:
        holder = data.draw(st.sampled_from([record, record.get("payload") or record["data"]]))
        odd = st.sampled_from([None, 7, True, "\0", [], [[]], {}, {"type": {}}])
        holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(odd)
    assert outcomes(records)[-1] == ("make all", CallStatus.SUCCEEDED, "")
