"""From spans to entries."""

import json
import random
from datetime import timedelta

import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import StatusCode
from sqlalchemy import text

from signalbox.cycle.schedule import read_schedule
from signalbox.model.access import LOCAL_AGENT
from signalbox.model.time import now
from signalbox.otlp.intake import take_in_logs, take_in_traces
from signalbox.otlp.mine_runs import mine_steps
from signalbox.otlp.wire import Encoding
from tests.support.box import Box
from tests.support.otlp import (
    NO_SCRIPT,
    agent_span,
    claude_event,
    hex_of,
    logs,
    span,
    tool_span,
    traces,
)
from tests.support.serving import Server, eventually


def send(box, spans, **resource):
    body = json.dumps(traces(spans, resource)).encode()
    take_in_traces(box.home, body, Encoding.JSON, LOCAL_AGENT)


def turn(trace, conversation, second=0):
    return [
        tool_span(trace, "fails", error=NO_SCRIPT, second=second),
        tool_span(trace, "works", "npm run lint:all", second=second + 2),
        agent_span(trace, conversation, second=second),
    ]


def rows(box, query):
    with box.home.store.read() as db:
        return sorted(map(tuple, db.execute(text(query))))


def findings(box):
    queries = (
        "SELECT run_id, key, body FROM observations",
        "SELECT run_id, agent, first_at, last_at, calls, failed FROM observed_runs",
        "SELECT runs.run_id, text_id, occurred_at FROM notes JOIN runs USING (run_key)",
    )
    return [rows(box, query) for query in queries]


def evidence(box):
    return box.json("registry", "evidence", box.entry().entry_id)


@pytest.mark.slow
def test_the_official_exporter_reports_to_a_server_whose_cycle_raises_one_entry(box):
    box.configure('server.cycle_after = "1s"')
    calling = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "check_stock"}
    with Server(box.path) as server:
        provider = TracerProvider(resource=Resource({"service.name": "shop-agent"}))
        exporter = OTLPSpanExporter(f"{server.url}/v1/traces", compression=Compression.Gzip)
        provider.add_span_processor(BatchSpanProcessor(exporter))
        tracer = provider.get_tracer("shop")
        for number in range(10):
            conversation = {"gen_ai.conversation.id": f"chat-{number % 5}"}
            with (
                tracer.start_as_current_span("invoke_agent", attributes=conversation),
                tracer.start_as_current_span("execute_tool", attributes=calling) as call,
            ):
                if number % 5:
                    call.set_status(StatusCode.ERROR, f"Warehouse API gave no reply in 3{number} s")
        provider.shutdown()
        [entry] = eventually(box.entries)
    assert entry.evidence.signal_count == 4
    assert {(item["agent"], len(item["trace_id"])) for item in evidence(box)} == {
        ("shop-agent", 32)
    }
    assert len(evidence(box)) == 8


def test_spans_that_come_late_twice_and_in_any_order_change_nothing(any_box, tmp_path):
    spans = [one for n in range(6) for one in turn(f"trace-{n}", f"chat-{n % 3}", 10 * n)]
    orderly = Box(tmp_path / "orderly")
    send(orderly, spans)
    mine_steps(orderly.home)
    for one in random.Random(0).sample(spans * 2, 2 * len(spans)):
        send(any_box, [one])
        mine_steps(any_box.home)
    assert findings(any_box) == findings(orderly)
    orderly.close()
    any_box.run(2)
    assert any_box.entry().evidence.signal_count == 3
    assert {item["worked"] for item in evidence(any_box)} == {"npm run lint:all"}


def test_a_failure_counts_before_its_conversation_is_known_and_only_once_after(box):
    send(box, [tool_span(f"trace-{n}", error=NO_SCRIPT) for n in range(4)])
    assert read_schedule(box.home).waiting_since
    box.run(2)
    assert box.entry().evidence.signal_count == 4
    send(box, [agent_span(f"trace-{n}", f"chat-{n % 3}") for n in range(4)])
    box.run(3)
    assert box.entry().evidence.signal_count == 3
    assert {item["run_id"] for item in evidence(box)} == {"chat-0", "chat-1", "chat-2"}


def test_old_steps_go_and_their_findings_stay(box, monkeypatch):
    spans = [one for n in range(3) for one in turn(f"trace-{n}", f"chat-{n}")]
    send(box, spans)
    box.run(2)
    before = findings(box)
    monkeypatch.setattr("signalbox.otlp.mine_runs.now", lambda: now() + timedelta(days=4))
    box.run(3)
    assert rows(box, "SELECT step_id FROM otlp_steps") == []
    assert {item["trace_id"] for item in evidence(box)} == {hex_of(f"trace-{n}") for n in range(3)}
    send(box, spans)
    box.run(4)
    assert findings(box) == before


def test_workspaces_with_the_same_ids_have_their_own_runs(box):
    for workspace in ("bank", "shop"):
        send(box, turn("trace", "chat"), **{"signalbox.workspace": workspace})
    mine_steps(box.home)
    expected = [("bank", "chat"), ("shop", "chat")]
    assert rows(box, "SELECT workspace, run_id FROM observations") == expected
    assert rows(box, "SELECT workspace, run_id FROM observed_runs") == expected


def test_no_attribute_stops_intake_or_a_later_cycle(any_box):
    odd = ["", " ", "\0", "\ud83d", "-" * 5_000, "{", '{"path": ""}', '{"command": []}', "null"]
    odd += ["[" * 2_000, -1, 2**63 - 1, 1e300, True, [], {"cmd": [{}, 1]}, {"path": "\0"}]
    names = ["gen_ai.conversation.id", "gen_ai.tool.name", "gen_ai.tool.call.id", "error.type"]
    names += ["gen_ai.tool.call.arguments", "gen_ai.tool.call.result", "gen_ai.agent.name"]
    for number, value in enumerate(odd):
        sent = [tool_span(f"{number}{name}", also={name: value}, error=NO_SCRIPT) for name in names]
        sent.append(span(str(number), "chat", {"gen_ai.usage.input_tokens": value}))
        for resource in ({}, {"service.name": value}, {"signalbox.workspace": value}):
            send(any_box, sent, **resource)
    mine_steps(any_box.home)
    assert rows(any_box, "SELECT step_id FROM otlp_steps WHERE run_id IS NULL") == []
    assert len(rows(any_box, "SELECT key FROM observations")) > len(odd)


def test_claude_codes_log_events_raise_an_entry(box):
    failed = {"tool_name": "Bash", "success": "false", "error": NO_SCRIPT}
    failed["tool_input"] = json.dumps({"command": "npm run lint"})
    events = [claude_event(f"session-{n}", "tool_result", **failed) for n in range(3)]
    take_in_logs(box.home, json.dumps(logs(events * 2)).encode(), Encoding.JSON, LOCAL_AGENT)
    box.run(2)
    assert [item["agent"] for item in evidence(box)] == ["claude-code"] * 3
