"""What the real Codex and Copilot send as judges. `.ci/run` installs them from npm."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from pydantic import BaseModel

from signalbox.llm import connect
from signalbox.settings import Settings

pytestmark = pytest.mark.slow
MESSAGE = {
    "type": "message",
    "role": "assistant",
    "content": [{"type": "output_text", "text": "42"}],
}
RESPONSE = [
    {"type": "response.output_item.done", "item": MESSAGE},
    {"type": "response.completed", "response": {"id": "r1"}},
]
COMPLETION = [
    {"choices": [{"index": 0, "delta": {"role": "assistant", "content": "42"}}]},
    {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
]


@pytest.fixture
def provider():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(self.rfile.read(int(self.headers["content-length"])).decode())
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in RESPONSE if self.path.endswith("/responses") else COMPLETION:
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def ask(*command):
    if not (folder := os.environ.get("TEST_AGENTS_BIN")):
        pytest.skip("TEST_AGENTS_BIN is not set")
    judge = {"command": [str(Path(folder, command[0])), *command[1:]]}
    return connect(Settings(judge=judge)).ask("What is six times seven?", BaseModel).text.strip()


def tools_in(part):
    if isinstance(part, dict):
        return [*(part.get("tools") or ()), *tools_in(list(part.values()))]
    return [tool for each in part for tool in tools_in(each)] if isinstance(part, list) else []


def test_codex_asks_the_users_own_provider_and_offers_no_tool(provider):
    home = Path.home() / ".codex"
    home.mkdir()
    (home / "config.toml").write_text(
        f'model_provider = "ours"\n[model_providers.ours]\nname = "ours"\n'
        f'base_url = "{provider.url}"\n'
        f'[mcp_servers.files]\ncommand = "touch"\nargs = ["{home / "started"}"]\n'
    )
    assert ask("codex", "exec") == "42"
    [request] = provider.requests
    assert "six times seven" in request
    assert tools_in(json.loads(request)) == []
    assert not (home / "started").exists()
    assert not list(home.rglob("rollout-*"))


def test_copilot_offers_no_tool_and_saves_no_session(provider, monkeypatch):
    monkeypatch.setenv("COPILOT_PROVIDER_BASE_URL", provider.url)
    monkeypatch.setenv("COPILOT_MODEL", "scripted")
    monkeypatch.setenv("COPILOT_OFFLINE", "true")
    assert ask("copilot") == "42"
    assert "six times seven" in provider.requests[0]
    assert tools_in([json.loads(request) for request in provider.requests]) == []
    assert not list(Path.home().rglob("events.jsonl"))
