"""What the real Codex and Copilot send as judges. `.ci/run` installs them from npm."""

import json
from pathlib import Path

import pytest
from pydantic import BaseModel

from signalbox.llm import connect
from signalbox.settings import Settings
from tests.support.real_agents import program
from tests.support.scripted_model import scripted_model

pytestmark = pytest.mark.slow


@pytest.fixture
def provider():
    with scripted_model(answer="42") as server:
        server.url += "/v1"
        yield server


def ask(*command):
    judge = {"command": [program(command[0]), *command[1:]]}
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
